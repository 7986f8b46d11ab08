//! Unit normals: the stored ones, else flat ones, as glTF prescribes.

use super::{Geometry, precise, unit};

pub(super) fn complete(geometry: &mut Geometry) {
    let mut is_complete = !geometry.normals.is_empty();
    for normal in &mut geometry.normals {
        match unit(*normal) {
            Some(unit) => *normal = unit,
            None => is_complete = false,
        }
    }
    if !is_complete {
        geometry.normals = geometry.split_by(|geometry, corner, vertex| {
            let stored = geometry.normals.get(vertex).copied().and_then(unit);
            stored.unwrap_or_else(|| face_normal(geometry, corner / 3))
        });
    }
}

fn face_normal(geometry: &Geometry, triangle: usize) -> [f32; 3] {
    let corners = geometry.indices.as_chunks::<3>().0[triangle];
    let [a, b, c] = corners.map(|vertex| precise(geometry.positions[vertex as usize]));
    // A triangle without area is never seen, so any direction will do.
    (b - a).cross(c - a).try_normalize().map_or([0.0, 1.0, 0.0], |normal| normal.as_vec3().into())
}
