//! Animation, with its own keys.

use super::list::List;
use super::node::Node;
use super::stream::Stream;
use super::wire::{wired, wired_enum};
use crate::TrackKind;
use crate::keys::{KeyRule, Rest};

wired! {
    /// An animation clip.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Clip<'a> {
        /// The name, of any length. It need not be unique.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// They need not start or end together.
        pub tracks: List<'a, Track<'a>>,
    }

    /// One animated property of one node.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Track<'a> {
        /// The node that it changes.
        pub node: usize,
        /// How to get from key to key.
        pub curve: Curve,
        /// Whether the keys follow the default [`KeyRule`], as in Lysa's view, and are not the
        /// local values themselves. [`Track::values`] undoes that.
        pub relative: bool,
        /// In seconds: at least one, and never falling.
        pub times: Stream<'a, f32>,
        /// One for each time, or three on a cubic curve: in-tangent, value and out-tangent.
        pub keys: Keys<'a>,
    }
}

wired_enum! {
    /// How a [`Track`] gets from key to key.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Curve {
        /// Along a line, or for rotations along the shorter arc.
        Linear = 0,
        /// It holds each value until the next key.
        Step = 1,
        /// Along a Hermite curve, with tangents in units a second.
        Cubic = 2,
    }
}

wired_enum! {
    /// What a [`Track`] changes, and its keys.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Keys<'a> {
        /// The node's position.
        Translation(translations: Stream<'a, [f32; 3]>) = 1,
        /// The node's rotation, as quaternions: x, y, z, w.
        Rotation(rotations: Stream<'a, [f32; 4]>) = 2,
        /// The node's scale.
        Scale(scales: Stream<'a, [f32; 3]>) = 3,
        /// The node's morph weights. Each key has one for each target.
        Weights(weights: Stream<'a, f32>) = 4,
    }
}

impl Clip<'_> {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.iter().next_back()).fold(0.0, f32::max)
    }
}

impl<'a> Track<'a> {
    /// The part of the node's transform that it changes, or `None` for morph weights.
    pub fn kind(&self) -> Option<TrackKind> {
        match self.keys {
            Keys::Translation(_) => Some(TrackKind::Translation),
            Keys::Rotation(_) => Some(TrackKind::Rotation),
            Keys::Scale(_) => Some(TrackKind::Scale),
            Keys::Weights(_) => None,
        }
    }

    /// The numbers in one value: 3, 4, or the number of morph targets.
    pub fn width(&self) -> usize {
        match self.keys {
            Keys::Translation(_) | Keys::Scale(_) => 3,
            Keys::Rotation(_) => 4,
            Keys::Weights(weights) => weights.len().checked_div(self.value_count()).unwrap_or(0),
        }
    }

    /// The local values back to back, as glTF has them. `node` is the one that the track changes.
    pub fn values(&self, node: &Node<'_>) -> impl Iterator<Item = f32> + use<'a> {
        let (mut triples, mut quadruples, mut weights) = Default::default();
        match self.keys {
            Keys::Translation(keys) | Keys::Scale(keys) => triples = keys,
            Keys::Rotation(keys) => quadruples = keys,
            Keys::Weights(keys) => weights = keys,
        }
        let rest = self.kind().filter(|_| self.relative).map(|k| (k, Rest::of(&node.transform)));
        let width = self.width();
        (triples.iter().map(|[x, y, z]| [x, y, z, 0.0]).chain(quadruples.iter()))
            .map(move |key| rest.map_or(key, |(k, rest)| KeyRule::default().decode(k, key, &rest)))
            .flat_map(move |value| value.into_iter().take(width))
            .chain(weights.iter())
    }

    /// The numbers in all its keys.
    pub(crate) fn number_count(&self) -> u64 {
        match self.keys {
            Keys::Translation(keys) | Keys::Scale(keys) => 3 * keys.len() as u64,
            Keys::Rotation(keys) => 4 * keys.len() as u64,
            Keys::Weights(keys) => keys.len() as u64,
        }
    }

    /// The values that its times call for, tangents included.
    pub(crate) fn value_count(&self) -> usize {
        self.times.len().saturating_mul(if self.curve == Curve::Cubic { 3 } else { 1 })
    }
}
