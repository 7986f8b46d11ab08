//! What an audio record says about its samples.

use core::fmt;

/// How one little-endian sample is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleFormat {
    /// Unsigned, with silence at 128.
    U8,
    /// Signed.
    I16,
    /// Floating point, nominally from -1 to 1.
    F32,
}

impl SampleFormat {
    /// The bits in a sample, which is how a record names the format.
    pub const fn bits(self) -> u32 {
        match self {
            Self::U8 => 8,
            Self::I16 => 16,
            Self::F32 => 32,
        }
    }

    pub(crate) fn from_bits(bits: u32) -> Option<Self> {
        [Self::U8, Self::I16, Self::F32].into_iter().find(|format| format.bits() == bits)
    }
}

impl fmt::Display for SampleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::F32 => "f32",
        })
    }
}

/// The shape of a sound. Channels are interleaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoundInfo {
    /// Samples in each channel.
    pub frame_count: u32,
    /// Frames in a second; never 0.
    pub sample_rate: u32,
    /// Samples in each frame; never 0.
    pub channels: u32,
    /// How a sample is stored.
    pub format: SampleFormat,
}
