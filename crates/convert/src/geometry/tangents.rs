//! Unit tangents: the stored ones, else MikkTSpace's, else any that suit the normals.
//!
//! meshoptimizer's MikkTSpace-compatible generator is used, as ports of the original need hundreds
//! of bytes for each triangle. The tests compare it with such a port.

use lysa_gltf_import::Primitive;
use meshoptimizer_rs::{
    Limits, Positions, TANGENT_COMPATIBLE, TANGENT_ZERO_FALLBACK, Workspace, generate_tangents,
};

use super::vertices::{precise, split_by, unit};

type Tangent = [f32; 4];

pub(super) fn complete(primitive: &mut Primitive, uv_set: Option<usize>) {
    let mut is_complete = !primitive.tangents.is_empty();
    for tangent in &mut primitive.tangents {
        match valid(*tangent) {
            Some(valid) => *tangent = valid,
            None => is_complete = false,
        }
    }
    if is_complete {
        return;
    }
    let Some(uv_set) = uv_set else {
        primitive.tangents = primitive.normals.iter().copied().map(perpendicular).collect();
        return;
    };
    let generated = mikktspace(primitive, &primitive.uv_sets[uv_set]);
    primitive.tangents = split_by(primitive, |primitive, corner, vertex| {
        let stored = primitive.tangents.get(vertex).copied().and_then(valid);
        // MikkTSpace takes V to run upward, and glTF's runs down.
        let generated = || generated.get(corner).and_then(|&[x, y, z, w]| valid([x, y, z, -w]));
        stored.or_else(generated).unwrap_or_else(|| perpendicular(primitive.normals[vertex]))
    });
}

fn valid([x, y, z, w]: Tangent) -> Option<Tangent> {
    let [x, y, z] = unit([x, y, z])?;
    Some([x, y, z, if w < 0.0 { -1.0 } else { 1.0 }])
}

fn perpendicular(normal: [f32; 3]) -> Tangent {
    let tangent = precise(normal).normalize().any_orthonormal_vector().as_vec3();
    [tangent.x, tangent.y, tangent.z, 1.0]
}

/// A tangent for each corner, which is zero where there is none to be had.
fn mikktspace(
    Primitive { indices, positions, normals, .. }: &Primitive,
    uvs: &[[f32; 2]],
) -> Vec<Tangent> {
    const BATCH_CORNERS: usize = 3 * 256;

    fn gather<T: Copy>(attribute: &[T], corners: &[u32]) -> Vec<T> {
        corners.iter().map(|&vertex| attribute[vertex as usize]).collect()
    }
    // The work is quadratic in the triangles around one vertex. Where there are many thousands,
    // batches bound it, at the price of not smoothing across their borders.
    let in_batches = || {
        let batches = indices.chunks(BATCH_CORNERS).flat_map(|batch| {
            let (positions, normals) = (gather(positions, batch), gather(normals, batch));
            generate(None, &positions, &normals, &gather(uvs, batch))
                .unwrap_or_else(|| vec![[0.0; 4]; batch.len()])
        });
        batches.collect()
    };
    generate(Some(indices), positions, normals, uvs).unwrap_or_else(in_batches)
}

fn generate(
    indices: Option<&[u32]>,
    positions: &[[f32; 3]],
    normals: &[[f32; 3]],
    uvs: &[[f32; 2]],
) -> Option<Vec<Tangent>> {
    const STEPS_PER_CORNER: u64 = 512;

    let corners = indices.map_or(positions.len(), <[u32]>::len);
    let max_work = corners as u64 * STEPS_PER_CORNER;
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work });
    let (positions, flags) =
        (Positions::from_packed(positions), TANGENT_COMPATIBLE | TANGENT_ZERO_FALLBACK);
    generate_tangents(indices, corners, positions, normals, uvs, flags, workspace).ok()
}
