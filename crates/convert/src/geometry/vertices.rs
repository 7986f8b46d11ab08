//! Splitting vertices, and arithmetic on their vectors.

use std::mem;

use glam::{DMat4, DVec3, Mat4, Vec3};
use lysa_gltf_import::{Matrix, Primitive};

/// Turns a value for each corner into one for each vertex, copying a vertex whose corners disagree.
/// `value` gets the primitive, the corner and the vertex that it had.
pub(super) fn split_by<Value: Copy + Default + PartialEq>(
    primitive: &mut Primitive,
    value: impl Fn(&Primitive, usize, usize) -> Value,
) -> Vec<Value> {
    const NONE: u32 = u32::MAX;
    /// Looking no further keeps the apex of a large cone from taking quadratic time.
    const COPIES_SEARCHED: usize = 16;

    let count = primitive.positions.len();
    let most_vertices = most_vertices(primitive);
    let mut values = vec![Value::default(); count];
    // Each vertex's versions form a chain, from its newest back to itself.
    let (mut newest, mut older) = (vec![NONE; count], vec![NONE; count]);
    for corner in 0..primitive.indices.len() {
        let vertex = primitive.indices[corner] as usize;
        let wanted = value(primitive, corner, vertex);
        let link = |version: u32| Some(version).filter(|&version| version != NONE);
        let versions = std::iter::successors(link(newest[vertex]), |&v| link(older[v as usize]));
        let found = versions.take(COPIES_SEARCHED).find(|&v| values[v as usize] == wanted);
        primitive.indices[corner] = found.unwrap_or_else(|| {
            if newest[vertex] == NONE {
                values[vertex] = wanted;
                newest[vertex] = vertex as u32;
            } else if values.len() < most_vertices {
                older.push(mem::replace(&mut newest[vertex], values.len() as u32));
                values.push(wanted);
                copy_vertex(primitive, vertex);
            }
            newest[vertex]
        });
    }
    values
}

/// Past this, corners make do with a neighbour's value. A surface that shares no vertex has about
/// six times as many, but many triangles on a few vertices could multiply its morph targets at will.
fn most_vertices(primitive: &Primitive) -> usize {
    let lists = primitive.uv_sets.len() + primitive.influences.len() + primitive.targets.len();
    if lists <= 16 { usize::MAX } else { 8 * primitive.positions.len() }
}

fn copy_vertex(primitive: &mut Primitive, vertex: usize) {
    fn copy<T: Copy>(attribute: &mut Vec<T>, vertex: usize) {
        attribute.extend(attribute.get(vertex).copied());
    }
    copy(&mut primitive.positions, vertex);
    copy(&mut primitive.normals, vertex);
    copy(&mut primitive.tangents, vertex);
    copy(&mut primitive.colors, vertex);
    primitive.uv_sets.iter_mut().for_each(|uvs| copy(uvs, vertex));
    for influences in &mut primitive.influences {
        copy(&mut influences.joints, vertex);
        copy(&mut influences.weights, vertex);
    }
    for target in &mut primitive.targets {
        copy(&mut target.positions, vertex);
        copy(&mut target.normals, vertex);
        copy(&mut target.tangents, vertex);
    }
}

pub(crate) fn precise(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

pub(crate) fn precise_matrix(matrix: &Matrix) -> DMat4 {
    Mat4::from_cols_array_2d(matrix).as_dmat4()
}

/// `vector` at unit length, with its bits kept if it is already that, or `None` if it has no direction.
pub(super) fn unit(vector: [f32; 3]) -> Option<[f32; 3]> {
    let [x, y, z] = vector;
    if (x * x + y * y + z * z - 1.0).abs() < 1e-5 {
        return Some(vector);
    }
    precise(vector).try_normalize().map(|unit| unit.as_vec3().into())
}
