//! MP3 at a free-format bit rate, whose frames all have one length, which they do not state.
//! Symphonia does not decode it, and `nanomp3` does. The frames are walked here, as `nanomp3`'s own
//! walk misses the last two of such a file.

use std::ops::Range;
use std::sync::Arc;

use nanomp3::{DecodeError, MAX_SAMPLES_PER_FRAME, VbrTag};

use super::steps::{Step, Steps};
use super::track::{Blocks, Header, Track};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::error::bail;
use crate::{Bytes, ErrorKind, Result};

/// MP3 frames decoded and dropped before a seek's target, which fill the bit reservoir at any rate.
const PRE_ROLL: usize = 64;
/// The samples by which every Layer III decoder lags.
const DECODER_DELAY: i64 = 529;

struct FreeMp3 {
    header: Header,
    /// Each step's data runs on to the end, as the decoder measures a frame by those after it.
    steps: Arc<Steps<()>>,
}

pub(super) fn open(file: Bytes) -> Result<Box<dyn Track>> {
    let Some(first) = nanomp3::frames(&file).next().filter(|first| first.offset == 0) else {
        bail!(Invalid, "the free-format MP3 is cut off or damaged in its first frames");
    };
    let (frames, tag) = (frames_like(&first, &file), tag_in(first.data));
    let end = frames.last().map_or(0, |last| last.end);
    let audio = frames.iter().skip(tag.is_some().into());
    let is_whole = match tag.and_then(|tag| tag.frames) {
        Some(declared) if audio.len() <= declared as usize => audio.len() == declared as usize,
        _ => file.len() - end <= first.data.len(),
    };
    if !is_whole {
        bail!(Invalid, "the audio is cut off or damaged after {} MP3 frames", audio.len());
    }

    let (samples, count) = (first.samples as i64, audio.len() as i64);
    let heard = match tag.and_then(|tag| tag.encoder_delay_padding) {
        Some((delay, padding)) => {
            DECODER_DELAY + i64::from(delay)..DECODER_DELAY + count * samples - i64::from(padding)
        }
        None => 0..count * samples,
    };
    let data: Vec<_> = audio.map(|frame| file.slice(frame.start..end)).collect();
    let mut steps = Steps::new();
    steps.push_stream((), data.iter().zip((0..).map(|n| n * samples..(n + 1) * samples)), heard);
    let header = Header {
        layout: Layout::new(first.sample_rate, first.channels.num().into(), ErrorKind::Limit)?,
        codec: Codec::Mp3,
        format: SampleFormat::F32,
        comments: Vec::new(),
        warnings: Vec::new(),
    };
    Ok(Box::new(FreeMp3 { header, steps: steps.into() }))
}

/// The length and the trim, if the first frame holds those and no sound. LAME puts them where they
/// would be in a frame without a checksum, even in one that has it.
fn tag_in(frame: &[u8]) -> Option<VbrTag> {
    let mut unprotected = frame.to_vec();
    unprotected[1] |= 1;
    VbrTag::parse(&unprotected).or_else(|| VbrTag::parse(frame))
}

/// The whole frames from the start of `file` that have the version, layer and rates of the first.
fn frames_like(first: &nanomp3::Frame<'_>, file: &[u8]) -> Vec<Range<usize>> {
    let kind = |frame: &[u8]| frame.first_chunk().map(|&[a, b, c]| [a, b & 0xFE, c & 0xFC]);
    let padding = |frame: &[u8]| usize::from(frame[2] >> 1 & 1);
    let unpadded = first.data.len() - padding(first.data);
    let frame_at = |start: usize| {
        let rest = file.get(start..).filter(|&rest| kind(rest) == kind(first.data))?;
        Some(start..start + unpadded + padding(rest)).filter(|frame| frame.end <= file.len())
    };
    std::iter::successors(frame_at(0), |frame| frame_at(frame.end)).collect()
}

impl Track for FreeMp3 {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.steps.frames())
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        Ok(Box::new(Decoder {
            steps: self.steps.clone(),
            next: self.steps.holder_of(frame).saturating_sub(PRE_ROLL),
            codec: nanomp3::Decoder::new(),
            layout: self.header.layout,
        }))
    }
}

struct Decoder {
    steps: Arc<Steps<()>>,
    next: usize,
    codec: nanomp3::Decoder,
    layout: Layout,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some((Step { data, start, kept, .. }, _)) = self.steps.get(self.next) else {
            return Ok(None);
        };
        self.next += 1;
        let mut decoded = [0.0; MAX_SAMPLES_PER_FRAME];
        // The first frames after a seek refer to bits before it, and are silent.
        let (Ok(frame) | Err(DecodeError::ReservoirUnavailable(frame))) =
            self.codec.decode(data, &mut decoded).1
        else {
            bail!(Invalid, "the audio is damaged in MP3 frame {}", self.next);
        };
        let layout = Layout::new(frame.sample_rate, frame.channels.num().into(), ErrorKind::Limit)?;
        self.layout.check_unchanged(layout)?;
        let channels = usize::from(layout.channels);
        decoded[kept.start * channels..kept.end * channels].clone_into(block);
        Ok(Some(*start))
    }
}
