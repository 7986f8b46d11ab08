//! The steps, in order.

use lysa_gltf_import::Scene;
use rayon::prelude::*;

use super::motion::Budget;
use super::reach::Reach;
use super::vertices::UvStretch;
use super::{keys, order, seams, vertices};
use crate::bounds::Bounds;
use crate::report::Rounding;

/// The scene's normals must be complete, and its instances expanded.
pub(crate) fn compact(scene: &mut Scene, bounds: &Bounds) -> Rounding {
    let reach = Reach::of(scene);
    let errors: Vec<_> =
        reach.meshes.iter().map(|mesh| mesh.tolerance(bounds.position.into())).collect();
    let points = seams::find(scene, &errors);
    let budget = Budget::new(scene, &reach, bounds.motion.into());
    let Scene { meshes, materials, nodes, clips, .. } = scene;

    let uv_stretches: Vec<_> = materials.iter_mut().map(UvStretch::of).collect();
    let moved =
        meshes.par_iter_mut().zip(points).zip(&reach.meshes).map(|((mesh, points), &reach)| {
            let moved = vertices::round(mesh, reach, &points, &uv_stretches, bounds);
            mesh.primitives.par_iter_mut().for_each(|primitive| {
                order::optimize(primitive, primitive.material.map(|index| &materials[index]));
            });
            moved
        });
    let position = moved.reduce(|| 0.0, f64::max) as f32;

    clips.par_iter_mut().flat_map(|clip| &mut clip.channels).for_each(|channel| {
        let node = &nodes[channel.node];
        keys::compact(channel, &node.transform, budget.tolerance(channel, node));
    });
    Rounding { position, motion: if clips.is_empty() { 0.0 } else { bounds.motion.get() } }
}
