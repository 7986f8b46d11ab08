use alloc::vec::Vec;

use lysa_frames::zstd::Decompressor;

use super::error::Error;

/// One resource, as a later record describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The path as it is stored, which need not be clean or unique.
    pub path: &'a str,
    /// Where the stored bytes start, from the start of the file.
    pub offset: u64,
    /// The length of the content.
    pub size: u64,
    /// The length of the stored bytes.
    pub stored_size: u64,
    /// Whether the stored bytes are a Zstandard frame, and not the content itself.
    pub is_compressed: bool,
    /// The CRC-32 of the content, if the pack has our footer.
    pub crc32: Option<u32>,
}

impl Entry<'_> {
    /// The same entry with an empty path, which borrows nothing.
    pub fn without_path(self) -> Entry<'static> {
        Entry { path: "", ..self }
    }

    /// The content, given the stored bytes. A small pack can hold a huge entry, so mind `size`.
    pub fn decode(&self, stored: &[u8]) -> Result<Vec<u8>, Error> {
        let content = match self.is_compressed {
            true => Decompressor::new().decompress_to_vec(stored, self.size)?,
            false => stored.into(),
        };
        let is_sound = content.len() as u64 == self.size
            && self.crc32.is_none_or(|crc| crc == crc32fast::hash(&content));
        if is_sound { Ok(content) } else { Err(Error::DamagedData) }
    }
}

#[cfg(feature = "std")]
mod stream {
    use std::boxed::Box;
    use std::io::{self, Read};

    use super::{Entry, Error};

    impl Entry<'_> {
        /// The content, given a reader of the stored bytes. The read that reaches the end of a
        /// damaged entry fails.
        pub fn stream<'r, R: Read + Send + 'r>(&self, stored: R) -> impl Read + Send + use<'r, R> {
            let stored = stored.take(self.stored_size);
            let content: Box<dyn Read + Send + 'r> = match self.is_compressed {
                true => Box::new(lysa_frames::zstd::Stream::new(stored)),
                false => Box::new(stored),
            };
            Checked { content, left: self.size, crc: Default::default(), expected: self.crc32 }
        }
    }

    struct Checked<R> {
        content: R,
        left: u64,
        crc: crc32fast::Hasher,
        expected: Option<u32>,
    }

    impl<R: Read> Read for Checked<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if buffer.is_empty() {
                return Ok(0);
            }
            let count = self.content.read(buffer)?;
            self.left = self.left.checked_sub(count as u64).ok_or(Error::DamagedData)?;
            self.crc.update(&buffer[..count]);
            let is_sound = match self.left {
                // Reading on also has the decoder check the frame's own checksum.
                0 => {
                    self.content.read(&mut [0])? == 0
                        && self.expected.is_none_or(|crc| crc == self.crc.clone().finalize())
                }
                _ => count > 0,
            };
            if is_sound { Ok(count) } else { Err(Error::DamagedData.into()) }
        }
    }
}
