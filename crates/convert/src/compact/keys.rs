//! Rounds a channel's keys, and drops those that the others make up for.
//!
//! The first and last keys stay as they are, so a clip keeps its length, a loop closes and one clip
//! still leads into the next.

use std::ops::Range;

use glam::{DVec4, Vec4};
use lysa_gltf_import::{Channel, Interpolation, Property, Transform};

use super::grid::Grid;
use super::reach::tangent_reach;
use crate::geometry::slerp;

/// The cosine of half the widest turn that may replace several, 20 degrees. Over it, a player that
/// blends quaternions along a line would stray from one that follows the arc.
const WIDEST_TURN: f64 = 0.985;
/// The part of a rotation's tolerance that is used at the keys. Between them, two arcs can be a
/// little farther apart.
const ARC_MARGIN: f64 = 0.9;

/// `tolerance` is as [`Budget::tolerance`](super::motion::Budget::tolerance) gives it.
pub(super) fn compact(channel: &mut Channel, rest: &Transform, tolerance: f64) {
    let is_delicate = channel.property == Property::Rotation && has_delicate_turn(channel);
    let tolerance = if is_delicate { 0.0 } else { tolerance };
    let source = channel.values.clone();
    round(channel, rest, tolerance);

    let keys = Keys { channel, source: &source, tolerance };
    let (last, mut kept) = (channel.times.len() - 1, vec![0]);
    while let Some(&from) = kept.last().filter(|&&from| from < last) {
        kept.push(farthest(from, last, |to| keys.can_skip(from, to)));
    }
    let values = kept.iter().flat_map(|&key| &channel.values[keys.numbers(key)]).copied().collect();
    channel.times = kept.iter().map(|&key| channel.times[key]).collect();
    channel.values = values;
}

/// Whether the least change could send a rotation the other way round, or its keys stand for more
/// than rotations.
fn has_delicate_turn(channel: &Channel) -> bool {
    let is_cubic = channel.interpolation == Interpolation::CubicSpline;
    let elements = channel.values.as_chunks::<4>().0.iter().map(|&key| Vec4::from(key));
    let turns = elements.skip(is_cubic.into()).step_by(if is_cubic { 3 } else { 1 });
    let mut cosines = turns.clone().zip(turns.clone().skip(1)).map(|(from, to)| from.dot(to));
    turns.clone().any(|turn| (turn.length() - 1.0).abs() > 0.01)
        || cosines.any(|cosine| if is_cubic { cosine < 0.1 } else { cosine.abs() < 0.1 })
}

fn round(channel: &mut Channel, rest: &Transform, tolerance: f64) {
    let is_cubic = channel.interpolation == Interpolation::CubicSpline;
    // Half is left for dropping keys or, in a spline, for the tangents.
    let error = match channel.property {
        Property::Translation => tolerance / 2.0 / 3.0_f64.sqrt(),
        // An error in each of four numbers can turn a quaternion by four times as much.
        Property::Rotation => (tolerance / 2.0 / 4.0).min(1.0 / 1024.0),
        _ => tolerance / 2.0,
    };
    // A spline of quaternions is shorter than 1 between its keys, which magnifies errors.
    let error =
        if is_cubic && channel.property == Property::Rotation { error / 2.0 } else { error };
    let (values, tangents) =
        (Grid::within(error), Grid::within(error / tangent_reach(&channel.times)));

    let len = channel.values.len() / channel.times.len();
    let value = if is_cubic { len / 3..2 * len / 3 } else { 0..len };
    let rest: &[f32] = match (rest, channel.property) {
        (Transform::Trs(parts), Property::Translation) => &parts.translation,
        (Transform::Trs(parts), Property::Rotation) => &parts.rotation,
        (Transform::Trs(parts), Property::Scale) => &parts.scale,
        _ => &[],
    };
    let Some((first, others)) = channel.values.split_at_mut_checked(len) else { return };
    let Some(inner_len) = others.len().checked_sub(len).filter(|_| len > 0) else { return };
    let (inner, last) = others.split_at_mut(inner_len);
    for key in inner.chunks_mut(len) {
        for (at, number) in key.iter_mut().enumerate() {
            if !value.contains(&at) {
                *number = tangents.round(*number);
            } else if ![first.get(at), last.get(at), rest.get(at - value.start)]
                .contains(&Some(number))
            {
                // Only a number that no exact key shares, so that what held still does not creep.
                *number = values.round(*number);
            }
        }
    }
}

/// A late key up to `last` that `fits`, or else the one after `from`. Doubling and then halving the
/// step keeps a long hold from taking quadratic time.
fn farthest(from: usize, last: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut to, mut step) = (from + 1, 1);
    while to + step <= last && fits(to + step) {
        (to, step) = (to + step, 2 * step);
    }
    while step > 1 {
        step /= 2;
        if to + step <= last && fits(to + step) {
            to += step;
        }
    }
    to
}

/// A rounded channel, beside the values that it had.
struct Keys<'a> {
    channel: &'a Channel,
    source: &'a [f32],
    tolerance: f64,
}

impl Keys<'_> {
    fn numbers(&self, key: usize) -> Range<usize> {
        let len = self.source.len() / self.channel.times.len();
        key * len..(key + 1) * len
    }

    fn rounded(&self, key: usize) -> &[f32] {
        &self.channel.values[self.numbers(key)]
    }

    /// Whether the keys between these two can go.
    fn can_skip(&self, from: usize, to: usize) -> bool {
        let holds_until =
            |end: usize| (from..end).all(|key| self.rounded(key) == self.rounded(from));
        match self.channel.interpolation {
            Interpolation::Step => holds_until(to),
            Interpolation::CubicSpline => {
                let key = self.rounded(from);
                let mut tangents = key[..key.len() / 3].iter().chain(&key[2 * key.len() / 3..]);
                tangents.all(|&number| number == 0.0) && holds_until(to + 1)
            }
            Interpolation::Linear => {
                holds_until(to + 1)
                    || self.tolerance > 0.0
                        && (from + 1..to)
                            .all(|key| self.error_without(key, from, to) <= self.tolerance)
            }
        }
    }

    /// How far the line from one key to another passes from the source of a key between them.
    fn error_without(&self, key: usize, from: usize, to: usize) -> f64 {
        let time = |key: usize| f64::from(self.channel.times[key]);
        if time(from) == time(to) {
            return f64::INFINITY;
        }
        let share = (time(key) - time(from)) / (time(to) - time(from));
        let (from, to, wanted) =
            (self.rounded(from), self.rounded(to), &self.source[self.numbers(key)]);
        if self.channel.property == Property::Rotation {
            let [from, to, wanted] = [from, to, wanted].map(unit_quaternion);
            if from.dot(to).abs() < WIDEST_TURN {
                return f64::INFINITY;
            }
            let apart = |got: DVec4| wanted.distance(got).min(wanted.distance(-got));
            return 2.0 * apart(slerp(from, to, share).normalize()) / ARC_MARGIN;
        }
        let errors = from.iter().zip(to).zip(wanted).map(|((&from, &to), &wanted)| {
            f64::from(from) * (1.0 - share) + f64::from(to) * share - f64::from(wanted)
        });
        match self.channel.property {
            Property::Translation => errors.map(|error| error * error).sum::<f64>().sqrt(),
            _ => errors.map(f64::abs).fold(0.0, f64::max),
        }
    }
}

fn unit_quaternion(numbers: &[f32]) -> DVec4 {
    Vec4::from_slice(numbers).as_dvec4().normalize()
}
