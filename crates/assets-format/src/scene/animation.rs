use alloc::string::String;
use alloc::vec::Vec;

use super::curve::{KeyFrames, Span, slerp};
use crate::error::Result;
use crate::keys::normalized;
use crate::model::check::At;
use crate::model::values::check_times;
use crate::model::{Clip, Curve};
use crate::{Matrix, TrackKind};

/// A clip whose keys have been decoded to local translations, rotations, scales and morph weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    name: String,
    extras: String,
    duration: f32,
    channels: Vec<Channel>,
    weight_channels: Vec<WeightChannel>,
}

impl Animation {
    pub(super) fn new(at: At, clip: &Clip<'_>, rest: impl Fn(usize) -> Matrix) -> Result<Self> {
        let (mut channels, mut weight_channels) =
            (Vec::with_capacity(clip.tracks.len()), Vec::new());
        let mut duration = 0.0;
        for track in &clip.tracks {
            let (node, keys) = (track.node, KeyFrames::new(&track, &rest));
            check_times(at, keys.times().iter().copied())?;
            duration = keys.times().last().map_or(duration, |end| end.max(duration));
            match track.kind() {
                Some(kind) => channels.push(Channel { node, kind, keys }),
                None => weight_channels.push(WeightChannel { node, keys }),
            }
        }
        let (name, extras) = (clip.name.into(), clip.extras.into());
        Ok(Self { name, extras, duration, channels, weight_channels })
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
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// One for each track that morphs a node's mesh.
    pub fn weight_channels(&self) -> &[WeightChannel] {
        &self.weight_channels
    }
}

/// A decoded track that moves a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    node: usize,
    kind: TrackKind,
    keys: KeyFrames,
}

impl Channel {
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
#[derive(Clone, Debug, PartialEq)]
pub struct WeightChannel {
    node: usize,
    keys: KeyFrames,
}

impl WeightChannel {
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
