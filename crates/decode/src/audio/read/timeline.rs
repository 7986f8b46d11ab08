//! Where a Vorbis stream's packets lie in time, and which of their frames are heard.
//!
//! Each packet is a short or a long block that overlaps its neighbours. A granule position counts to
//! the middle of a block. lewton's output for a packet goes on to where the next block begins to
//! overlap, which is past the middle when a short block follows a long one. Both are measured here
//! in frames from the middle of the first block.

use std::ops::Range;

use super::ogg::Packet;
use super::vorbis_headers::Setup;
use crate::{Bytes, Result};

pub(super) struct Timeline<'a> {
    /// The packets to decode, each with the frames that lewton makes of it.
    pub packets: Vec<(&'a Bytes, Range<i64>)>,
    pub heard: Range<i64>,
    /// Whether the last granule position cuts the last packet short.
    pub is_end_trimmed: bool,
}

struct Block<'a> {
    packet: &'a Packet,
    is_long: bool,
    frames: i64,
    middle: i64,
}

impl<'a> Timeline<'a> {
    /// `ended` says that the last page is marked as such.
    pub fn new(setup: &Setup, audio: &'a [Packet], ended: bool) -> Result<Self> {
        let sizes = [1 << setup.ident.blocksize_0, 1 << setup.ident.blocksize_1];
        let blocks = blocks(setup, audio, sizes)?;
        let origin = origin(&blocks, ended);
        let (end, whole_end) = match &blocks[..] {
            [.., before, last] => {
                let stated =
                    last.packet.granule.map_or(last.middle, |at| at.saturating_sub(origin));
                (stated.clamp(before.middle, last.middle), last.middle)
            }
            _ => (0, 0),
        };
        Ok(Self {
            packets: decoded_frames(&blocks, sizes),
            heard: origin.saturating_neg().max(0)..end,
            is_end_trimmed: end < whole_end,
        })
    }
}

fn blocks<'a>(setup: &Setup, audio: &'a [Packet], sizes: [i64; 2]) -> Result<Vec<Block<'a>>> {
    let size = |is_long: bool| sizes[usize::from(is_long)];
    let mut blocks: Vec<Block<'_>> = Vec::new();
    // An odd first byte marks a header, which a decoder passes over among the audio.
    for packet in audio.iter().filter(|packet| packet.data[0] & 1 == 0) {
        let frames = setup.frames_of(&packet.data)?;
        let is_long = frames != size(false) / 2;
        let after = |before: &Block<'_>| before.middle + (size(before.is_long) + size(is_long)) / 4;
        blocks.push(Block { packet, is_long, frames, middle: blocks.last().map_or(0, after) });
    }
    Ok(blocks)
}

/// The granule position of frame 0. Frames that it puts before position 0 are not heard.
fn origin(blocks: &[Block<'_>], ended: bool) -> i64 {
    let mut origins =
        blocks.iter().filter_map(|block| Some(block.packet.granule?.saturating_sub(block.middle)));
    match (origins.next(), origins.next()) {
        // A stream of one page falls short at its end, and any other at its start.
        (Some(origin), None) if ended || origin < 0 => origin.max(0),
        (origin, _) => origin.unwrap_or(0),
    }
}

fn decoded_frames<'a>(
    blocks: &[Block<'a>],
    [short, long]: [i64; 2],
) -> Vec<(&'a Bytes, Range<i64>)> {
    // lewton gives nothing for a first packet, so one that reaches past frame 0 is decoded twice.
    let (mut end, rest) = match blocks {
        [first, second, ..] if first.is_long && !second.is_long => {
            ((long - short) / 4 - first.frames, blocks)
        }
        [_, rest @ ..] => (0, rest),
        [] => return Vec::new(),
    };
    let mut packets = vec![(&blocks[0].packet.data, end..end)];
    for block in rest {
        packets.push((&block.packet.data, end..end + block.frames));
        end += block.frames;
    }
    packets
}
