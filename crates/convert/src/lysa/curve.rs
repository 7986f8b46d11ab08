//! A channel's value at any time, by glTF's rules.

use glam::DVec4;
use lysa_assets_format::TrackKind;
use lysa_gltf_import::{Channel, Interpolation, Property};

use crate::geometry::{arc, slerp};

/// A channel that moves a node. Gap `n` is the time from key `n` to the next.
pub(super) struct Curve<'a> {
    channel: &'a Channel,
    pub kind: TrackKind,
}

impl<'a> Curve<'a> {
    pub fn new(channel: &'a Channel) -> Option<Self> {
        let kind = match channel.property {
            Property::Translation => TrackKind::Translation,
            Property::Rotation => TrackKind::Rotation,
            Property::Scale => TrackKind::Scale,
            _ => return None,
        };
        Some(Self { channel, kind })
    }

    pub fn node(&self) -> usize {
        self.channel.node
    }

    pub fn times(&self) -> &[f32] {
        &self.channel.times
    }

    pub fn is_stepped(&self) -> bool {
        self.channel.interpolation == Interpolation::Step
    }

    pub fn values(&self) -> impl Iterator<Item = DVec4> {
        (0..self.times().len()).map(|key| self.value(key))
    }

    pub fn value(&self, key: usize) -> DVec4 {
        self.normalized(self.element(if self.is_cubic() { 3 * key + 1 } else { key }))
    }

    pub fn at(&self, time: f32) -> DVec4 {
        let next = self.times().partition_point(|&key_time| key_time <= time);
        match next.checked_sub(1) {
            Some(gap) if next < self.times().len() => self.in_gap(gap, time),
            last => self.value(last.unwrap_or(0)),
        }
    }

    pub fn in_gap(&self, gap: usize, time: f32) -> DVec4 {
        let share = (f64::from(time) - f64::from(self.times()[gap])) / self.gap_length(gap);
        let (from, to) = (self.value(gap), self.value(gap + 1));
        self.normalized(match self.channel.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.kind == TrackKind::Rotation => slerp(from, to, share),
            Interpolation::Linear => from + (to - from) * share,
            Interpolation::CubicSpline => {
                let [a, b, c, d] = self.polynomial(gap);
                ((a * share + b) * share + c) * share + d
            }
        })
    }

    pub fn gap_length(&self, gap: usize) -> f64 {
        f64::from(self.times()[gap + 1]) - f64::from(self.times()[gap])
    }

    pub fn moves_in(&self, gap: usize) -> bool {
        let has_tangents = self.is_cubic() && self.tangents(gap) != [DVec4::ZERO; 2];
        has_tangents || self.value(gap) != self.value(gap + 1)
    }

    /// How far a straight line between the gap's keys strays from the curve, at most. It is a share
    /// of the distance travelled or, for a rotation, of a unit quaternion.
    pub fn straying(&self, gap: usize) -> f64 {
        if self.is_cubic() {
            let [a, b, c, _] = self.polynomial(gap);
            let bend = (2.0 * b).length().max((6.0 * a + 2.0 * b).length());
            let travel = (a + b + c).length().max(c.length()).max((3.0 * a + 2.0 * b + c).length());
            // A short move is seen against the size of the value, not against itself.
            bend / 8.0 / travel.max(self.value(gap).length()).max(f64::MIN_POSITIVE)
        } else if self.kind == TrackKind::Rotation {
            let arc = arc(self.value(gap), self.value(gap + 1));
            arc * arc * arc / 60.0
        } else {
            0.0
        }
    }

    /// The coefficients of a cubic gap, from the cube of the share of the gap downward.
    fn polynomial(&self, gap: usize) -> [DVec4; 4] {
        let (from, to) = (self.element(3 * gap + 1), self.element(3 * gap + 4));
        let [out, into] = self.tangents(gap).map(|tangent| tangent * self.gap_length(gap));
        [2.0 * (from - to) + out + into, 3.0 * (to - from) - 2.0 * out - into, out, from]
    }

    fn tangents(&self, gap: usize) -> [DVec4; 2] {
        [self.element(3 * gap + 2), self.element(3 * gap + 3)]
    }

    fn is_cubic(&self) -> bool {
        self.channel.interpolation == Interpolation::CubicSpline
    }

    fn element(&self, index: usize) -> DVec4 {
        let width = if self.kind == TrackKind::Rotation { 4 } else { 3 };
        let numbers = &self.channel.values[index * width..][..width];
        DVec4::from_array(std::array::from_fn(|i| numbers.get(i).map_or(0.0, |&n| n.into())))
    }

    fn normalized(&self, value: DVec4) -> DVec4 {
        if self.kind == TrackKind::Rotation { value.normalize_or(DVec4::W) } else { value }
    }
}
