use alloc::vec::Vec;
use core::fmt;

use crate::error::Error;
use crate::filter::inverse::{Unfilter, grown, max_filtered_len};
use crate::filter::layout::Filter;
use crate::frame::{MAX_LEN, STORED, UNFILTERED};
use crate::zstd::Decompressor;

/// Decodes frames, keeping its buffers (about 1.3 MB at most) from one to the next.
#[derive(Default)]
pub struct Decoder {
    decompressor: Decompressor,
    buffers: Buffers,
}

#[derive(Default)]
pub(crate) struct Buffers {
    filtered: Vec<u8>,
    unfilter: Unfilter,
}

impl Decoder {
    /// A decoder that has taken no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decodes `stored` into `content`, which must have the length that was encoded.
    ///
    /// No input makes this take more memory, but a frame has no checksum of its own: to notice
    /// damage, compare its [`hash`](crate::hash) first.
    pub fn decode(&mut self, stored: &[u8], content: &mut [u8]) -> Result<(), Error> {
        self.buffers
            .decode(stored, content, |data, output| self.decompressor.decompress(data, output))
    }
}

impl Buffers {
    pub fn decode(
        &mut self,
        stored: &[u8],
        content: &mut [u8],
        decompress: impl FnOnce(&[u8], &mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        if content.len() > MAX_LEN {
            return Err(Error::TooLong(content.len()));
        }
        match stored.split_first().ok_or(Error::WrongLength)? {
            (&STORED, data) if data.len() == content.len() => content.copy_from_slice(data),
            (&STORED, _) => return Err(Error::WrongLength),
            (&UNFILTERED, data) => {
                if decompress(data, content)? != content.len() {
                    return Err(Error::WrongLength);
                }
            }
            (&code, data) => {
                let filter = Filter::from_code(code).ok_or(Error::UnknownFilter(code))?;
                let filtered = grown(&mut self.filtered, max_filtered_len(content.len()));
                let len = decompress(data, filtered)?;
                self.unfilter.run(filter, &mut filtered[..len], content)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}
