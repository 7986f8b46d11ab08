//! Ogg Vorbis, decoded by lewton. Symphonia 0.6.1 makes noise of uncoupled and multichannel files.
//!
//! A packet needs only the one before it to be decoded exactly.

use std::sync::Arc;

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};

use super::ogg;
use super::steps::Steps;
use super::timeline::Timeline;
use super::track::{Blocks, Header, Track};
use super::vorbis_headers::{Setup, damaged};
use super::xiph::{read_comments, wav_order};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::{Bytes, ErrorKind, Result};

pub(super) const MAGIC: &[u8] = b"\x01vorbis";

/// A stream's identification and setup headers.
type Headers = [Bytes; 2];

struct Vorbis {
    header: Header,
    steps: Arc<Steps<Headers>>,
}

/// `streams` play one after another.
pub(super) fn open(streams: Vec<ogg::Stream>) -> Result<Box<dyn Track>> {
    let (mut header, mut steps) = (None, Steps::new());
    for stream in &streams {
        let [identification, comments, setup, audio @ ..] = &stream.packets[..] else {
            return Err(ogg::cut_off());
        };
        let headers = [identification.data.clone(), setup.data.clone()];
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
        steps.push_stream(headers, timeline.packets, timeline.heard);
    }
    Ok(Box::new(Vorbis { header: header.ok_or_else(ogg::cut_off)?, steps: steps.into() }))
}

impl Track for Vorbis {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.steps.frames())
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        let (steps, next) = (self.steps.clone(), self.steps.holder_of(frame).saturating_sub(1));
        Ok(Box::new(Decoder { steps, next, state: None }))
    }
}

struct Decoder {
    steps: Arc<Steps<Headers>>,
    next: usize,
    /// Absent before the first packet of a stream.
    state: Option<(Setup, PreviousWindowRight)>,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some((step, goes_on)) = self.steps.get(self.next) else { return Ok(None) };
        self.next += 1;
        let (setup, mut overlap) = match self.state.take() {
            Some(state) => state,
            None => (Setup::read(&step.headers)?, PreviousWindowRight::new()),
        };
        let planes: Vec<Vec<f32>> =
            read_audio_packet_generic(&setup.ident, &setup.setup, &step.data, &mut overlap)
                .map_err(damaged)?;
        self.state = goes_on.then_some((setup, overlap));

        block.clear();
        let planes: Vec<_> = wav_order(planes.len()).map(|channel| &planes[channel]).collect();
        for frame in step.kept.clone().take_while(|&at| at < planes[0].len()) {
            block.extend(planes.iter().map(|plane| plane[frame]));
        }
        Ok(Some(step.start))
    }
}
