//! Choosing a container's reader or writer.

#[cfg(feature = "std")]
use std::io::{self, Write};

use crate::error::Error;
use crate::texture::Texture;

impl<'a> Texture<'a> {
    /// Reads a KTX2 or DDS file, told apart by content.
    ///
    /// A DDS whose pixels are in no GPU format, such as luminance or 24-bit colour, becomes RGBA8.
    /// One without the DX10 header states no colour space, and counts as linear.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        match file {
            #[cfg(feature = "ktx2")]
            [0xab, b'K', b'T', b'X', ..] => crate::ktx2::read(file),
            #[cfg(feature = "dds")]
            [b'D', b'D', b'S', b' ', ..] => crate::dds::read(file),
            _ => Err(Error::UnknownContainer),
        }
    }

    /// Writes a KTX2 file, without supercompression.
    #[cfg(all(feature = "std", feature = "ktx2"))]
    pub fn write_ktx2(&self, mut out: impl Write) -> io::Result<()> {
        crate::ktx2::write(self, None, &mut out)
    }

    /// Writes a KTX2 file with Zstandard supercompression. `compress` makes one frame of a level.
    #[cfg(all(feature = "std", feature = "ktx2"))]
    pub fn write_ktx2_zstd(
        &self,
        mut out: impl Write,
        compress: impl FnMut(&[u8]) -> std::vec::Vec<u8>,
    ) -> io::Result<()> {
        let frames: std::vec::Vec<_> = self.levels().map(compress).collect();
        crate::ktx2::write(self, Some(&frames), &mut out)
    }

    /// Writes a DDS file. It has the DX10 header only if the old one cannot describe the texture.
    ///
    /// What DDS cannot say, such as an ASTC format or a swizzle, is an error of kind `InvalidInput`.
    #[cfg(all(feature = "std", feature = "dds"))]
    pub fn write_dds(&self, mut out: impl Write) -> io::Result<()> {
        crate::dds::write(self, &mut out)
    }
}
