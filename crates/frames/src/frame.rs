//! A stored frame is one byte that names its filter, then its data.

use twox_hash::XxHash64;

/// The most bytes that a frame holds.
pub const MAX_LEN: usize = 256 << 10;

/// The code of a frame whose content follows as it is.
pub(crate) const STORED: u8 = 0;
/// The code of a frame that is Zstandard data without a filter.
pub(crate) const UNFILTERED: u8 = 1;

/// The most bytes that a frame of `len` bytes is stored in.
pub const fn max_stored_len(len: usize) -> usize {
    len + 1
}

/// The hash by which packs check and identify stored frames: XXH64 with seed 0.
pub fn hash(stored: &[u8]) -> u64 {
    XxHash64::oneshot(0, stored)
}

/// The Zstandard data in a stored frame, unless the frame is stored as it is.
pub fn compressed_part(stored: &[u8]) -> Option<&[u8]> {
    stored.split_first().filter(|&(&code, _)| code != STORED).map(|(_, data)| data)
}
