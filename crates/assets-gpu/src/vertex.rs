use std::array;

use lysa_assets_format::model::Surface;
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
    /// Shader location 3: the first UV set or, in Lysa's view, the one that the material uses.
    pub uv: [f32; 2],
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Immutable, IntoBytes)]
#[repr(C)]
pub struct Influence {
    /// Indices into the joints of the node's skin.
    pub joints: [u16; 4],
    /// They add up to 1 over all of a vertex's sets, or to 0 on a surface that has no joints.
    pub weights: [f32; 4],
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
    let uvs = surface.uv_sets.iter().nth(uv_set as usize).unwrap_or_default();
    let mut bounds = Bounds { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };
    let (mut batch, mut first) = (Vec::new(), 0);
    surface.positions.for_each_batch(|positions| {
        batch.clear();
        batch.extend(positions.iter().zip(first..).map(|(&position, i)| {
            bounds.min = array::from_fn(|axis| bounds.min[axis].min(position[axis]));
            bounds.max = array::from_fn(|axis| bounds.max[axis].max(position[axis]));
            Vertex {
                position,
                normal: surface.normals.get(i).unwrap_or_default(),
                tangent: surface.tangents.get(i).unwrap_or_default(),
                uv: uvs.get(i).unwrap_or_default(),
            }
        }));
        first += positions.len();
        write(batch.as_bytes());
    });
    bounds
}
