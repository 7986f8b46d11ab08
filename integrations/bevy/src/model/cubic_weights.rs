use bevy::math::curve::Interval;
use bevy::math::curve::cores::{ChunkedUnevenCore, InterpolationDatum};
use bevy::math::curve::iterable::IterableCurve;
use bevy::reflect::Reflect;

/// Morph weights on Hermite curves. Bevy's `WideCubicKeyframeCurve` panics on a key and past the ends.
#[derive(Clone, Debug, Reflect)]
pub struct CubicWeights(ChunkedUnevenCore<f32>);

impl CubicWeights {
    /// Each key has the in-tangents of all targets, then their values, then their out-tangents.
    pub fn new(times: Vec<f32>, keys: Vec<f32>) -> Option<Self> {
        ChunkedUnevenCore::new_width_inferred(times, keys).ok().map(Self)
    }
}

impl IterableCurve<f32> for CubicWeights {
    fn domain(&self) -> Interval {
        self.0.domain()
    }

    fn sample_iter_unchecked(&self, time: f32) -> impl Iterator<Item = f32> {
        let ((start, from), (end, to), t) = match self.0.sample_interp_timed(time) {
            InterpolationDatum::Between(from, to, share) => (from, to, share),
            InterpolationDatum::Exact(key)
            | InterpolationDatum::LeftTail(key)
            | InterpolationDatum::RightTail(key) => (key, key, 0.0),
        };
        let targets = from.len() / 3;
        (0..targets).map(move |target| {
            let (leaving, arriving) = (from[2 * targets + target], to[target]);
            let (from, to) = (from[targets + target], to[targets + target]);
            let bend = (end - start) * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
            from + (to - from) * t * t * (3.0 - 2.0 * t) + bend
        })
    }
}
