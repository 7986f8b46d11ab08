use std::array;

use lysa_assets_format::Surface;
use lysa_assets_format::raw::Vector;
use zerocopy::{Immutable, IntoBytes};

/// One element of a vertex buffer. What a file leaves out is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Immutable, IntoBytes)]
#[repr(C)]
pub struct Vertex {
    /// Shader location 0.
    pub position: [f32; 3],
    /// Shader location 1.
    pub normal: [f32; 3],
    /// Shader location 2. The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangent: [f32; 4],
    /// Shader location 3: the UV set that the surface's material uses.
    pub uv: [f32; 2],
}

/// An axis-aligned box. Around nothing, `min` is above `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest x, y and z.
    pub max: [f32; 3],
}

/// Hands `write` a surface's vertices, a batch at a time, and returns their bounds.
pub(crate) fn interleave(
    surface: &Surface<'_>,
    uv_set: u32,
    mut write: impl FnMut(&[u8]),
) -> Bounds {
    const BATCH: usize = 256;
    let uvs = surface.uv_sets().nth(uv_set as usize).unwrap_or_default();
    let (normals, tangents) = (surface.normals(), surface.tangents());
    let mut bounds = Bounds { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };
    let mut batch = Vec::with_capacity(BATCH);
    for (first, positions) in (0..).step_by(BATCH).zip(surface.positions().chunks(BATCH)) {
        batch.clear();
        batch.extend(positions.iter().zip(first..).map(|(position, i): (_, usize)| {
            let position = position.xyz();
            bounds.min = array::from_fn(|axis| bounds.min[axis].min(position[axis]));
            bounds.max = array::from_fn(|axis| bounds.max[axis].max(position[axis]));
            Vertex {
                position,
                normal: normals.get(i).map(Vector::xyz).unwrap_or_default(),
                tangent: tangents.get(i).map(Vector::xyzw).unwrap_or_default(),
                uv: uvs.get(i).map(Vector::xy).unwrap_or_default(),
            }
        }));
        write(batch.as_bytes());
    }
    bounds
}
