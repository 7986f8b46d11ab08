//! A clip held as PCM.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use zerocopy::FromBytes;

use super::layout::{Layout, SampleFormat};
use crate::error::bail;
use crate::{Bytes, ErrorKind, Result};

/// The form to decode a sound into. What is left as `None` stays as in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SoundOptions {
    /// Frames per second to resample to.
    pub sample_rate: Option<u32>,
    /// Channels to mix to.
    pub channels: Option<u16>,
    /// By default integer files of up to 16 bits give `I16` and all others `F32`, so that no 8-,
    /// 16- or 24-bit sample is rounded.
    pub format: Option<SampleFormat>,
}

impl SoundOptions {
    /// Sets [`sample_rate`](field@Self::sample_rate).
    #[must_use]
    pub const fn sample_rate(self, sample_rate: u32) -> Self {
        Self { sample_rate: Some(sample_rate), ..self }
    }

    /// Sets [`channels`](field@Self::channels).
    #[must_use]
    pub const fn channels(self, channels: u16) -> Self {
        Self { channels: Some(channels), ..self }
    }

    /// Sets [`format`](field@Self::format).
    #[must_use]
    pub const fn format(self, format: SampleFormat) -> Self {
        Self { format: Some(format), ..self }
    }
}

/// Interleaved PCM. Cheap to clone.
#[derive(Clone, Eq)]
pub struct Sound {
    layout: Layout,
    format: SampleFormat,
    data: Bytes,
    warnings: Vec<String>,
}

/// Sounds are equal if their samples are, whatever was mended to get them.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        (self.layout, self.format, &self.data) == (other.layout, other.format, &other.data)
    }
}

impl Sound {
    /// Wraps whole frames of little-endian samples without copying them.
    pub fn new(
        sample_rate: u32,
        channels: u16,
        format: SampleFormat,
        data: impl Into<Bytes>,
    ) -> Result<Self> {
        let layout = Layout::new(sample_rate, channels, ErrorKind::Limit)?;
        let data = data.into();
        let frame_length = usize::from(channels) * format.bytes();
        if !data.len().is_multiple_of(frame_length) {
            bail!(Invalid, "{} bytes are not whole frames of {frame_length}", data.len());
        }
        Ok(Self { layout, format, data, warnings: Vec::new() })
    }

    /// Reads an audio file as [`decode`](Self::decode) does.
    #[cfg(feature = "sound")]
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str, options: &SoundOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file, options))
    }

    /// Decodes a WAV, Ogg Vorbis, MP3 or FLAC file, told by content.
    ///
    /// Encoder delay and padding are trimmed. Converting to `I16` drops the low bits.
    #[cfg(feature = "sound")]
    pub fn decode(file: Bytes, options: &SoundOptions) -> Result<Self> {
        let track = super::read::open(file)?;
        let (header, mut reader) = (track.header(), super::read::Reader::new(&*track, 0)?);
        let layout = header.layout.or_requested(options.sample_rate, options.channels)?;
        let format = options.format.unwrap_or(header.format);
        let mut converter = super::convert::Converter::new(header.layout, layout)?;
        let (mut samples, mut data) = (Vec::new(), Vec::new());
        let (mut frame, mut ended) = (0, false);
        while !ended {
            match reader.block_from(frame)? {
                Some(block) => {
                    frame += (block.len() / usize::from(header.layout.channels)) as u64;
                    converter.push(block, &mut samples)?;
                }
                None => {
                    converter.finish(&mut samples)?;
                    ended = true;
                }
            }
            let samples = samples.drain(..);
            match format {
                SampleFormat::I16 => data.extend(samples.flat_map(|x| to_i16(x).to_le_bytes())),
                SampleFormat::F32 => data.extend(samples.flat_map(f32::to_le_bytes)),
            }
            if data.len() as u64 > crate::image::MAX_BYTES {
                bail!(Limit, "the sound is over the limit of 1 GiB decoded; load it as music");
            }
        }
        data.shrink_to_fit();
        let warnings = [header.warnings.clone(), reader.warnings()].concat();
        Ok(Self { layout, format, data: data.into(), warnings })
    }

    /// The flaws in its file that decoding mended, such as a header that states no length.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Frames per second.
    pub fn sample_rate(&self) -> u32 {
        self.layout.sample_rate
    }

    /// Samples per frame.
    pub fn channels(&self) -> u16 {
        self.layout.channels
    }

    /// How [`data`](Self::data) stores each sample.
    pub fn format(&self) -> SampleFormat {
        self.format
    }

    /// The length in frames.
    pub fn frames(&self) -> usize {
        self.data.len() / self.format.bytes() / usize::from(self.channels())
    }

    /// The length in time.
    pub fn duration(&self) -> Duration {
        Duration::from_secs(self.frames() as u64) / self.sample_rate()
    }

    /// The samples as little-endian bytes.
    pub fn data(&self) -> &Bytes {
        &self.data
    }

    /// The samples as integers, borrowed if they are stored so and aligned.
    pub fn samples_i16(&self) -> Cow<'_, [i16]> {
        match (self.format, <[i16]>::ref_from_bytes(&self.data)) {
            (SampleFormat::I16, Ok(samples)) if cfg!(target_endian = "little") => samples.into(),
            _ => self.samples().map(to_i16).collect(),
        }
    }

    /// The samples as floats, borrowed if they are stored so and aligned.
    pub fn samples_f32(&self) -> Cow<'_, [f32]> {
        match (self.format, <[f32]>::ref_from_bytes(&self.data)) {
            (SampleFormat::F32, Ok(samples)) if cfg!(target_endian = "little") => samples.into(),
            _ => self.samples().collect(),
        }
    }

    fn samples(&self) -> impl Iterator<Item = f32> {
        self.data.chunks_exact(self.format.bytes()).map(|sample| match self.format {
            SampleFormat::I16 => f32::from(i16::from_le_bytes([sample[0], sample[1]])) / 32_768.0,
            SampleFormat::F32 => f32::from_le_bytes([sample[0], sample[1], sample[2], sample[3]]),
        })
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { sample_rate, channels } = self.layout;
        write!(
            f,
            "Sound({} frames of {channels} {:?}, {sample_rate} Hz)",
            self.frames(),
            self.format
        )
    }
}

/// Rounding down equals shifting an integer sample right. The cast clips what is too loud.
fn to_i16(sample: f32) -> i16 {
    (sample * 32_768.0).floor() as i16
}
