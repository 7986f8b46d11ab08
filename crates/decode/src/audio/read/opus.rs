//! Ogg Opus (RFC 7845), decoded by `opus-pure` at the 48 kHz that its times are counted in.

use std::ops::Range;
use std::sync::Arc;

use opus_pure::{ChannelLayout, MAX_PACKET_SAMPLES, OpusMSDecoder};

use super::ogg;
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

struct Opus {
    header: Header,
    steps: Arc<Steps<Head>>,
}

/// A stream's first packet.
struct Head {
    channels: u8,
    /// The frames at the start that only prime the decoder.
    pre_skip: u16,
    /// In 256ths of a decibel.
    gain: i16,
    /// For each channel in WAV's order, its place in the decoder's output. `None` is silence.
    order: Vec<Option<usize>>,
}

impl Head {
    fn read(packet: &[u8]) -> Result<Self> {
        let Some(&[0..16, channels, s0, s1, _, _, _, _, g0, g1, family, ref table @ ..]) =
            packet.get(ogg::OPUS_MAGIC.len()..)
        else {
            return Err(damaged("its header is too short, or of an unknown version"));
        };
        // The decoder knows only how libopus pairs each number of channels into streams.
        let unusual = || {
            let message = format!(
                "the Opus file maps its {channels} channels in a way that is not decoded; \
                 encode it with opusenc, or as Vorbis"
            );
            Error::new(ErrorKind::Unsupported, message)
        };
        let usual =
            ChannelLayout::surround(channels.into(), family.min(1)).map_err(|_| unusual())?;
        let counts = [usual.nb_streams, usual.nb_coupled_streams].map(|count| count as u8);
        let mapping = match family {
            0 => Some(&usual.mapping[..]),
            1 | 255 => table.strip_prefix(&counts).and_then(|rest| rest.get(..channels.into())),
            _ => None,
        };
        let mapping = mapping.ok_or_else(unusual)?;
        let place = |channel: usize| usual.mapping.iter().position(|&it| it == mapping[channel]);
        Ok(Self {
            channels,
            pre_skip: u16::from_le_bytes([s0, s1]),
            gain: i16::from_le_bytes([g0, g1]),
            order: match family {
                255 => (0..mapping.len()).map(place).collect(),
                _ => wav_order(mapping.len()).map(place).collect(),
            },
        })
    }

    fn decoder(&self) -> Result<OpusMSDecoder> {
        let mut decoder =
            OpusMSDecoder::new(SAMPLE_RATE as i32, self.channels.into(), 1).map_err(damaged)?;
        decoder.streams_mut().iter_mut().for_each(|stream| stream.gain_q8 = self.gain.into());
        Ok(decoder)
    }
}

/// `streams` play one after another.
pub(super) fn open(streams: Vec<ogg::Stream>) -> Result<Box<dyn Track>> {
    let (mut header, mut steps) = (None, Steps::new());
    for stream in &streams {
        let [head, comments, audio @ ..] = &stream.packets[..] else { return Err(ogg::cut_off()) };
        let head = Head::read(&head.data)?;
        let layout = Layout::new(SAMPLE_RATE, head.channels.into(), ErrorKind::Limit)?;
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
        Ok(Box::new(Decoder { steps: self.steps.clone(), next, codec: None, decoded: Vec::new() }))
    }
}

struct Decoder {
    steps: Arc<Steps<Head>>,
    next: usize,
    /// Absent before the first packet of a stream.
    codec: Option<OpusMSDecoder>,
    decoded: Vec<f32>,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some((Step { headers: head, data, start, kept }, goes_on)) = self.steps.get(self.next)
        else {
            return Ok(None);
        };
        self.next += 1;
        let mut codec = self.codec.take().map_or_else(|| head.decoder(), Ok)?;
        let channels = usize::from(head.channels);
        self.decoded.resize(MAX_PACKET_SAMPLES * channels, 0.0);
        if codec.decode(data, MAX_PACKET_SAMPLES, &mut self.decoded).map_err(damaged)? < kept.end {
            bail!(Invalid, "the Opus stream is damaged: its channels differ in length");
        }
        self.codec = goes_on.then_some(codec);

        block.clear();
        for frame in self.decoded[kept.start * channels..kept.end * channels].chunks(channels) {
            block.extend(head.order.iter().map(|place| place.map_or(0.0, |place| frame[place])));
        }
        Ok(Some(*start))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the Opus stream is damaged: {cause}"))
}
