//! Ogg Opus (RFC 7845), decoded by `opus-pure` at the 48 kHz that its times are counted in.

use std::ops::Range;
use std::sync::Arc;

use opus_pure::{MAX_PACKET_SAMPLES, OpusDecoder};

use super::ogg;
use super::opus_streams::take_first;
use super::steps::{Step, Steps};
use super::track::{Blocks, Header, Track};
use super::xiph::{read_comments, wav_order};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::error::bail;
use crate::{Error, ErrorKind, Result};

const SAMPLE_RATE: u32 = 48_000;
/// Frames decoded and dropped before a seek's target. Each packet is predicted from those before it,
/// and an error halves every 20 ms, so after these it is far below what 16 bits resolve.
const PRE_ROLL: u64 = 24_000;
/// The place of a channel that no stream feeds.
const SILENT: u8 = 255;

struct Opus {
    header: Header,
    steps: Arc<Steps<Head>>,
}

/// A stream's first packet.
struct Head {
    /// The frames at the start that only prime the decoder.
    pre_skip: u16,
    /// In 256ths of a decibel.
    gain: i16,
    /// The streams that each packet holds, and how many of them, the first ones, are stereo.
    streams: usize,
    pairs: usize,
    /// For each channel in WAV's order, its place among those of the streams.
    order: Vec<u8>,
}

impl Head {
    fn read(packet: &[u8]) -> Result<Self> {
        let too_short = || damaged("its header is too short, or of an unknown version");
        let Some(&[0..16, channels, s0, s1, _, _, _, _, g0, g1, family, ref table @ ..]) =
            packet.get(ogg::OPUS_MAGIC.len()..)
        else {
            return Err(too_short());
        };
        let (streams, pairs, mapping) = match (family, table) {
            (0, _) => (1, u8::from(channels > 1), &[0, 1][..]),
            (1 | 2 | 255, &[streams, pairs, ref mapping @ ..]) => (streams, pairs, mapping),
            (1 | 2 | 255, _) => return Err(too_short()),
            _ => bail!(
                Unsupported,
                "the Opus file has channel mapping family {family}; encode it with 1, 2 or 255"
            ),
        };
        let (streams, pairs) = (usize::from(streams), usize::from(pairs));
        let mapping = mapping.get(..channels.into()).ok_or_else(too_short)?;
        let is_known = |&place: &u8| place == SILENT || usize::from(place) < streams + pairs;
        if streams == 0 || pairs > streams || !mapping.iter().all(is_known) {
            return Err(damaged("its header maps a channel to a stream that it does not have"));
        }
        Ok(Self {
            pre_skip: u16::from_le_bytes([s0, s1]),
            gain: i16::from_le_bytes([g0, g1]),
            streams,
            pairs,
            order: match family {
                1 => wav_order(mapping.len()).map(|channel| mapping[channel]).collect(),
                _ => mapping.to_vec(),
            },
        })
    }

    /// The places of a stream's one or two channels.
    fn places(&self, stream: usize) -> Range<usize> {
        let first = |stream: usize| stream + stream.min(self.pairs);
        first(stream)..first(stream + 1)
    }

    fn decoders(&self) -> Result<Vec<OpusDecoder>> {
        let decoder = |stream| {
            let channels = self.places(stream).len();
            let mut decoder = OpusDecoder::new(SAMPLE_RATE as i32, channels).map_err(damaged)?;
            decoder.gain_q8 = self.gain.into();
            Ok(decoder)
        };
        (0..self.streams).map(decoder).collect()
    }
}

