//! Ogg Vorbis, decoded by lewton. Symphonia 0.6.1 makes noise of uncoupled and multichannel files.
//!
//! Every packet's place in time is worked out when the file is opened, so a seek is a search in
//! that list. A packet needs only the one before it to be decoded exactly.

use std::ops::Range;
use std::sync::Arc;

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};

use super::ogg;
use super::timeline::Timeline;
use super::track::{Blocks, Header, Track};
use super::vorbis_headers::{Setup, damaged};
use super::xiph::{read_comments, wav_order};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::{Bytes, ErrorKind, Result};

pub(super) const MAGIC: &[u8] = b"\x01vorbis";

struct Vorbis {
    header: Header,
    steps: Arc<[Step]>,
}

/// One packet to decode.
struct Step {
    /// Its stream's identification and setup headers.
    headers: Arc<[Bytes; 2]>,
    data: Bytes,
    /// The frame of the track at which `kept` begins.
    start: u64,
    /// The part of what lewton makes of it that is heard.
    kept: Range<u16>,
}

impl Step {
    fn end(&self) -> u64 {
        self.start + self.kept.len() as u64
    }
}

/// `streams` play one after another.
pub(super) fn open(streams: Vec<ogg::Stream>) -> Result<Box<dyn Track>> {
    let (mut header, mut steps) = (None, Vec::new());
    for stream in &streams {
        let [identification, comments, setup, audio @ ..] = &stream.packets[..] else {
            return Err(ogg::cut_off());
        };
        let headers = Arc::new([identification.data.clone(), setup.data.clone()]);
        let setup = Setup::read(&headers)?;
        let (rate, channels) = (setup.ident.audio_sample_rate, setup.ident.audio_channels);
        let layout = Layout::new(rate, channels.into(), ErrorKind::Limit)?;
        let header = header.get_or_insert_with(|| Header {
            layout,
            codec: Codec::Vorbis,
            format: SampleFormat::F32,
            comments: read_comments(&comments.data, b"\x03vorbis").unwrap_or_default(),
            warnings: Vec::new(),
        });
        header.layout.check_unchanged(layout)?;
        let timeline = Timeline::new(&setup, audio, stream.ended)?;
        header.warnings.extend(stream.check_end(timeline.is_end_trimmed)?);
        append(timeline, &headers, &mut steps);
    }
    Ok(Box::new(Vorbis { header: header.ok_or_else(ogg::cut_off)?, steps: steps.into() }))
}

fn append(timeline: Timeline<'_>, headers: &Arc<[Bytes; 2]>, steps: &mut Vec<Step>) {
    for (data, frames) in timeline.packets {
        let within = |frame: i64| (frame.clamp(frames.start, frames.end) - frames.start) as u16;
        let first = within(timeline.heard.start);
        steps.push(Step {
            headers: headers.clone(),
            data: data.clone(),
            start: steps.last().map_or(0, Step::end),
            kept: first..within(timeline.heard.end).max(first),
        });
    }
}

impl Track for Vorbis {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.steps.last().map_or(0, Step::end))
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        let holder = self.steps.partition_point(|step| step.end() <= frame);
        let (steps, next) = (self.steps.clone(), holder.saturating_sub(1));
        Ok(Box::new(Decoder { steps, next, state: None }))
    }
}

struct Decoder {
    steps: Arc<[Step]>,
    next: usize,
    /// Absent before the first packet of a stream.
    state: Option<(Setup, PreviousWindowRight)>,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some(step) = self.steps.get(self.next) else { return Ok(None) };
        self.next += 1;
        let (setup, mut overlap) = match self.state.take() {
            Some(state) => state,
            None => (Setup::read(&step.headers)?, PreviousWindowRight::new()),
        };
        let planes: Vec<Vec<f32>> =
            read_audio_packet_generic(&setup.ident, &setup.setup, &step.data, &mut overlap)
                .map_err(damaged)?;
        let goes_on = |next: &Step| Arc::ptr_eq(&next.headers, &step.headers);
        self.state = self.steps.get(self.next).is_some_and(goes_on).then_some((setup, overlap));

        block.clear();
        let planes: Vec<_> = wav_order(planes.len()).map(|channel| &planes[channel]).collect();
        for frame in step.kept.clone().map(usize::from).take_while(|&at| at < planes[0].len()) {
            block.extend(planes.iter().map(|plane| plane[frame]));
        }
        Ok(Some(step.start))
    }
}
