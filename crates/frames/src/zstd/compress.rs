use alloc::vec::Vec;

use structured_zstd::encoding::{CompressionLevel, compress_slice_to_vec};

/// For unfiltered data. Level 19 saves about 6% more of a cooked model, in many times as long.
pub(crate) const LEVEL: i32 = 9;

/// One Zstandard frame that records the content's length.
pub fn compress(content: &[u8]) -> Vec<u8> {
    compress_at(content, LEVEL)
}

/// The library's other entry points are generic, and would compile its whole encoder again here.
pub(crate) fn compress_at(content: &[u8], level: i32) -> Vec<u8> {
    compress_slice_to_vec(content, CompressionLevel::Level(level))
}
