//! Animations.

use lysa_assets_format::model::{Clip, Curve, Keys, Node};
use serde_json::{Value, json};

use super::buffer::{Buffer, Usage};
use super::json::Object;

/// `None` for a clip that moves nothing, which glTF cannot hold. `nodes` name only the meshes that
/// the glTF has.
pub(super) fn clip(of: &Clip<'_>, nodes: &[Node<'_>], buffer: &mut Buffer) -> Option<Value> {
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for track in of.tracks.iter() {
        let node = &nodes[track.node];
        let values: Vec<f32> = track.values(node).collect();
        let (path, output) = match track.keys {
            _ if values.is_empty() => continue,
            Keys::Translation(_) => ("translation", write::<3>(&values, buffer)),
            Keys::Rotation(_) => ("rotation", write::<4>(&values, buffer)),
            Keys::Scale(_) => ("scale", write::<3>(&values, buffer)),
            Keys::Weights(_) if node.mesh.is_none() => continue,
            Keys::Weights(_) => ("weights", write::<1>(&values, buffer)),
        };
        let interpolation = match track.curve {
            Curve::Linear => "LINEAR",
            Curve::Step => "STEP",
            Curve::Cubic => "CUBICSPLINE",
        };
        let input = buffer.accessor(Usage::Times, rising(track.times.iter()).map(|time| [time]));
        let target = json!({ "node": track.node, "path": path });
        channels.push(json!({ "sampler": samplers.len(), "target": target }));
        samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }
    let clip = (!channels.is_empty()).then(|| Object::labelled(of.name, of.extras))?;
    Some(clip.with("channels", channels).with("samplers", samplers).into())
}

fn write<const N: usize>(values: &[f32], buffer: &mut Buffer) -> usize {
    buffer.accessor(Usage::Other, values.as_chunks::<N>().0.iter().copied())
}

/// Two keys at one time make a jump. glTF forbids that, so the later moves by the least it can.
fn rising(times: impl Iterator<Item = f32>) -> impl Iterator<Item = f32> {
    times.scan(f32::NEG_INFINITY, |last, time| {
        *last = time.max(last.next_up());
        Some(*last)
    })
}
