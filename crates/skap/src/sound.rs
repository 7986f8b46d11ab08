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

#[cfg(feature = "std")]
impl SoundInfo {
    /// Writes this sound's `samples` as a WAV file. It fails if they pass WAV's limit of 4 GiB.
    pub fn write_wav(
        &self,
        samples: &[u8],
        mut output: impl std::io::Write,
    ) -> std::io::Result<()> {
        let header = self.wav_header(samples.len());
        output.write_all(
            &header.ok_or_else(|| std::io::Error::other("a WAV file cannot hold this sound"))?,
        )?;
        output.write_all(samples)?;
        output.write_all(&[0][..samples.len() % 2])
    }

    fn wav_header(&self, length: usize) -> Option<std::vec::Vec<u8>> {
        const INTEGER: u16 = 1;
        const FLOAT: u16 = 3;
        let encoding = if self.format == SampleFormat::F32 { FLOAT } else { INTEGER };
        let (channels, bits) = (u16::try_from(self.channels).ok()?, self.format.bits() as u16);
        let (frame_size, length) = (channels.checked_mul(bits / 8)?, u32::try_from(length).ok()?);
        let fields: [&[u8]; 12] = [
            b"RIFF",
            &length.checked_add(36 + length % 2)?.to_le_bytes(),
            b"WAVEfmt ",
            &16_u32.to_le_bytes(),
            &encoding.to_le_bytes(),
            &channels.to_le_bytes(),
            &self.sample_rate.to_le_bytes(),
            &self.sample_rate.checked_mul(frame_size.into())?.to_le_bytes(),
            &frame_size.to_le_bytes(),
            &bits.to_le_bytes(),
            b"data",
            &length.to_le_bytes(),
        ];
        Some(fields.concat())
    }
}
