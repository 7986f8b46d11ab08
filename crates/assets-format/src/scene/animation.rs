use alloc::string::String;
use alloc::vec::Vec;
use core::array;

use super::SceneNode;
use crate::keys::{KeyRule, Rest};
use crate::{Clip, ErrorKind, Interpolation, ParseError, TrackKind};

/// A clip whose keys have been decoded to local translations, rotations and scales.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    name: String,
    duration: f32,
    channels: Vec<Channel>,
}

impl Animation {
    pub(super) fn new(
        clip: &Clip<'_>,
        rule: KeyRule,
        nodes: &[SceneNode],
    ) -> Result<Self, ParseError> {
        let mut channels = Vec::with_capacity(clip.tracks().len());
        for track in clip.tracks() {
            let times: Vec<_> = track.times().iter().map(|time| time.get()).collect();
            if !Channel::in_order(&times) {
                let cause = "a track's times are not finite and in order";
                return Err(ParseError::new(ErrorKind::BadTrack, clip.offset, cause));
            }
            let (node, kind, interpolation) = (track.node(), track.kind(), track.interpolation());
            let rest = Rest::of(&nodes[node].transform);
            let values =
                track.keys().iter().map(|key| rule.decode(kind, key.xyzw(), &rest)).collect();
            channels.push(Channel { node, kind, interpolation, times, values });
        }
        Ok(Self { name: clip.name().into(), duration: clip.duration(), channels })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// One for each track.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }
}

/// A decoded track.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    node: usize,
    kind: TrackKind,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<[f32; 4]>,
}

impl Channel {
    pub(crate) fn in_order(times: &[f32]) -> bool {
        times.iter().all(|time| time.is_finite()) && times.is_sorted()
    }

    /// The index of the node that it moves.
    pub fn node(&self) -> usize {
        self.node
    }

    /// The property that it animates.
    pub fn kind(&self) -> TrackKind {
        self.kind
    }

    /// The local value at `time` seconds. The first and last keys hold outside their range.
    ///
    /// Rotations are blended along the shorter arc, at an even speed.
    pub fn sample(&self, time: f32) -> [f32; 4] {
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let from = self.values[next.saturating_sub(1)];
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return from;
        }
        let to = self.values[next];
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        let [of_from, of_to] = match self.kind {
            TrackKind::Rotation => slerp_weights(from, to, share),
            TrackKind::Translation | TrackKind::Scale => [1.0 - share, share],
        };
        array::from_fn(|i| from[i] * of_from + to[i] * of_to)
    }

    /// What Lysa's own player shows at `time`: the first key at or after it, never blended.
    pub fn sample_unblended(&self, time: f32) -> [f32; 4] {
        let next = self.times.partition_point(|&key_time| key_time < time);
        self.values[next.min(self.values.len() - 1)]
    }
}

fn slerp_weights(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 2] {
    /// Closer than this, the sine is too small to divide by and a straight line is as good.
    const NEARLY_EQUAL: f32 = 0.9999;
    let cosine: f32 = (0..4).map(|i| from[i] * to[i]).sum();
    let mut weights = [1.0 - share, share];
    if cosine.abs() < NEARLY_EQUAL {
        let angle = libm::acosf(cosine.abs());
        weights = weights.map(|weight| libm::sinf(weight * angle) / libm::sinf(angle));
    }
    [weights[0], weights[1].copysign(cosine)]
}
