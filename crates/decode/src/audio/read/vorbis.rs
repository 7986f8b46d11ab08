//! Ogg Vorbis, decoded by lewton. Symphonia 0.6.1 makes noise of uncoupled and multichannel files.
//!
//! Every packet's place in time is worked out when the file is opened, so a seek is a search in
//! that list. A packet needs only the one before it to be decoded exactly.

use std::ops::Range;
use std::sync::Arc;

use lewton::audio::{PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};

use super::track::{Blocks, Header, Track};
use super::{codebooks, ogg};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::{Bytes, Error, ErrorKind, Result};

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

/// Chained streams play one after another. Of those that play together, the first is taken.
pub(super) fn open(mut streams: Vec<ogg::Stream>) -> Result<Box<dyn Track>> {
    streams.retain(|stream| stream.starts_with(MAGIC));
    streams.dedup_by_key(|stream| stream.link);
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
            comments: read_comments(&comments.data).unwrap_or_default(),
            warnings: Vec::new(),
        });
        header.layout.check_unchanged(layout)?;
        let timeline = Timeline::new(&setup, audio, stream.ended)?;
        if !stream.ended {
            // Only a finished encoder trims its last packet. Without that sign, more was to come.
            timeline.is_end_trimmed.then_some(()).ok_or_else(ogg::cut_off)?;
            header.warnings = vec!["the last Ogg page is not marked as the last".into()];
        }
        timeline.append_to(&mut steps, &headers);
    }
    Ok(Box::new(Vorbis { header: header.ok_or_else(ogg::cut_off)?, steps: steps.into() }))
}

struct Setup {
    ident: IdentHeader,
    setup: SetupHeader,
}

impl Setup {
    fn read([identification, setup]: &[Bytes; 2]) -> Result<Self> {
        let ident = read_header_ident(identification).map_err(damaged)?;
        codebooks::check(setup)?;
        let block_sizes = (ident.blocksize_0, ident.blocksize_1);
        let setup = read_header_setup(setup, ident.audio_channels, block_sizes).map_err(damaged)?;
        Ok(Self { ident, setup })
    }
}

/// Where one stream's packets lie, in frames from the middle of its first block.
struct Timeline<'a> {
    /// Each packet with the frames that lewton makes of it.
    packets: Vec<(&'a Bytes, Range<i64>)>,
    heard: Range<i64>,
    is_end_trimmed: bool,
}

impl<'a> Timeline<'a> {
    /// A granule position counts to the middle of a block. lewton goes on to where the next block
    /// begins to overlap, which is further when a short block follows a long one.
    fn new(Setup { ident, setup }: &Setup, audio: &'a [ogg::Packet], ended: bool) -> Result<Self> {
        let (short, long) = (1 << ident.blocksize_0, 1 << ident.blocksize_1);
        let (mut packets, mut granules) = (Vec::<(&Bytes, Range<i64>)>::new(), Vec::new());
        let (mut middle, mut middle_before, mut size_before) = (0, 0, None);
        // An odd first byte marks a header, which a decoder passes over among the audio.
        for packet in audio.iter().filter(|packet| packet.data[0] & 1 == 0) {
            let count = get_decoded_sample_count(ident, setup, &packet.data).map_err(damaged)?;
            let (count, size) =
                (count as i64, if count as i64 == short / 2 { short } else { long });
            middle_before = middle;
            middle += size_before.map_or(0, |before: i64| (before + size) / 4);
            if let ([(first, frames)], true) = (&mut packets[..], size_before > Some(size)) {
                // lewton gives nothing for a first packet, so one that is heard is decoded twice.
                let (first, end) = (*first, (long - short) / 4);
                let count = get_decoded_sample_count(ident, setup, first).map_err(damaged)?;
                let again = end - count as i64..end;
                *frames = again.start..again.start;
                packets.push((first, again));
            }
            let frames = packets.last().map_or(0..0, |(_, last)| last.end..last.end + count);
            packets.push((&packet.data, frames));
            granules.extend(packet.granule.map(|granule| (granule, middle)));
            size_before = Some(size);
        }
        // The time at frame 0. A stream of one page is short at its end, and any other at its start.
        let origin = match granules[..] {
            [(granule, middle)] if ended || granule < middle => {
                granule.saturating_sub(middle).max(0)
            }
            [(granule, middle), ..] => granule.saturating_sub(middle),
            [] => 0,
        };
        let stated_end = granules.last().filter(|(_, at)| *at == middle);
        let stated_end = stated_end.map_or(middle, |(granule, _)| granule.saturating_sub(origin));
        let heard = origin.saturating_neg().max(0)..stated_end.clamp(middle_before, middle);
        Ok(Self { packets, heard, is_end_trimmed: stated_end < middle })
    }

    fn append_to(self, steps: &mut Vec<Step>, headers: &Arc<[Bytes; 2]>) {
        for (data, frames) in self.packets {
            let within = |frame: i64| (frame.clamp(frames.start, frames.end) - frames.start) as u16;
            let first = within(self.heard.start);
            steps.push(Step {
                headers: headers.clone(),
                data: data.clone(),
                start: steps.last().map_or(0, Step::end),
                kept: first..within(self.heard.end).max(first),
            });
        }
    }
}

/// `None` if the list is malformed, which does not stop the audio.
fn read_comments(packet: &[u8]) -> Option<Vec<(String, String)>> {
    fn text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..length as usize)
    }
    let mut rest = packet.strip_prefix(b"\x03vorbis")?;
    let (_vendor, _count) = (text(&mut rest)?, rest.split_off(..4)?);
    let comments = std::iter::from_fn(|| text(&mut rest));
    let pairs = comments.filter_map(|comment| str::from_utf8(comment).ok()?.split_once('='));
    Some(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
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

/// For each channel in WAV's order, its place in Vorbis's (section 4.3.9 of the specification).
fn wav_order(channels: usize) -> impl Iterator<Item = usize> {
    let moved: &[usize] = match channels {
        3 => &[0, 2, 1],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 5, 3, 4],
        7 => &[0, 2, 1, 6, 5, 3, 4],
        8 => &[0, 2, 1, 7, 5, 6, 3, 4],
        _ => &[],
    };
    (0..channels).map(|channel| moved.get(channel).copied().unwrap_or(channel))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the Vorbis stream is damaged: {cause}"))
}
