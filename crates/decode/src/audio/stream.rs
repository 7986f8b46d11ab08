//! Playing music: a pull decoder with sample-exact loops and seeks.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::convert::Converter;
use super::layout::{Codec, Layout};
use super::music::Music;
use super::read::{self, Reader, Track};
use crate::{Bytes, Result};

/// What a music file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MusicInfo {
    /// Frames per second.
    pub sample_rate: u32,
    /// Samples per frame.
    pub channels: u16,
    /// The length in frames, without encoder delay and padding.
    pub frames: u64,
    /// The frames that a looping stream repeats: all of them, unless the Vorbis comments
    /// `LOOPSTART` and `LOOPLENGTH` or `LOOPEND` say otherwise.
    pub loop_frames: Range<u64>,
    /// How its samples are stored.
    pub codec: Codec,
    /// The flaws in its headers that playing mends.
    pub warnings: Vec<String>,
}

/// How to play music. What is left as `None` stays as in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StreamOptions {
    /// Repeats [`MusicInfo::loop_frames`] for ever, with no gap.
    pub looping: bool,
    /// Frames per second to resample to.
    pub sample_rate: Option<u32>,
    /// Channels to mix to.
    pub channels: Option<u16>,
}

impl StreamOptions {
    /// Sets [`looping`](field@Self::looping).
    #[must_use]
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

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
}

impl Music {
    /// Reads an audio file as [`decode`](Self::decode) does.
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file))
    }

    /// Wraps a WAV, Ogg Vorbis, MP3 or FLAC file after checking, as [`info`](Self::info) does, that
    /// it is whole.
    pub fn decode(file: Bytes) -> Result<Self> {
        let music = Self::new(file);
        music.info()?;
        Ok(music)
    }

    /// Walks the file's packets, without decoding them, to find its length.
    pub fn info(&self) -> Result<MusicInfo> {
        let track = read::open(self.encoded().clone())?;
        let header = track.header();
        let Layout { sample_rate, channels } = header.layout;
        let (tagged, mut warnings) = (tagged_loop(&header.comments), header.warnings.clone());
        let frames = track.count_frames(&mut warnings)?;
        let loop_frames =
            if tagged.start < frames { tagged.start..tagged.end.min(frames) } else { 0..frames };
        Ok(MusicInfo { sample_rate, channels, frames, loop_frames, codec: header.codec, warnings })
    }

    /// Starts playing from the first frame.
    pub fn stream(&self, options: &StreamOptions) -> Result<MusicStream> {
        let track = read::open(self.encoded().clone())?;
        let header = track.header();
        let layout = header.layout.or_requested(options.sample_rate, options.channels)?;
        Ok(MusicStream {
            layout,
            looping: options.looping,
            loop_frames: tagged_loop(&header.comments),
            converter: Converter::new(header.layout, layout)?,
            reader: Reader::new(&*track, 0)?,
            track,
            next_frame: 0,
            ready: Vec::new(),
            taken: 0,
            ended: false,
        })
    }
}

/// The loop that the tags ask for, which may reach past the end of the file.
fn tagged_loop(comments: &[(String, String)]) -> Range<u64> {
    let number = |wanted: &str| {
        let (_, value) = comments.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
        value.trim().parse::<u64>().ok()
    };
    let start = number("LOOPSTART").unwrap_or(0);
    let end = number("LOOPLENGTH").map(|length| start.saturating_add(length));
    let end = end.or_else(|| number("LOOPEND"));
    start..end.filter(|&end| end > start).unwrap_or(u64::MAX)
}

/// Music being decoded as it is read. It can be sent to another thread.
///
/// Reading allocates a little, so feed a real-time audio callback from it through a buffer.
pub struct MusicStream {
    track: Box<dyn Track>,
    reader: Reader,
    converter: Converter,
    layout: Layout,
    looping: bool,
    loop_frames: Range<u64>,
    /// The next frame of the file to play. What the reader gives before it is dropped.
    next_frame: u64,
    ready: Vec<f32>,
    taken: usize,
    ended: bool,
}

impl MusicStream {
    /// Frames per second of what [`read`](Self::read) gives.
    pub fn sample_rate(&self) -> u32 {
        self.layout.sample_rate
    }

    /// Samples per frame of what [`read`](Self::read) gives.
    pub fn channels(&self) -> u16 {
        self.layout.channels
    }

    /// Turns looping on, or off so that the track plays on to its end.
    pub fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
    }

    /// Fills `samples` with interleaved floats and returns how many it wrote, which is fewer than
    /// asked only at the end of the track.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<usize> {
        let mut written = 0;
        loop {
            let count = (self.ready.len() - self.taken).min(samples.len() - written);
            samples[written..][..count].copy_from_slice(&self.ready[self.taken..][..count]);
            self.taken += count;
            written += count;
            if written == samples.len() || self.ended {
                return Ok(written);
            }
            self.ready.clear();
            self.taken = 0;
            self.refill()?;
        }
    }

    /// Moves to the frame nearest to `time`. A time past the end is an error, and changes nothing.
    pub fn seek(&mut self, time: Duration) -> Result<()> {
        let source = self.track.header().layout;
        let frame = (time.as_secs_f64() * f64::from(source.sample_rate)).round() as u64;
        let Some(reader) = self.reader_before(frame)? else {
            crate::error::bail!(Options, "{time:?} is past the end of the music");
        };
        self.converter = Converter::new(source, self.layout)?;
        (self.reader, self.next_frame) = (reader, frame);
        self.ready.clear();
        (self.taken, self.ended) = (0, false);
        Ok(())
    }

    /// Decodes one block, or deals with the end of the loop or of the file.
    fn refill(&mut self) -> Result<()> {
        let loops = self.looping && self.next_frame <= self.loop_frames.end;
        let stop = if loops { self.loop_frames.end } else { u64::MAX };
        let channels = usize::from(self.track.header().layout.channels);
        if let Some(block) =
            self.reader.block_from(self.next_frame)?.filter(|_| self.next_frame < stop)
        {
            let frames = ((block.len() / channels) as u64).min(stop - self.next_frame);
            self.next_frame += frames;
            return self.converter.push(&block[..frames as usize * channels], &mut self.ready);
        }
        // A loop start at or past the end would repeat nothing, so the whole track repeats.
        let start =
            Some(self.loop_frames.start).filter(|&start| start < self.next_frame).unwrap_or(0);
        let again =
            if self.looping && self.next_frame > 0 { self.reader_before(start)? } else { None };
        match again {
            Some(reader) => (self.reader, self.next_frame) = (reader, start),
            None => {
                self.converter.finish(&mut self.ready)?;
                self.ended = true;
            }
        }
        Ok(())
    }

    /// A reader that has decoded its way to `frame`, if the file has that frame.
    fn reader_before(&self, frame: u64) -> Result<Option<Reader>> {
        let mut reader = Reader::new(&*self.track, frame)?;
        Ok(reader.block_from(frame)?.is_some().then_some(reader))
    }
}

impl fmt::Debug for MusicStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MusicStream({:?}, at frame {})", self.layout, self.next_frame)
    }
}
