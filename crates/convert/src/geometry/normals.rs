//! Unit normals: the stored ones, else flat ones, as glTF prescribes.

use std::mem;

use glam::DVec3;
use lysa_gltf_import::Primitive;

use super::vertices::{precise, split_by, unit};

pub(super) fn complete(primitive: &mut Primitive) {
    if primitive.normals.is_empty() && !primitive.targets.is_empty() {
        return flatten_with_targets(primitive);
    }
    let mut is_complete = !primitive.normals.is_empty();
    for normal in &mut primitive.normals {
        match unit(*normal) {
            Some(unit) => *normal = unit,
            None => is_complete = false,
        }
    }
    if !is_complete {
        primitive.normals = split_by(primitive, |primitive, corner, vertex| {
            let stored = primitive.normals.get(vertex).copied().and_then(unit);
            stored.unwrap_or_else(|| face_normal(primitive, corner / 3, &[]).as_vec3().into())
        });
    }
}

/// Each morph target gets flat normals too. Triangles share no vertex, as a target may crease them.
fn flatten_with_targets(primitive: &mut Primitive) {
    let triangle_of_vertex = split_by(primitive, |_, corner, _| corner / 3);
    let mut targets = mem::take(&mut primitive.targets);
    let normals = |deltas: &[[f32; 3]]| -> Vec<DVec3> {
        triangle_of_vertex
            .iter()
            .map(|&triangle| face_normal(primitive, triangle, deltas))
            .collect()
    };
    let at_rest = normals(&[]);
    for target in targets.iter_mut().filter(|target| !target.positions.is_empty()) {
        let pairs = normals(&target.positions).into_iter().zip(&at_rest);
        target.normals = pairs.map(|(moved, rest)| (moved - *rest).as_vec3().into()).collect();
    }
    primitive.normals = at_rest.iter().map(|normal| normal.as_vec3().into()).collect();
    primitive.targets = targets;
}

/// `deltas`, unless it is empty, moves the vertices first.
fn face_normal(primitive: &Primitive, triangle: usize, deltas: &[[f32; 3]]) -> DVec3 {
    let [a, b, c] = primitive.indices.as_chunks::<3>().0[triangle].map(|vertex| {
        let position = precise(primitive.positions[vertex as usize]);
        deltas.get(vertex as usize).map_or(position, |&delta| position + precise(delta))
    });
    // A triangle without area is never seen, so any direction will do.
    (b - a).cross(c - a).normalize_or(DVec3::Y)
}
