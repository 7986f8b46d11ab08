//! What is known of a format.

use core::fmt;

/// The smallest unit that a format stores: one pixel, or one compressed block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Its length.
    pub bytes: u32,
}

/// What a shader gets for a stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sample {
    /// A number from 0 to 1.
    Unorm,
    /// A number from -1 to 1.
    Snorm,
    /// A floating-point number that is never negative.
    Ufloat,
    /// A floating-point number.
    Float,
    /// The table does not say, as for integers and depth.
    Other,
}

/// How the stored values relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// They are sampled as they are.
    Linear,
    /// A GPU converts red, green and blue from sRGB when it samples them.
    Srgb,
}

/// A GPU format. Those in the table have constants; a KTX2 file may hold others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureFormat {
    pub(crate) vulkan: u32,
    /// Width, height and length.
    pub(crate) block: [u8; 3],
    pub(crate) sample: Sample,
    pub(crate) color_space: ColorSpace,
    pub(crate) dxgi: Option<u8>,
    pub(crate) lysa: Option<u8>,
    /// A reference keeps the format small enough to pass by value.
    pub(crate) names: &'static Names,
}

/// All are empty for a format that is not in the table.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Names {
    pub constant: &'static str,
    pub shown: &'static str,
    pub channels: &'static str,
}

impl TextureFormat {
    /// Its `VkFormat`, which is also its code in KTX2.
    pub const fn vulkan(self) -> u32 {
        self.vulkan
    }

    /// Its `DXGI_FORMAT`, which is also its code in DDS.
    pub fn dxgi(self) -> Option<u32> {
        self.dxgi.map(u32::from)
    }

    /// Its code in Lysa's `.assets` files.
    pub fn lysa(self) -> Option<u32> {
        self.lysa.map(u32::from)
    }

    /// The unit in which rows and their lengths are counted.
    pub const fn block(self) -> Block {
        let [width, height, bytes] = self.block;
        Block { width: width as u32, height: height as u32, bytes: bytes as u32 }
    }

    /// Whether a block covers more than one pixel.
    pub const fn is_compressed(self) -> bool {
        self.block[0] > 1
    }

    /// The range of its values.
    pub const fn sample(self) -> Sample {
        self.sample
    }

    /// The space of red, green and blue. Alpha is always linear.
    pub const fn color_space(self) -> ColorSpace {
        self.color_space
    }

    /// Whether sampling turns its colours from sRGB to linear.
    pub const fn is_srgb(self) -> bool {
        matches!(self.color_space, ColorSpace::Srgb)
    }

    /// Whether it stores the channel `'r'`, `'g'`, `'b'` or `'a'`.
    pub fn has_channel(self, channel: char) -> bool {
        self.names.channels.contains(channel)
    }
}

impl fmt::Display for TextureFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names.shown {
            "" => write!(f, "VkFormat {}", self.vulkan),
            name => f.pad(name),
        }
    }
}

impl fmt::Debug for TextureFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names.constant {
            "" => write!(f, "VkFormat({})", self.vulkan),
            name => f.write_str(name),
        }
    }
}
