//! Values between keys, as glTF defines them.

use core::array;

use super::key_block::{KeyBlock, PlacedTrack};
use crate::TrackKind;
use crate::model::Curve;

/// A track's keys, each of `width` numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyFrames<'a> {
    pub curve: Curve,
    pub width: usize,
    pub times: &'a [f32],
    /// A cubic key has an in-tangent, a value and an out-tangent.
    values: &'a [f32],
}

/// Where a moment lies among the keys.
#[derive(Clone, Copy)]
pub enum Span {
    At(usize),
    After { key: usize, share: f32, seconds: f32 },
}

impl<'a> KeyFrames<'a> {
    #[inline]
    pub fn new(block: &'a KeyBlock, track: &PlacedTrack) -> Self {
        let (curve, times, values) = (track.curve, block.times(track), block.values(track));
        let width = match track.kind {
            Some(TrackKind::Rotation) => 4,
            Some(_) => 3,
            None => values.len() / (times.len() * if curve == Curve::Cubic { 3 } else { 1 }),
        };
        Self { curve, width, times, values }
    }

    /// The first and last keys hold outside their range.
    pub fn span(&self, time: f32) -> Span {
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.curve == Curve::Step {
            return Span::At(key);
        }
        let seconds = self.times[next] - self.times[key];
        Span::After { key, share: (time - self.times[key]) / seconds, seconds }
    }

    /// The first key at or after `time`, which is what Lysa shows.
    pub fn next_key(&self, time: f32) -> Span {
        Span::At(self.times.partition_point(|&key_time| key_time < time).min(self.times.len() - 1))
    }

    /// One number of the value. A linear curve runs straight, which does not suit rotations.
    pub fn number(&self, span: Span, index: usize) -> f32 {
        let stored = |value: usize| self.values[value * self.width + index];
        match (self.curve, span) {
            (Curve::Cubic, Span::At(key)) => stored(3 * key + 1),
            (Curve::Cubic, Span::After { key, share: t, seconds }) => {
                let [from, leaving, arriving, to] = array::from_fn(|i| stored(3 * key + 1 + i));
                let bend = seconds * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                lerp(from, to, t * t * (3.0 - 2.0 * t)) + bend
            }
            (_, Span::At(key)) => stored(key),
            (_, Span::After { key, share, .. }) => lerp(stored(key), stored(key + 1), share),
        }
    }

    pub fn vector(&self, span: Span) -> [f32; 4] {
        array::from_fn(|index| if index < self.width { self.number(span, index) } else { 0.0 })
    }
}

pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from * (1.0 - share) + to * share
}

/// Along the shorter arc, at an even speed.
pub fn slerp(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    /// Closer than this, the sine is too small to divide by and a straight line is as good.
    const NEARLY_EQUAL: f32 = 0.9999;
    let cosine: f32 = (0..4).map(|i| from[i] * to[i]).sum();
    let mut weights = [1.0 - share, share];
    if cosine.abs() < NEARLY_EQUAL {
        let angle = libm::acosf(cosine.abs());
        weights = weights.map(|weight| libm::sinf(weight * angle) / libm::sinf(angle));
    }
    array::from_fn(|i| from[i] * weights[0] + to[i] * weights[1].copysign(cosine))
}
