//! Gives every vertex a unit normal and a unit tangent, which glTF leaves to the viewer.

mod normals;
mod tangents;
mod turns;
mod vertices;

use glam::Vec4;
use lysa_gltf_import::{Material, Primitive, Scene, TextureContent};
use rayon::prelude::*;

pub(crate) use turns::{arc, slerp};
pub(crate) use vertices::{precise, precise_matrix};

/// Vertex colours that are all white change nothing.
pub(crate) fn drop_white_colors(scene: &mut Scene) {
    for primitive in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        if primitive.colors.iter().all(|&color| looks_alike(color, [1.0; 4])) {
            primitive.colors = Vec::new();
        }
    }
}

/// Whether two colours differ by less than exporters' rounding to 8 bits.
pub(crate) fn looks_alike(a: [f32; 4], b: [f32; 4]) -> bool {
    Vec4::from(a).abs_diff_eq(b.into(), 0.5 / 255.0)
}

/// A copy of only the triangles, positions, normals and tangents.
pub(crate) fn bare(source: &Primitive) -> Primitive {
    let mut copy = Primitive::default();
    copy.indices.clone_from(&source.indices);
    copy.positions.clone_from(&source.positions);
    copy.normals.clone_from(&source.normals);
    copy.tangents.clone_from(&source.tangents);
    copy
}

/// Which primitives get the tangents that they lack.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tangents {
    Everywhere,
    WhereRead,
}

/// Completes every primitive of `scene`.
pub(crate) fn complete_all(Scene { meshes, materials, .. }: &mut Scene, wanted: Tangents) {
    meshes.par_iter_mut().flat_map(|mesh| &mut mesh.primitives).for_each(|primitive| {
        let is_read = primitive.material.is_some_and(|index| reads_tangents(&materials[index]));
        complete_normals(primitive);
        if wanted == Tangents::Everywhere || is_read || !primitive.tangents.is_empty() {
            tangents::complete(primitive, tangent_uv_set(primitive, materials));
        } else {
            primitive.targets.iter_mut().for_each(|target| target.tangents.clear());
        }
    });
}

fn reads_tangents(material: &Material) -> bool {
    let mut maps = material.extensions.iter().flat_map(|extension| &extension.textures);
    material.normal_texture.is_some()
        || material.extension("KHR_materials_anisotropy").is_some()
        || maps.any(|map| map.content == TextureContent::Normal)
}

/// Missing tangents follow `uv_set`. A vertex whose corners need different vectors is copied.
pub(crate) fn complete(primitive: &mut Primitive, uv_set: Option<usize>) {
    complete_normals(primitive);
    tangents::complete(primitive, uv_set);
}

fn complete_normals(primitive: &mut Primitive) {
    if primitive.normals.is_empty() {
        // glTF says to ignore tangents that come without normals.
        primitive.tangents.clear();
        primitive.targets.iter_mut().for_each(|target| target.tangents.clear());
    }
    normals::complete(primitive);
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
