//! The shape of samples: their type, rate and channels.

use std::ops::RangeInclusive;

use crate::{Error, ErrorKind, Result};

/// How one sample is stored, always little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleFormat {
    /// Signed 16-bit integers.
    I16,
    /// 32-bit floats, at full scale from -1 to 1.
    F32,
}

impl SampleFormat {
    /// The length of one sample in bytes.
    pub const fn bytes(self) -> usize {
        match self {
            Self::I16 => 2,
            Self::F32 => 4,
        }
    }
}

/// How an audio file stores its samples.
#[cfg(feature = "sound")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// Integers, floats, A-law or µ-law, in WAV or AIFF.
    Pcm,
    /// IMA or Microsoft ADPCM, in WAV.
    Adpcm,
    /// Vorbis, in Ogg.
    Vorbis,
    /// MPEG audio of any layer, bare or in WAV.
    Mp3,
    /// FLAC, bare or in Ogg.
    Flac,
    /// Opus, in Ogg.
    Opus,
    /// GSM 6.10, in WAV.
    Gsm,
}

const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;
const CHANNELS: RangeInclusive<u16> = 1..=32;

/// A sample rate and a channel count that are within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub sample_rate: u32,
    pub channels: u16,
}

impl Layout {
    /// `blame` says whether the numbers are a file's or the caller's.
    pub fn new(sample_rate: u32, channels: u16, blame: ErrorKind) -> Result<Self> {
        let message = if !SAMPLE_RATES.contains(&sample_rate) {
            let (least, most) = SAMPLE_RATES.into_inner();
            format!("a sample rate of {sample_rate} Hz is outside the limit of {least} to {most}")
        } else if !CHANNELS.contains(&channels) {
            let (least, most) = CHANNELS.into_inner();
            format!("{channels} channels are outside the limit of {least} to {most}")
        } else {
            return Ok(Self { sample_rate, channels });
        };
        Err(Error::new(blame, message))
    }

    /// Refuses a file that goes on in the layout `later`.
    #[cfg(feature = "sound")]
    pub fn check_unchanged(self, later: Self) -> Result<()> {
        if later != self {
            let [first, later] = [self, later]
                .map(|part| format!("{} Hz in {} channels", part.sample_rate, part.channels));
            crate::error::bail!(
                Unsupported,
                "the audio changes from {first} to {later}; encode it as one"
            );
        }
        Ok(())
    }

    /// This layout, changed where the caller asks.
    #[cfg(feature = "sound")]
    pub fn or_requested(self, sample_rate: Option<u32>, channels: Option<u16>) -> Result<Self> {
        let sample_rate = sample_rate.unwrap_or(self.sample_rate);
        Self::new(sample_rate, channels.unwrap_or(self.channels), ErrorKind::Options)
    }
}
