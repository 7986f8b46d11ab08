use core::ops::Range;

use super::error::Error;

/// One compressed frame, as the directory describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Where its stored bytes start, from the start of the pack.
    pub offset: u64,
    /// How many bytes are stored.
    pub stored_len: u32,
    /// How many bytes they decode to.
    pub len: u32,
    /// The XXH64 of the stored bytes.
    pub hash: u64,
}

impl Frame {
    /// Where its stored bytes lie in the pack.
    pub fn range(&self) -> Range<u64> {
        self.offset..self.offset + u64::from(self.stored_len)
    }

    /// Checks that `stored` are this frame's bytes, without decoding them.
    pub fn check(&self, stored: &[u8]) -> Result<(), Error> {
        match stored.len() == self.stored_len as usize && lysa_frames::hash(stored) == self.hash {
            true => Ok(()),
            false => Err(Error::DamagedFrame { offset: self.offset }),
        }
    }

    /// Equal for frames with the same bytes, in whatever pack and place.
    pub(super) fn identity(&self) -> (u64, u32, u32) {
        (self.hash, self.stored_len, self.len)
    }
}

/// A run of a frame's decoded bytes: most often all of them, but small files share frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The frame's number in the directory.
    pub frame: u32,
    /// Where the run starts in the decoded frame.
    pub start: u32,
    /// The length of the run, which is never 0.
    pub len: u32,
}
