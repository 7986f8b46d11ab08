//! What Opus took over from Vorbis: the comments, and the order of the channels.

/// `None` if the list is malformed, which does not stop the audio.
pub(super) fn read_comments(packet: &[u8], magic: &[u8]) -> Option<Vec<(String, String)>> {
    fn text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..length as usize)
    }
    let mut rest = packet.strip_prefix(magic)?;
    let (_vendor, _count) = (text(&mut rest)?, rest.split_off(..4)?);
    let comments = std::iter::from_fn(|| text(&mut rest));
    let pairs = comments.filter_map(|comment| str::from_utf8(comment).ok()?.split_once('='));
    Some(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

/// For each channel in WAV's order, its place in Vorbis's (section 4.3.9 of the specification).
pub(super) fn wav_order(channels: usize) -> impl Iterator<Item = usize> {
    let moved: &[usize] = match channels {
        3 => &[0, 2, 1],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 5, 3, 4],
        7 => &[0, 2, 1, 6, 5, 3, 4],
        8 => &[0, 2, 1, 7, 5, 6, 3, 4],
        _ => &[],
    };
    (0..channels).map(|channel| moved.get(channel).copied().unwrap_or(channel))
}
