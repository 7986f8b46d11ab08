//! Joins equal vertices, and orders triangles for the vertex cache and vertices for fetching.
//!
//! Each step has a budget of work, and is left out for a mesh that would make it quadratic.

use lysa_gltf_import::{AlphaMode, Material, Primitive};
use meshoptimizer_rs::{
    Limits, Positions, VertexRemap, Workspace, generate_vertex_remap_custom,
    optimize_vertex_cache_strip, optimize_vertex_fetch_remap,
};

const STEPS_PER_CORNER: u64 = 1024;

pub(super) fn optimize(primitive: &mut Primitive, material: Option<&Material>) {
    let max_work = primitive.indices.len() as u64 * STEPS_PER_CORNER;
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work });

    let positions = Positions::from_packed(&primitive.positions);
    let equal = |a: u32, b: u32| are_equal(primitive, a as usize, b as usize);
    if let Ok(remap) = generate_vertex_remap_custom(None, positions, equal, workspace) {
        renumber(primitive, &remap);
    }
    let count = primitive.positions.len();
    // Of meshoptimizer's two orders, this one misses the cache a little more and compresses better.
    if !material.is_some_and(shows_order)
        && let Ok(indices) = optimize_vertex_cache_strip(&primitive.indices, count, workspace)
    {
        primitive.indices = indices;
    }
    if let Ok(remap) = optimize_vertex_fetch_remap(&primitive.indices, count, workspace) {
        renumber(primitive, &remap);
    }
}

/// Whether triangles are blended in the order of drawing, as glass is in many engines.
fn shows_order(material: &Material) -> bool {
    material.alpha_mode == AlphaMode::Blend
        || material.extension("KHR_materials_transmission").is_some()
}

/// Whether two vertices at one position are the same in all else.
fn are_equal(primitive: &Primitive, a: usize, b: usize) -> bool {
    let Primitive { normals, tangents, colors, uv_sets, influences, targets, .. } = primitive;
    normals.get(a) == normals.get(b)
        && tangents.get(a) == tangents.get(b)
        && colors.get(a) == colors.get(b)
        && uv_sets.iter().all(|uvs| uvs.get(a) == uvs.get(b))
        && (influences.iter())
            .all(|set| set.joints[a] == set.joints[b] && set.weights[a] == set.weights[b])
        && (targets.iter().flat_map(|t| [&t.positions, &t.normals, &t.tangents]))
            .all(|deltas| deltas.get(a) == deltas.get(b))
}

fn renumber(primitive: &mut Primitive, remap: &VertexRemap) {
    fn gather<T: Copy + Default>(attribute: &mut Vec<T>, remap: &VertexRemap) {
        let mut gathered = vec![T::default(); remap.vertex_count.min(attribute.len())];
        for (&value, &vertex) in attribute.iter().zip(&remap.remap) {
            // A vertex that no triangle uses is given a number past the end.
            if let Some(place) = gathered.get_mut(vertex as usize) {
                *place = value;
            }
        }
        *attribute = gathered;
    }
    primitive.indices.iter_mut().for_each(|index| *index = remap.remap[*index as usize]);
    gather(&mut primitive.positions, remap);
    gather(&mut primitive.normals, remap);
    gather(&mut primitive.tangents, remap);
    gather(&mut primitive.colors, remap);
    primitive.uv_sets.iter_mut().for_each(|uvs| gather(uvs, remap));
    for influences in &mut primitive.influences {
        gather(&mut influences.joints, remap);
        gather(&mut influences.weights, remap);
    }
    for target in &mut primitive.targets {
        gather(&mut target.positions, remap);
        gather(&mut target.normals, remap);
        gather(&mut target.tangents, remap);
    }
}
