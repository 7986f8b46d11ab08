//! Ogg's pages, checked and joined into the packets of each stream (RFC 3533).
//!
//! Symphonia's own reader passes over a damaged page in silence, stops at a chained stream, and takes
//! the last granule position for the length, which is wrong for a file whose start was trimmed.

use std::collections::HashMap;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use crate::error::bail;
use crate::{Bytes, Error, Result};

const CAPTURE: &[u8] = b"OggS";
const HEADER_LENGTH: usize = 27;
const CHECKSUM: std::ops::Range<usize> = 22..26;
const CONTINUES: u8 = 1;
const BEGINS: u8 = 2;
const ENDS: u8 = 4;
pub(super) const OPUS_MAGIC: &[u8] = b"OpusHead";

/// One logical stream.
#[derive(Default)]
pub(super) struct Stream {
    /// Streams of one link play together, and links play one after another.
    pub link: usize,
    pub packets: Vec<Packet>,
    /// Whether its last page is marked as the last.
    pub ended: bool,
    /// The start of a packet that goes on in the next page.
    unfinished: Vec<u8>,
    next_sequence: u32,
}

pub(super) struct Packet {
    pub data: Bytes,
    /// The time at its end, which only the last packet of each page has.
    pub granule: Option<i64>,
}

struct Page<'a> {
    flags: u8,
    granule: i64,
    serial: u32,
    sequence: u32,
    segments: &'a [u8],
    body: &'a [u8],
}

/// The streams in the order of their first pages. Bytes that belong to no page are passed over.
pub(super) fn streams(file: &Bytes) -> Result<Vec<Stream>> {
    let (mut streams, mut by_serial) = (Vec::<Stream>::new(), HashMap::new());
    let (mut rest, mut link, mut is_link_open) = (&file[..], 0, true);
    while let Some(stray) = rest.windows(CAPTURE.len()).position(|start| start == CAPTURE) {
        let offset = file.len() - rest.len() + stray;
        let page = Page::take(&mut rest, stray, offset)?;
        let begins = page.flags & BEGINS != 0;
        if begins || streams.is_empty() {
            link += usize::from(!is_link_open);
            by_serial.insert(page.serial, streams.len());
            streams.push(Stream { link, next_sequence: page.sequence, ..Stream::default() });
        }
        is_link_open = begins;
        let Some(stream) = by_serial.get(&page.serial).map(|&index| &mut streams[index]) else {
            bail!(Invalid, "the Ogg page at byte {offset} belongs to a stream that has no start");
        };
        // A recording of a broadcast joins the headers to pages from much later.
        let header_packets = if stream.starts_with(OPUS_MAGIC) { 2 } else { 3 };
        let may_jump = stray == 0 && stream.packets.len() == header_packets;
        if page.sequence != stream.next_sequence && !may_jump {
            bail!(Invalid, "the Ogg file is damaged: a page is missing before byte {offset}");
        }
        stream.add(&page, file);
    }
    if streams.iter().any(|stream| !stream.unfinished.is_empty()) {
        return Err(cut_off());
    }
    Ok(streams)
}

pub(super) fn cut_off() -> Error {
    Error::invalid("the Ogg file is cut off: it has no whole last page")
}

impl<'a> Page<'a> {
    /// Removes `stray` bytes and one page from the front of `rest`.
    fn take(rest: &mut &'a [u8], stray: usize, offset: usize) -> Result<Self> {
        let (header, after) =
            rest[stray..].split_first_chunk::<HEADER_LENGTH>().ok_or_else(cut_off)?;
        let (segments, after) = after.split_at_checked(header[26].into()).ok_or_else(cut_off)?;
        let length = segments.iter().copied().map(usize::from).sum();
        let (body, after) = after.split_at_checked(length).ok_or_else(cut_off)?;
        *rest = after;

        let mut checksum = Crc32::new(0);
        for part in [&header[..CHECKSUM.start], &[0; 4], &header[CHECKSUM.end..], segments, body] {
            checksum.process_buf_bytes(part);
        }
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte]));
        if checksum.crc() != word(CHECKSUM.start) {
            bail!(Invalid, "the Ogg file is damaged: the page at byte {offset} fails its checksum");
        }
        let granule = i64::from(word(10)) << 32 | i64::from(word(6));
        Ok(Self { flags: header[5], granule, serial: word(14), sequence: word(18), segments, body })
    }
}

impl Stream {
    pub fn starts_with(&self, magic: &[u8]) -> bool {
        self.packets.first().is_some_and(|packet| packet.data.starts_with(magic))
    }

    /// Only a finished encoder trims its last packet. Without that sign or an end mark, more was to
    /// come. Gives the warning for a missing mark.
    pub fn check_end(&self, is_trimmed: bool) -> Result<Option<String>> {
        match (self.ended, is_trimmed) {
            (true, _) => Ok(None),
            (false, true) => Ok(Some("the last Ogg page is not marked as the last".into())),
            (false, false) => Err(cut_off()),
        }
    }

    fn add(&mut self, page: &Page<'_>, file: &Bytes) {
        let earlier_packets = self.packets.len();
        let mut lacks_start = page.flags & CONTINUES != 0 && self.unfinished.is_empty();
        let mut body = page.body;
        // A segment shorter than 255 bytes ends its packet.
        for segments in page.segments.split_inclusive(|&length| length < 255) {
            let data;
            (data, body) = body.split_at(segments.iter().copied().map(usize::from).sum());
            if std::mem::take(&mut lacks_start) {
                continue;
            }
            if segments.last() == Some(&255) {
                self.unfinished.extend(data);
            } else if !self.unfinished.is_empty() {
                self.unfinished.extend(data);
                let data = std::mem::take(&mut self.unfinished).into();
                self.packets.push(Packet { data, granule: None });
            } else if !data.is_empty() {
                self.packets.push(Packet { data: file.slice_ref(data), granule: None });
            }
        }
        if let Some(last) = self.packets[earlier_packets..].last_mut() {
            last.granule = Some(page.granule).filter(|&granule| granule != -1);
        }
        self.ended = page.flags & ENDS != 0;
        self.next_sequence = page.sequence.wrapping_add(1);
    }
}