/// `streams` play one after another.
pub(super) fn open(streams: Vec<ogg::Stream>) -> Result<Box<dyn Track>> {
    let (mut header, mut steps) = (None, Steps::new());
    for stream in &streams {
        let [head, comments, audio @ ..] = &stream.packets[..] else { return Err(ogg::cut_off()) };
        let head = Head::read(&head.data)?;
        let layout = Layout::new(SAMPLE_RATE, head.order.len() as u16, ErrorKind::Limit)?;
        let header = header.get_or_insert_with(|| Header {
            layout,
            codec: Codec::Opus,
            format: SampleFormat::F32,
            comments: read_comments(&comments.data, b"OpusTags").unwrap_or_default(),
            warnings: Vec::new(),
        });
        header.layout.check_unchanged(layout)?;

        let spans = spans(audio)?;
        let whole_end = spans.last().map_or(0, |last| last.end);
        let end = stated_end(audio, &spans).unwrap_or(whole_end);
        header.warnings.extend(stream.check_end(end < whole_end)?);
        let heard = head.pre_skip.into()..end;
        steps.push_stream(head, audio.iter().map(|packet| &packet.data).zip(spans), heard);
    }
    Ok(Box::new(Opus { header: header.ok_or_else(ogg::cut_off)?, steps: steps.into() }))
}

/// The frames of each packet, counted from the first.
fn spans(audio: &[ogg::Packet]) -> Result<Vec<Range<i64>>> {
    let mut end = 0;
    let span = |packet: &ogg::Packet| {
        let start = end;
        end += opus_pure::packet::samples_48k(&packet.data).map_err(damaged)? as i64;
        Ok(start..end)
    };
    audio.iter().map(span).collect()
}

/// Where the last granule position cuts the stream. A stream that was cut out of a longer one counts
/// from later than 0, so the page before tells how far the positions are ahead.
fn stated_end(audio: &[ogg::Packet], spans: &[Range<i64>]) -> Option<i64> {
    let pages = audio.iter().zip(spans).filter_map(|(it, span)| Some((it.granule?, span.end)));
    let mut pages = pages.rev();
    let ((last, _), (before, earliest_end)) = (pages.next()?, pages.next().unwrap_or((0, 0)));
    Some(last.saturating_sub(before).saturating_add(earliest_end).max(earliest_end))
}

impl Track for Opus {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.steps.frames())
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        let next = frame.checked_sub(PRE_ROLL).map_or(0, |early| self.steps.holder_of(early));
        Ok(Box::new(Decoder { steps: self.steps.clone(), next, codecs: None, decoded: Vec::new() }))
    }
}

struct Decoder {
    steps: Arc<Steps<Head>>,
    next: usize,
    /// Absent before the first packet of a stream.
    codecs: Option<Vec<OpusDecoder>>,
    decoded: Vec<f32>,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some((Step { headers: head, data, start, kept }, goes_on)) = self.steps.get(self.next)
        else {
            return Ok(None);
        };
        self.next += 1;
        let mut codecs = self.codecs.take().map_or_else(|| head.decoders(), Ok)?;
        let (channels, mut rest) = (head.order.len(), &data[..]);
        self.decoded.resize(MAX_PACKET_SAMPLES * 2, 0.0);
        block.clear();
        block.resize(kept.len() * channels, 0.0);
        for (stream, codec) in codecs.iter_mut().enumerate() {
            let is_last = stream + 1 == head.streams;
            let packet = if is_last { Some(rest.to_vec()) } else { take_first(&mut rest) };
            let packet = packet.filter(|packet| !packet.is_empty());
            let packet = packet.ok_or_else(|| damaged("a packet lacks some of its channels"))?;
            let frames = codec.decode(&packet, MAX_PACKET_SAMPLES, &mut self.decoded);
            if frames.map_err(damaged)? < kept.end {
                return Err(damaged("its channels differ in length"));
            }
            let places = head.places(stream);
            for (channel, &place) in head.order.iter().enumerate() {
                if place != SILENT && places.contains(&place.into()) {
                    let heard = self.decoded.chunks(places.len()).skip(kept.start);
                    for (to, from) in block.chunks_mut(channels).zip(heard) {
                        to[channel] = from[usize::from(place) - places.start];
                    }
                }
            }
        }
        self.codecs = goes_on.then_some(codecs);
        Ok(Some(*start))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the Opus stream is damaged: {cause}"))
}
