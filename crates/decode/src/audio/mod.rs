//! WAV, Ogg Vorbis, MP3 and FLAC, as whole sounds (feature `sound`) or as music that is decoded
//! while it plays (feature `music`).
//!
//! A frame is one sample for each channel. Channels are interleaved in WAV's order: left, right,
//! centre, low frequency, then the surround pairs.

#[cfg(feature = "sound")]
mod convert;
mod music;
#[cfg(feature = "sound")]
mod reader;
mod sound;
#[cfg(feature = "music")]
mod stream;

use std::ops::RangeInclusive;

pub use music::Music;
#[cfg(all(feature = "skap", feature = "sound"))]
pub(crate) use reader::has_signature;
pub use sound::{SampleFormat, Sound, SoundOptions};
#[cfg(feature = "music")]
pub use stream::{MusicInfo, MusicStream, StreamOptions};

use crate::{Error, ErrorKind, Result};

const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;
const CHANNELS: RangeInclusive<u16> = 1..=32;

/// A sample rate and a channel count that are within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Layout {
    sample_rate: u32,
    channels: u16,
}

impl Layout {
    /// `blame` says whether the numbers are a file's or the caller's.
    fn new(sample_rate: u32, channels: u16, blame: ErrorKind) -> Result<Self> {
        let message = if !SAMPLE_RATES.contains(&sample_rate) {
            format!("a sample rate of {sample_rate} Hz is outside the limits {SAMPLE_RATES:?}")
        } else if !CHANNELS.contains(&channels) {
            format!("a count of {channels} channels is outside the limits {CHANNELS:?}")
        } else {
            return Ok(Self { sample_rate, channels });
        };
        Err(Error::new(blame, message))
    }

    /// This layout, changed where the caller asks.
    #[cfg(feature = "sound")]
    fn or_requested(self, sample_rate: Option<u32>, channels: Option<u16>) -> Result<Self> {
        let sample_rate = sample_rate.unwrap_or(self.sample_rate);
        Self::new(sample_rate, channels.unwrap_or(self.channels), ErrorKind::Options)
    }
}
