use lysa_texture_format::{ColorSpace, TextureFormat};

/// The kinds of block that hold 8-bit pixels, which is all but BC6H. Each covers 4x4 pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// RGB in 8 bytes, optionally with on/off alpha.
    Bc1,
    /// RGB and 4-bit alpha in 16 bytes.
    Bc2,
    /// RGB and interpolated alpha in 16 bytes.
    Bc3,
    /// The red channel in 8 bytes.
    Bc4,
    /// The red and green channels in 16 bytes.
    Bc5,
    /// RGB or RGBA in 16 bytes, at the highest quality.
    Bc7,
}

impl Format {
    /// Every one, in order.
    pub const ALL: &[Self] = &[Self::Bc1, Self::Bc2, Self::Bc3, Self::Bc4, Self::Bc5, Self::Bc7];

    /// The linear GPU format of these blocks. For BC1 it is the one with alpha.
    pub const fn texture_format(self) -> TextureFormat {
        match self {
            Self::Bc1 => TextureFormat::BC1_RGBA,
            Self::Bc2 => TextureFormat::BC2,
            Self::Bc3 => TextureFormat::BC3,
            Self::Bc4 => TextureFormat::BC4,
            Self::Bc5 => TextureFormat::BC5,
            Self::Bc7 => TextureFormat::BC7,
        }
    }

    /// The kind of block in a GPU format, if it is one of these.
    pub fn of(format: TextureFormat) -> Option<Self> {
        match format.in_color_space(ColorSpace::Linear)? {
            TextureFormat::BC1_RGB => Some(Self::Bc1),
            linear => Self::ALL.iter().copied().find(|blocks| blocks.texture_format() == linear),
        }
    }

    /// The size of one block.
    pub const fn block_bytes(self) -> usize {
        self.texture_format().block().bytes as usize
    }

    /// The size of one tight row of blocks.
    pub const fn row_bytes(self, width: u32) -> usize {
        (width.div_ceil(4) as usize).saturating_mul(self.block_bytes())
    }

    /// The size of an image with tight rows, or `usize::MAX` if no buffer could hold it.
    pub const fn encoded_len(self, width: u32, height: u32) -> usize {
        self.row_bytes(width).saturating_mul(height.div_ceil(4) as usize)
    }
}
