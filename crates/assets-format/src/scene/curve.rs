//! Values between keys, as glTF defines them.

use alloc::vec::Vec;
use core::array;

use crate::Matrix;
use crate::model::{Curve, Keys, Node, Track};

/// A track's keys, each of `width` numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyFrames {
    pub curve: Curve,
    pub width: usize,
    count: usize,
    /// The times, then the values. A cubic key has an in-tangent, a value and an out-tangent.
    numbers: Vec<f32>,
}

/// Where a moment lies among the keys.
#[derive(Clone, Copy)]
pub enum Span {
    At(usize),
    After { key: usize, share: f32, seconds: f32 },
}

impl KeyFrames {
    pub fn new(track: &Track<'_>, rest: impl Fn(usize) -> Matrix) -> Self {
        let count = track.times.len();
        let mut numbers = Vec::with_capacity(count + track.number_count() as usize);
        track.times.append_to(&mut numbers);
        match track.keys {
            _ if track.relative => {
                let node = Node { transform: rest(track.node), ..Node::default() };
                track.values(&node).for_each(|value| numbers.push(value));
            }
            Keys::Translation(keys) | Keys::Scale(keys) => keys.append_to(&mut numbers),
            Keys::Rotation(keys) => keys.append_to(&mut numbers),
            Keys::Weights(keys) => keys.append_to(&mut numbers),
        }
        Self { curve: track.curve, width: track.width(), count, numbers }
    }

    pub fn times(&self) -> &[f32] {
        &self.numbers[..self.count]
    }

    /// The first and last keys hold outside their range.
    pub fn span(&self, time: f32) -> Span {
        let next = self.times().partition_point(|&key_time| key_time <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times().len() || self.curve == Curve::Step {
            return Span::At(key);
        }
        let seconds = self.times()[next] - self.times()[key];
        Span::After { key, share: (time - self.times()[key]) / seconds, seconds }
    }

    /// The first key at or after `time`, which is what Lysa shows.
    pub fn next_key(&self, time: f32) -> Span {
        Span::At(
            self.times().partition_point(|&key_time| key_time < time).min(self.times().len() - 1),
        )
    }

    /// One number of the value. A linear curve runs straight, which does not suit rotations.
    pub fn number(&self, span: Span, index: usize) -> f32 {
        let stored = |value: usize| self.numbers[self.count + value * self.width + index];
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
