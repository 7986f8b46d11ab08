//! Gives every vertex a unit normal and a unit tangent, which glTF leaves to the viewer.

mod normals;
mod tangents;
mod vertices;

use lysa_gltf_import::{Material, Primitive, Scene};
use rayon::prelude::*;

pub(crate) use vertices::{precise, precise_matrix};

/// Completes every primitive of `scene`.
pub(crate) fn complete_all(Scene { meshes, materials, .. }: &mut Scene) {
    meshes.par_iter_mut().flat_map(|mesh| &mut mesh.primitives).for_each(|primitive| {
        let uv_set = tangent_uv_set(primitive, materials);
        complete(primitive, uv_set);
    });
}

/// Missing tangents follow `uv_set`. A vertex whose corners need different vectors is copied.
pub(crate) fn complete(primitive: &mut Primitive, uv_set: Option<usize>) {
    if primitive.normals.is_empty() {
        // glTF says to ignore tangents that come without normals.
        primitive.tangents.clear();
        primitive.targets.iter_mut().for_each(|target| target.tangents.clear());
    }
    normals::complete(primitive);
    tangents::complete(primitive, uv_set);
}

/// The UV set that missing tangents follow: that of the normal map, which is what reads them.
pub(crate) fn tangent_uv_set(primitive: &Primitive, materials: &[Material]) -> Option<usize> {
    let material = primitive.material.map(|material| &materials[material]);
    let maps = material.into_iter().flat_map(|m| [m.normal_texture, m.base_color_texture]);
    first_uv_set(primitive, maps.flatten().map(|texture| texture.uv_set))
}

/// The first of the `wanted` UV sets that `primitive` has, else the first that it has at all.
pub(crate) fn first_uv_set(
    primitive: &Primitive,
    wanted: impl IntoIterator<Item = usize>,
) -> Option<usize> {
    let sets = &primitive.uv_sets;
    let mut candidates = wanted.into_iter().chain(0..sets.len());
    candidates.find(|&set| sets.get(set).is_some_and(|uvs| !uvs.is_empty()))
}
