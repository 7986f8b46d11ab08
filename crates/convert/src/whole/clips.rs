//! Clips with their own keys and curves.

use lysa_assets_format::model::{Clip, Curve, Keys, Track};
use lysa_gltf_import::{Channel, Interpolation, Property, Scene};

use super::meshes::Meshes;

pub(super) fn all<'a>(scene: &'a Scene, meshes: &Meshes<'_>) -> Vec<Clip<'a>> {
    // The weights of a mesh that had only points or lines have gone with it.
    let has_effect = |channel: &&Channel| {
        channel.property != Property::Weights
            || meshes.drawn_by(&scene.nodes[channel.node]).is_some()
    };
    let clips = scene.clips.iter().map(|clip| Clip {
        name: &clip.name,
        extras: &clip.extras,
        tracks: clip.channels.iter().filter(has_effect).filter_map(track).collect(),
    });
    clips.filter(|clip| !clip.tracks.is_empty()).collect()
}

fn track(
    Channel { node, property, interpolation, times, values, .. }: &Channel,
) -> Option<Track<'_>> {
    let keys = match property {
        Property::Translation => Keys::Translation(values.as_chunks().0.into()),
        Property::Rotation => Keys::Rotation(values.as_chunks().0.into()),
        Property::Scale => Keys::Scale(values.as_chunks().0.into()),
        Property::Weights => Keys::Weights(values[..].into()),
        _ => return None,
    };
    let curve = match interpolation {
        Interpolation::Step => Curve::Step,
        Interpolation::Linear => Curve::Linear,
        Interpolation::CubicSpline => Curve::Cubic,
    };
    Some(Track { node: *node, curve, relative: false, times: times[..].into(), keys })
}
