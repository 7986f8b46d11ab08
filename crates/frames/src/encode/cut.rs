use super::content::Content;
use crate::filter::forward::scramble;
use crate::frame::MAX_LEN;

/// Where to end a frame that starts `ahead`, in data that an edit may shift.
///
/// Of the element boundaries in the second half of a full frame, it picks the one whose last bytes
/// have the lowest hash. After bytes are added or removed, the cuts soon fall between the same bytes
/// as before, so that an update needs few frames. Data that fits in one frame is not cut.
pub fn cut_point(ahead: &[u8], kind: Content) -> usize {
    if ahead.len() <= MAX_LEN {
        return ahead.len();
    }
    let step = kind.element_len();
    let ends = (MAX_LEN / 2 / step..MAX_LEN / step).map(|elements| (elements + 1) * step);
    let before =
        |end: usize| ahead[..end].last_chunk().map_or(0, |last| u128::from_le_bytes(*last));
    // Inverted, because zeros are everywhere and would always be lowest.
    let hash = |&end: &usize| scramble(!before(end) ^ before(end - 48).rotate_left(31));
    // Of equal hashes the last wins, so that uniform data makes full frames.
    ends.rev().min_by_key(hash).unwrap_or(MAX_LEN)
}
