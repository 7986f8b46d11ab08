//! Turns a checked model into chunks, and places the streams that they point to.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use std::collections::HashMap;
use std::io::{self, Write};

use xxhash_rust::xxh3::xxh3_128;
use zerocopy::{FromZeros, IntoBytes};

use super::model::Model;
use super::scene::Scene;
use crate::model::tables::{CLIPS_TAG, for_each_table};
use crate::model::wire::{Elements, Encode, Sink};
use crate::model::{Element, Stream};
use crate::raw;

/// A stored stream serves at most so many records, which keeps a file within the reader's limit.
const MAX_USES: u32 = 32;

/// The bytes of the streams that the whole model stores itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamBytes {
    /// Indices, vertices and morph targets.
    pub geometry: u64,
    /// The clips' times and values.
    pub keys: u64,
}

impl StreamBytes {
    pub(super) fn total(self) -> u64 {
        self.geometry + self.keys
    }
}

/// The tables in which a model differs from Lysa's view.
#[derive(Default)]
pub struct Chunks<'a> {
    bytes: Vec<u8>,
    streams: Vec<Wanted<'a>>,
    /// That of the chunk being written.
    tag: [u8; 4],
}

/// A stream whose record is still blank.
struct Wanted<'a> {
    in_clips: bool,
    field: &'static str,
    elements: Elements<'a>,
    record_at: usize,
}

impl<'a> Chunks<'a> {
    pub fn new(model: &Model<'a>, lysa_view: &Model<'a>) -> Self {
        let mut chunks = Self::default();
        macro_rules! write {
            ($tag:expr, $field:ident) => {
                if model.$field != lysa_view.$field {
                    chunks.push($tag, &model.$field);
                }
            };
        }
        for_each_table!(write);
        chunks
    }

    fn push(&mut self, tag: [u8; 4], table: &dyn Encode<'a>) {
        const HEADER_LEN: usize = size_of::<raw::Chunk>();
        let start = self.bytes.len();
        self.bytes.resize(start + HEADER_LEN, 0);
        self.tag = tag;
        table.encode("", self);
        let len = ((self.bytes.len() - start - HEADER_LEN) as u64).into();
        self.bytes[start..][..HEADER_LEN].copy_from_slice(raw::Chunk { tag, len }.as_bytes());
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Whether every count fits in its 32 bits.
    pub fn is_countable(&self) -> bool {
        let lens = self.streams.iter().map(|stream| stream.elements.len);
        lens.chain([self.bytes.len()]).all(|len| u32::try_from(len).is_ok())
    }

    /// Writes the streams that are not `stored` yet from the offset `start`, those of one field
    /// together so that they compress well. Returns the finished chunks and the bytes written.
    pub fn write_streams(
        mut self,
        out: &mut impl Write,
        start: u64,
        stored: impl FnOnce() -> Stored,
    ) -> io::Result<(Vec<u8>, StreamBytes)> {
        let mut stored = if self.streams.is_empty() { Stored::default() } else { stored() };
        let mut written = StreamBytes::default();
        self.streams.sort_by_key(|stream| (stream.in_clips, stream.field, stream.elements.size));
        for Wanted { in_clips, elements, record_at, .. } in self.streams {
            let bytes = tight(&elements);
            let (record, uses) = stored
                .0
                .entry(key(&elements, &bytes))
                .or_insert_with(|| (raw::Stream::new_zeroed(), MAX_USES));
            if *uses == MAX_USES {
                let offset = start + written.total();
                (*record, *uses) = (place(offset, elements.len, elements.size.into(), 0), 0);
                out.write_all(&bytes)?;
                *(if in_clips { &mut written.keys } else { &mut written.geometry }) +=
                    bytes.len() as u64;
            }
            *uses += 1;
            self.bytes[record_at..][..size_of::<raw::Stream>()].copy_from_slice(record.as_bytes());
        }
        Ok((self.bytes, written))
    }
}

impl<'a> Sink<'a> for Chunks<'a> {
    fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn stream(&mut self, field: &'static str, elements: Elements<'a>) {
        if elements.len > 0 {
            let in_clips = self.tag == CLIPS_TAG;
            self.streams.push(Wanted { in_clips, field, elements, record_at: self.bytes.len() });
        }
        self.bytes(raw::Stream::new_zeroed().as_bytes());
    }
}

/// The streams in the file by their content, and how many records use each.
#[derive(Default)]
pub struct Stored(HashMap<Key, (raw::Stream, u32)>);

impl Stored {
    /// The streams in Lysa's five buffers, which start at `offset`.
    pub fn in_buffers(scene: &Scene<'_>, mut offset: u64) -> Self {
        let mut stored = Self::default();
        offset += size_of::<raw::U32>() as u64;
        for mesh in &scene.meshes {
            let mut base = 0;
            for surface in &mesh.surfaces {
                stored.add(surface.indices, &mut offset, 4, base);
                base += surface.positions.len() as u32;
            }
        }
        let surfaces = || scene.meshes.iter().flat_map(|mesh| &mesh.surfaces);
        stored.add_buffer(surfaces().map(|surface| surface.positions), &mut offset);
        stored.add_buffer(surfaces().map(|surface| surface.normals), &mut offset);
        stored.add_buffer(surfaces().flat_map(|s| s.uv_sets.iter().copied()), &mut offset);
        stored.add_buffer(surfaces().map(|surface| surface.tangents), &mut offset);
        stored
    }

    fn add_buffer<'a, T: Element>(&mut self, parts: impl Iterator<Item = &'a [T]>, at: &mut u64) {
        *at += size_of::<raw::U32>() as u64;
        parts.for_each(|part| self.add(part, at, size_of::<raw::Vector>() as u32, 0));
    }

    fn add<T: Element>(&mut self, part: &[T], offset: &mut u64, stride: u32, base: u32) {
        let elements = Stream::from(part).elements;
        let record = place(*offset, part.len(), stride, base);
        self.0.entry(key(&elements, &tight(&elements))).or_insert((record, 0));
        *offset += part.len() as u64 * u64::from(stride);
    }
}

type Key = (u8, bool, u128);

fn key(elements: &Elements<'_>, tight: &[u8]) -> Key {
    (elements.size, elements.is_index, xxh3_128(tight))
}

fn place(offset: u64, count: usize, stride: u32, base: u32) -> raw::Stream {
    let (count, encoding) = ((count as u32).into(), 0.into());
    raw::Stream { offset: offset.into(), count, stride: stride.into(), encoding, base: base.into() }
}

/// The elements back to back, in the file's byte order and with no base.
fn tight<'a>(elements: &Elements<'a>) -> Cow<'a, [u8]> {
    let (size, stride) = (usize::from(elements.size), elements.stride as usize);
    let mut bytes = Cow::Borrowed(elements.bytes);
    if stride != size {
        bytes = elements.bytes.chunks(stride).flat_map(|e| &e[..size]).copied().collect();
    }
    if cfg!(target_endian = "big") && elements.native {
        bytes.to_mut().chunks_mut(elements.number_size.into()).for_each(<[u8]>::reverse);
    }
    if elements.base != 0 {
        for index in bytes.to_mut().as_chunks_mut().0 {
            *index = u32::from_le_bytes(*index).wrapping_sub(elements.base).to_le_bytes();
        }
    }
    bytes
}
