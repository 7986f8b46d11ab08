use alloc::vec::Vec;
use core::fmt;

#[cfg(feature = "fast")]
use super::fast::Backend;
#[cfg(not(feature = "fast"))]
use super::small::Backend;
use crate::error::Error;

/// What Zstandard's own decoder allows unless told otherwise.
pub(super) const MAX_WINDOW: u64 = 128 << 20;
/// What is allowed however short the output is.
pub(crate) const FRAME_WINDOW: u64 = 1 << 20;

/// The most that `stored_len` bytes can decode to, as a block of 4 bytes holds at most 128 KiB.
pub const fn max_content_len(stored_len: u64) -> u64 {
    stored_len.saturating_mul(32 << 10)
}

/// Decodes Zstandard frames that lie end to end, keeping its tables between calls.
#[derive(Default)]
pub struct Decompressor(Backend);

impl Decompressor {
    /// A decompressor that has taken no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decodes into the start of `output`, and gives the length. A frame's checksum is checked if it
    /// has one. A frame whose window is longer than both `output` and 1 MiB may be refused.
    pub fn decompress(&mut self, stored: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        self.0.decompress(stored, output, (output.len() as u64).clamp(FRAME_WINDOW, MAX_WINDOW))
    }

    /// Decodes exactly `len` bytes, with a window of up to 128 MiB.
    pub fn decompress_to_vec(&mut self, stored: &[u8], len: u64) -> Result<Vec<u8>, Error> {
        if len > max_content_len(stored.len() as u64) {
            return Err(Error::WrongLength);
        }
        let (mut content, count) = (Vec::new(), usize::try_from(len).unwrap_or(usize::MAX));
        content.try_reserve_exact(count).map_err(|_| Error::OutOfMemory(len))?;
        // That showed that there is room. Zeroed memory takes none until it is written.
        drop(content);
        content = alloc::vec![0; count];
        match self.0.decompress(stored, &mut content, MAX_WINDOW)? == count {
            true => Ok(content),
            false => Err(Error::WrongLength),
        }
    }
}

impl fmt::Debug for Decompressor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decompressor").finish_non_exhaustive()
    }
}
