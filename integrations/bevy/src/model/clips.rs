//! Clips as Bevy's curves.

use bevy::animation::animation_curves::{AnimationCompatibleCurve, WeightsCurve};
use bevy::animation::gltf_curves::{
    CubicKeyframeCurve, CubicRotationCurve, SteppedKeyframeCurve, WideLinearKeyframeCurve,
    WideSteppedKeyframeCurve,
};
use bevy::animation::{VariableCurve, animated_field};
use bevy::asset::LoadContext;
use bevy::math::StableInterpolate;
use bevy::math::curve::{ConstantCurve, Interval, UnevenSampleAutoCurve};
use bevy::prelude::*;
use bevy::reflect::Reflectable;
use lysa_assets_format::model::{self, Clip, Curve, Keys, Track};

use super::cubic_weights::CubicWeights;
use super::error::ModelError;
use super::named::Named;
use super::tree::Tree;

pub fn add(
    clips: &[Clip<'_>],
    tree: &Tree<'_>,
    context: &mut LoadContext<'_>,
) -> Result<Named<AnimationClip>, ModelError> {
    let mut added = Named::default();
    for (index, source) in clips.iter().enumerate() {
        let mut clip = AnimationClip::default();
        for track in &source.tracks {
            let times = times_of(&track).ok_or_else(|| ModelError::KeyTimes(source.name.into()))?;
            let node = &tree.nodes[track.node];
            if let Some((target, curve)) = node.target.zip(curve_of(&track, times, &node.source)) {
                clip.add_variable_curve_to_target(target, curve);
            }
        }
        let label = GltfAssetLabel::Animation(index).to_string();
        added.push(source.name, context.add_labeled_asset(label, clip));
    }
    Ok(added)
}

/// Two keys at one time are a jump. Bevy would drop the second, so it comes an instant later.
fn times_of(track: &Track<'_>) -> Option<Vec<f32>> {
    let mut times: Vec<f32> = track.times.iter().collect();
    if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return None;
    }
    for key in 1..times.len() {
        times[key] = times[key].max(times[key - 1].next_up());
    }
    Some(times)
}

fn curve_of(track: &Track<'_>, times: Vec<f32>, node: &model::Node<'_>) -> Option<VariableCurve> {
    let mut numbers = Vec::with_capacity(times.len() * track.width());
    track.values(node).for_each(|number| numbers.push(number));
    if times.len() == 1 && track.curve == Curve::Cubic {
        numbers = numbers.chunks(track.width().max(1)).nth(1)?.to_vec();
    }
    let vectors = numbers.as_chunks().0.iter().map(|&xyz| Vec3::from_array(xyz));
    let fours = numbers.as_chunks().0.iter().map(|&xyzw| Vec4::from_array(xyzw));
    match track.keys {
        Keys::Translation(_) => {
            let property = animated_field!(Transform::translation);
            moving(property, track.curve, times, vectors, CubicKeyframeCurve::new)
        }
        Keys::Scale(_) => {
            let property = animated_field!(Transform::scale);
            moving(property, track.curve, times, vectors, CubicKeyframeCurve::new)
        }
        Keys::Rotation(_) => {
            let (property, turns) =
                (animated_field!(Transform::rotation), fours.map(Quat::from_vec4));
            moving(property, track.curve, times, turns, |times, turns| {
                CubicRotationCurve::new(times, turns.map(Vec4::from))
            })
        }
        Keys::Weights(_) => morphing(track.curve, times, numbers),
    }
}

fn moving<P, T, Values, Cubic, E>(
    property: P,
    curve: Curve,
    times: Vec<f32>,
    mut values: Values,
    cubic: impl FnOnce(Vec<f32>, Values) -> Result<Cubic, E>,
) -> Option<VariableCurve>
where
    P: AnimatableProperty<Property = T> + Clone,
    T: Animatable + StableInterpolate + FromReflect + Reflectable + std::fmt::Debug,
    Values: Iterator<Item = T>,
    Cubic: AnimationCompatibleCurve<T>,
{
    Some(match curve {
        _ if times.len() == 1 => {
            of(property, ConstantCurve::new(Interval::EVERYWHERE, values.next()?))
        }
        Curve::Linear => {
            of(property, UnevenSampleAutoCurve::new(times.into_iter().zip(values)).ok()?)
        }
        Curve::Step => of(property, SteppedKeyframeCurve::new(times.into_iter().zip(values)).ok()?),
        Curve::Cubic => of(property, cubic(times, values).ok()?),
    })
}

fn of<P: AnimatableProperty + Clone>(
    property: P,
    curve: impl AnimationCompatibleCurve<P::Property>,
) -> VariableCurve {
    VariableCurve::new(AnimatableCurve::new(property, curve))
}

fn morphing(curve: Curve, times: Vec<f32>, weights: Vec<f32>) -> Option<VariableCurve> {
    Some(match curve {
        _ if weights.is_empty() => return None,
        _ if times.len() == 1 => {
            VariableCurve::new(WeightsCurve(ConstantCurve::new(Interval::EVERYWHERE, weights)))
        }
        Curve::Linear => {
            VariableCurve::new(WeightsCurve(WideLinearKeyframeCurve::new(times, weights).ok()?))
        }
        Curve::Step => {
            VariableCurve::new(WeightsCurve(WideSteppedKeyframeCurve::new(times, weights).ok()?))
        }
        Curve::Cubic => VariableCurve::new(WeightsCurve(CubicWeights::new(times, weights)?)),
    })
}
