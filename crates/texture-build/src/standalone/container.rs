//! The file that holds a texture.

use std::io::{self, Write};

use lysa_texture_format::Texture;

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// KTX2 whose levels a GPU takes as they are. It suits a pack that compresses its files.
    #[default]
    Ktx2,
    /// KTX2 with each level compressed by Zstandard.
    #[cfg(feature = "zstd")]
    Ktx2Zstd,
    /// DDS, which cannot hold ASTC.
    Dds,
}

impl Container {
    /// Returns the file's length.
    pub(super) fn write(self, texture: &Texture<'_>, out: &mut dyn Write) -> io::Result<u64> {
        let mut out = Counted { out, length: 0 };
        match self {
            Self::Ktx2 => texture.write_ktx2(&mut out),
            #[cfg(feature = "zstd")]
            Self::Ktx2Zstd => texture.write_ktx2_zstd(&mut out, lysa_frames::zstd::compress),
            Self::Dds => texture.write_dds(&mut out),
        }?;
        Ok(out.length)
    }
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    length: u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| self.length += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
