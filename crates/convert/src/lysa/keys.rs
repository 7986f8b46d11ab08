//! Keys for a player that does not blend but takes the key at or after the time, which also look
//! right to one that blends along straight lines.

use glam::{DVec4, Vec4};
use lysa_assets_format::TrackKind;

use super::curve::Curve;

/// In seconds.
pub(super) const LONGEST_GAP: f64 = 1.0 / 20.0;

/// How far [`Curve::straying`] may be left to go, and the most pieces spent on that in one gap.
const TOLERANCE: f64 = 1e-3;
const MOST_PIECES_FOR_SHAPE: f64 = 16.0;

/// What becomes of the time between a curve's own keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gaps {
    Subdivided,
    Kept,
}

/// Keys whose times rise from 0.
pub(super) struct Keys {
    pub times: Vec<f32>,
    pub values: Vec<[f32; 4]>,
}

impl Keys {
    pub fn starting_at(value: [f32; 4]) -> Self {
        Self { times: vec![0.0], values: vec![value] }
    }

    /// The curve's own keys, and those that must go between them.
    pub fn of(curve: &Curve<'_>, gaps: Gaps) -> Self {
        let mut keys = Self::starting_at(rounded(curve.at(0.0)));
        for (key, &time) in curve.times().iter().enumerate().filter(|&(_, &time)| time > 0.0) {
            if let Some(gap) = key.checked_sub(1) {
                keys.fill(curve, gap, gaps);
            }
            // Two keys at one time make a jump, and Lysa needs the times to differ.
            let time = time.max(keys.end().next_up());
            if time.is_finite() {
                keys.push(time, curve.value(key));
            }
        }
        if curve.kind == TrackKind::Rotation {
            keys.keep_to_one_side();
        }
        keys
    }

    pub fn end(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    pub fn hold_until(&mut self, end: f32) {
        if self.end() < end {
            self.times.push(end);
            self.values.extend_from_within(self.values.len() - 1..);
        }
    }

    fn fill(&mut self, curve: &Curve<'_>, gap: usize, gaps: Gaps) {
        let (start, end) = (f64::from(curve.times()[gap]), curve.times()[gap + 1]);
        let mut insert = |time: f32| {
            if self.end() < time && time < end {
                self.push(time, curve.in_gap(gap, time));
            }
        };
        if curve.is_stepped() && curve.moves_in(gap) {
            insert(end.next_down());
        }
        let pieces = if gaps == Gaps::Subdivided { pieces(curve, gap) } else { 1 };
        for piece in 1..pieces {
            insert((start + curve.gap_length(gap) * piece as f64 / pieces as f64) as f32);
        }
    }

    fn push(&mut self, time: f32, value: DVec4) {
        self.times.push(time);
        self.values.push(rounded(value));
    }

    /// A quaternion and its negative are one rotation, but a blend between them passes through zero.
    fn keep_to_one_side(&mut self) {
        let mut previous = DVec4::ZERO;
        for value in &mut self.values {
            let this = Vec4::from(*value).as_dvec4();
            previous = if this.dot(previous) < 0.0 { -this } else { this };
            *value = rounded(previous);
        }
    }
}

/// How many keys subdividing adds to a curve.
pub(super) fn added(curve: &Curve<'_>) -> u64 {
    (0..curve.times().len() - 1).map(|gap| pieces(curve, gap) - 1).fold(0, u64::saturating_add)
}

fn pieces(curve: &Curve<'_>, gap: usize) -> u64 {
    if curve.is_stepped() || !curve.moves_in(gap) {
        return 1;
    }
    // The allowance keeps rounding from splitting keys that are meant to be 1/20 s apart.
    let for_time = curve.gap_length(gap) / LONGEST_GAP - 1e-5;
    let for_shape = (curve.straying(gap) / TOLERANCE).sqrt().min(MOST_PIECES_FOR_SHAPE);
    for_time.max(for_shape).max(1.0).ceil() as u64
}

fn rounded(value: DVec4) -> [f32; 4] {
    value.as_vec4().into()
}
