//! A clip's tracks as one slice of records. A character can have ten thousand, and decoding them
//! field by field would take most of the time that it needs to load.

use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use super::clip::{Curve, Track};
use super::list::List;
use super::wire::Decode;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{self, U32};

/// The fields of [`Track`], as a chunk has them.
#[derive(FromBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct TrackRecord {
    pub node: U32,
    curve: u8,
    relative: u8,
    pub times: raw::Stream,
    pub kind: u8,
    pub keys: raw::Stream,
}

impl TrackRecord {
    #[inline]
    pub fn curve(&self) -> Option<Curve> {
        [Curve::Linear, Curve::Step, Curve::Cubic].get(usize::from(self.curve)).copied()
    }

    /// The bytes in one element of `keys`.
    #[inline]
    pub fn key_size(&self) -> Option<u32> {
        [12, 16, 12, 4].get(usize::from(self.kind).wrapping_sub(1)).copied()
    }

    /// Whether its keys are local values without gaps, as those of the converter are.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.relative == 0
            && self.times.stride == 4
            && Some(self.keys.stride.get()) == self.key_size()
    }

    /// Where its times and its keys end in the file, if it is plain.
    #[inline]
    pub fn ends(&self) -> [u64; 2] {
        [&self.times, &self.keys].map(|stream| stream.offset.get().saturating_add(len(stream)))
    }

    /// The bytes of its times and keys, if it is plain.
    #[inline]
    pub fn key_bytes(&self) -> u64 {
        len(&self.times).saturating_add(len(&self.keys))
    }

    /// Whether it is sure to decode and to pass every check. Of any other, those say what is wrong.
    #[inline]
    pub fn is_surely_sound(&self, node_count: usize, file_len: usize) -> bool {
        let Some(curve) = self.curve() else { return false };
        let values = u64::from(self.times.count.get()) * if curve == Curve::Cubic { 3 } else { 1 };
        self.is_plain()
            && (self.node.get() as usize) < node_count
            && (self.times.encoding | self.keys.encoding) == 0
            && values != 0
            && values == u64::from(self.keys.count.get())
            && self.ends().iter().all(|&end| end <= file_len as u64)
    }
}

#[inline]
fn len(stream: &raw::Stream) -> u64 {
    u64::from(stream.count.get()) * u64::from(stream.stride.get())
}

/// Tracks that lie in a chunk.
pub struct StoredTracks<'a> {
    pub records: &'a [TrackRecord],
    start: Cursor<'a>,
}

impl<'a> StoredTracks<'a> {
    /// `None` if they are owned or in Lysa's view.
    pub fn of(tracks: &List<'a, Track<'a>>) -> Option<Self> {
        let start = tracks.place_in_chunk()?;
        let records = { start }.take_slice((tracks.len() as u32).into()).ok()?;
        Some(Self { records, start })
    }

    pub fn file(&self) -> &'a [u8] {
        self.start.file()
    }

    /// One track, and its offset in the file.
    pub fn decode(&self, index: usize) -> Result<(usize, Track<'a>)> {
        let offset = self.start.offset() + index * size_of::<TrackRecord>();
        Ok((offset, Track::decode(&mut self.start.at(offset))?))
    }
}
