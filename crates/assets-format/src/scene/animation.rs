#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Arc;
use alloc::string::String;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::curve::{KeyFrames, Span, slerp};
use super::key_block::{KeyBlock, PlacedTrack};
use crate::error::Result;
use crate::keys::normalized;
use crate::model::check::{At, each};
use crate::model::values::check_times;
use crate::model::{Clip, Curve, List};
use crate::{Matrix, TrackKind};

/// A clip whose keys are local translations, rotations, scales and morph weights.
#[derive(Clone)]
pub struct Animation {
    name: String,
    extras: String,
    duration: f32,
    tracks: Vec<PlacedTrack>,
    /// The keys of all the model's clips.
    block: Arc<KeyBlock>,
}

impl Animation {
    /// Checks the times of every clip. `rest` gives a node's transform.
    pub(super) fn all<'a>(
        clips: &List<'a, Clip<'a>>,
        rest: impl Fn(usize) -> Matrix,
    ) -> Result<Vec<Self>> {
        let (block, placed) = KeyBlock::new(clips, rest);
        let (block, mut placed) = (Arc::new(block), placed.into_iter());
        let mut all = Vec::with_capacity(clips.len());
        each("clip", clips, |at, clip| {
            let tracks = placed.next().unwrap_or_default();
            let duration = checked_duration(at, &tracks, &block)?;
            let (name, extras) = (clip.name.into(), clip.extras.into());
            all.push(Self { name, extras, duration, tracks, block: block.clone() });
            Ok(())
        })?;
        Ok(all)
    }

    /// The name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Custom properties as JSON text, or empty.
    pub fn extras(&self) -> &str {
        &self.extras
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// One for each track that moves a node.
    pub fn channels(&self) -> impl Iterator<Item = Channel<'_>> + Clone {
        self.tracks.iter().filter_map(|track| {
            let (node, kind) = (track.node as usize, track.kind?);
            Some(Channel { node, kind, keys: KeyFrames::new(&self.block, track) })
        })
    }

    /// One for each track that morphs a node's mesh.
    pub fn weight_channels(&self) -> impl Iterator<Item = WeightChannel<'_>> + Clone {
        self.tracks.iter().filter(|track| track.kind.is_none()).map(|track| WeightChannel {
            node: track.node as usize,
            keys: KeyFrames::new(&self.block, track),
        })
    }
}

fn checked_duration(at: At, tracks: &[PlacedTrack], block: &KeyBlock) -> Result<f32> {
    // Most tracks of a clip share their times, so the last few that were checked are passed over.
    let (mut checked, mut duration) = ([(usize::MAX, 0); 2], 0.0);
    for track in tracks {
        let place = (track.times, track.key_count);
        if checked[0] != place && checked[1] != place {
            checked = [place, checked[0]];
            let times = block.times(track);
            check_times(at, times)?;
            duration = times.last().map_or(duration, |end| end.max(duration));
        }
    }
    Ok(duration)
}

impl PartialEq for Animation {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.extras) == (&other.name, &other.extras)
            && self.channels().eq(other.channels())
            && self.weight_channels().eq(other.weight_channels())
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Animation");
        fields.field("name", &self.name).field("duration", &self.duration).finish_non_exhaustive()
    }
}

/// A decoded track that moves a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel<'a> {
    node: usize,
    kind: TrackKind,
    keys: KeyFrames<'a>,
}

impl Channel<'_> {
    /// The index of the node that it moves.
    pub fn node(&self) -> usize {
        self.node
    }

    /// The property that it animates.
    pub fn kind(&self) -> TrackKind {
        self.kind
    }

    /// The local value at `time` seconds. The first and last keys hold outside their range.
    pub fn sample(&self, time: f32) -> [f32; 4] {
        let keys = &self.keys;
        match (self.kind, keys.curve, keys.span(time)) {
            (TrackKind::Rotation, Curve::Linear, Span::After { key, share, .. }) => {
                slerp(keys.vector(Span::At(key)), keys.vector(Span::At(key + 1)), share)
            }
            (TrackKind::Rotation, Curve::Cubic, span) => normalized(keys.vector(span)),
            (_, _, span) => keys.vector(span),
        }
    }

    /// What Lysa's own player shows at `time`: the first key at or after it, never blended.
    pub fn sample_unblended(&self, time: f32) -> [f32; 4] {
        self.keys.vector(self.keys.next_key(time))
    }
}

/// A decoded track that morphs a node's mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightChannel<'a> {
    node: usize,
    keys: KeyFrames<'a>,
}

impl WeightChannel<'_> {
    /// The index of the node whose weights it changes.
    pub fn node(&self) -> usize {
        self.node
    }

    /// Each target's weight at `time` seconds. The first and last keys hold outside their range.
    pub fn sample(&self, time: f32) -> impl ExactSizeIterator<Item = f32> {
        let span = self.keys.span(time);
        (0..self.keys.width).map(move |target| self.keys.number(span, target))
    }
}
