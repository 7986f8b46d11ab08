//! The keys of all clips in one allocation, and where each track's lie in it.

use alloc::vec::Vec;

use crate::cursor::slice;
use crate::model::stored_tracks::{StoredTracks, TrackRecord};
use crate::model::wire::Elements;
use crate::model::{Clip, Curve, Keys, List, Node, Track};
use crate::{Matrix, TrackKind};

/// A track whose keys are in a [`KeyBlock`].
#[derive(Clone, Copy, Debug)]
pub struct PlacedTrack {
    pub node: u32,
    /// `None` for morph weights.
    pub kind: Option<TrackKind>,
    pub curve: Curve,
    pub key_count: u32,
    /// The numbers in all its values and tangents.
    pub number_count: usize,
    pub times: usize,
    pub values: usize,
}

#[derive(Debug, Default)]
pub struct KeyBlock {
    numbers: Vec<f32>,
    /// The place of the first number.
    first: usize,
}

impl KeyBlock {
    /// The block, and each clip's tracks. `rest` gives a node's transform.
    pub fn new<'a>(
        clips: &List<'a, Clip<'a>>,
        rest: impl Fn(usize) -> Matrix,
    ) -> (Self, Vec<Vec<PlacedTrack>>) {
        Self::copied(clips).unwrap_or_else(|| {
            let mut block = Self::default();
            let mut append_all = |clip: Clip<'_>| {
                clip.tracks.iter().map(|track| block.append(&track, &rest)).collect()
            };
            let placed = clips.iter().map(&mut append_all).collect();
            (block, placed)
        })
    }

    #[inline]
    pub fn times(&self, track: &PlacedTrack) -> &[f32] {
        &self.numbers[track.times - self.first..][..track.key_count as usize]
    }

    #[inline]
    pub fn values(&self, track: &PlacedTrack) -> &[f32] {
        &self.numbers[track.values - self.first..][..track.number_count]
    }

    /// One copy of the file from its first key to its last, in which tracks share keys as they do
    /// there. `None` unless the keys are plain and lie together, as the converter leaves them.
    fn copied<'a>(clips: &List<'a, Clip<'a>>) -> Option<(Self, Vec<Vec<PlacedTrack>>)> {
        let (mut stretch, mut placed) = (None::<Stretch<'_>>, Vec::with_capacity(clips.len()));
        for clip in clips {
            let stored = StoredTracks::of(&clip.tracks)?;
            if let Some(first) = stored.records.first() {
                let so_far = stretch.unwrap_or(Stretch::new(stored.file(), first));
                stretch = Some(so_far.including(&stored)?);
            }
            placed.push(stored.records.iter().map(in_place).collect());
        }
        let Stretch { file, start, end, used } = stretch?;
        let bytes = slice(file, start, end - start).filter(|_| end - start <= used)?;
        let numbers = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        Some((Self { numbers, first: (start / 4) as usize }, placed))
    }

    fn append(&mut self, track: &Track<'_>, rest: impl Fn(usize) -> Matrix) -> PlacedTrack {
        let times = self.numbers.len();
        self.append_numbers(track.times.elements);
        let values = self.numbers.len();
        match track.keys {
            _ if track.relative => {
                let node = Node { transform: rest(track.node), ..Node::default() };
                track.values(&node).for_each(|value| self.numbers.push(value));
            }
            Keys::Translation(keys) | Keys::Scale(keys) => self.append_numbers(keys.elements),
            Keys::Rotation(keys) => self.append_numbers(keys.elements),
            Keys::Weights(keys) => self.append_numbers(keys.elements),
        }
        PlacedTrack {
            node: track.node as u32,
            kind: track.kind(),
            curve: track.curve,
            key_count: track.times.len() as u32,
            number_count: self.numbers.len() - values,
            times,
            values,
        }
    }

    fn append_numbers(&mut self, Elements { bytes, size, stride, native, .. }: Elements<'_>) {
        let number = |&bytes: &[u8; 4]| {
            if native { f32::from_ne_bytes(bytes) } else { f32::from_le_bytes(bytes) }
        };
        let mut append = |bytes: &[u8]| self.numbers.extend(bytes.as_chunks().0.iter().map(number));
        if stride == u32::from(size) {
            append(bytes);
        } else {
            bytes.chunks(stride as usize).for_each(|element| append(&element[..size.into()]));
        }
    }
}

/// Places a plain track by its offsets in the file.
#[inline]
fn in_place(record: &TrackRecord) -> PlacedTrack {
    let keys = &record.keys;
    PlacedTrack {
        node: record.node.get(),
        kind: TrackKind::from_code(record.kind.into()),
        curve: record.curve().unwrap_or(Curve::Linear),
        key_count: record.times.count.get(),
        number_count: keys.count.get() as usize * (keys.stride.get() as usize / 4),
        times: (record.times.offset.get() / 4) as usize,
        values: (keys.offset.get() / 4) as usize,
    }
}

/// The part of a file that holds some tracks' keys.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    file: &'a [u8],
    start: u64,
    end: u64,
    /// The bytes that they would take if none were shared.
    used: u64,
}

impl<'a> Stretch<'a> {
    fn new(file: &'a [u8], first: &TrackRecord) -> Self {
        let start = first.times.offset.get();
        Self { file, start, end: start, used: 0 }
    }

    /// `None` if one of the tracks is not plain, or not a whole number of floats from the others.
    fn including(mut self, tracks: &StoredTracks<'a>) -> Option<Self> {
        let phase = self.start;
        for record in tracks.records {
            let (times, keys) = (record.times.offset.get(), record.keys.offset.get());
            if !record.is_plain() || !((times ^ phase) | (keys ^ phase)).is_multiple_of(4) {
                return None;
            }
            let [times_end, keys_end] = record.ends();
            self.start = self.start.min(times).min(keys);
            self.end = self.end.max(times_end).max(keys_end);
            self.used += record.key_bytes();
        }
        core::ptr::eq(self.file, tracks.file()).then_some(self)
    }
}
