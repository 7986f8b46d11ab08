//! One surface's vertices, with all that Lysa needs: unit normals and tangents on every one.

mod normals;
mod pose;
mod tangents;

use std::mem;

use glam::{DVec3, Vec3};
use lysa_gltf_import::Primitive;

pub(crate) use pose::Pose;

pub(crate) struct Geometry {
    pub indices: Vec<u32>,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    /// Empty if there are none.
    pub uvs: Vec<[f32; 2]>,
}

impl Geometry {
    /// Keeps one UV set and completes the rest. Gives `None` if a position is not finite.
    pub fn new(mut primitive: Primitive, uv_set: Option<usize>) -> Option<Self> {
        let mut geometry = Self {
            indices: mem::take(&mut primitive.indices),
            positions: mem::take(&mut primitive.positions),
            normals: mem::take(&mut primitive.normals),
            tangents: mem::take(&mut primitive.tangents),
            uvs: uv_set.map(|set| mem::take(&mut primitive.uv_sets[set])).unwrap_or_default(),
        };
        drop(primitive);
        if !geometry.positions.as_flattened().iter().all(|number| number.is_finite()) {
            return None;
        }
        if geometry.normals.is_empty() {
            // glTF says to ignore tangents that come without normals.
            geometry.tangents.clear();
        }
        normals::complete(&mut geometry);
        tangents::complete(&mut geometry);
        Some(geometry)
    }

    /// Turns a value for each corner into one for each vertex, copying a vertex whose corners
    /// disagree. `value` gets the geometry, the corner and the vertex that it had.
    fn split_by<const N: usize>(
        &mut self,
        value: impl Fn(&Self, usize, usize) -> [f32; N],
    ) -> Vec<[f32; N]> {
        const NONE: u32 = u32::MAX;
        /// Looking no further keeps the apex of a large cone from taking quadratic time.
        const COPIES_SEARCHED: usize = 16;

        let count = self.positions.len();
        let mut values = vec![[0.0; N]; count];
        // Each vertex's versions form a chain, from its newest back to itself.
        let (mut newest, mut older) = (vec![NONE; count], vec![NONE; count]);
        for corner in 0..self.indices.len() {
            let vertex = self.indices[corner] as usize;
            let wanted = value(self, corner, vertex);
            let link = |version: u32| Some(version).filter(|&version| version != NONE);
            let versions =
                std::iter::successors(link(newest[vertex]), |&v| link(older[v as usize]));
            let found = versions.take(COPIES_SEARCHED).find(|&v| values[v as usize] == wanted);
            self.indices[corner] = found.unwrap_or_else(|| {
                if newest[vertex] == NONE {
                    values[vertex] = wanted;
                    newest[vertex] = vertex as u32;
                } else {
                    older.push(mem::replace(&mut newest[vertex], values.len() as u32));
                    values.push(wanted);
                    self.copy_vertex(vertex);
                }
                newest[vertex]
            });
        }
        values
    }

    fn copy_vertex(&mut self, vertex: usize) {
        fn copy<T: Copy>(attribute: &mut Vec<T>, vertex: usize) {
            attribute.extend(attribute.get(vertex).copied());
        }
        copy(&mut self.positions, vertex);
        copy(&mut self.normals, vertex);
        copy(&mut self.tangents, vertex);
        copy(&mut self.uvs, vertex);
    }
}

fn precise(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

/// `vector` at unit length, with its bits kept if it is already that, or `None` if it has no direction.
fn unit(vector: [f32; 3]) -> Option<[f32; 3]> {
    let [x, y, z] = vector;
    if (x * x + y * y + z * z - 1.0).abs() < 1e-5 {
        return Some(vector);
    }
    precise(vector).try_normalize().map(|unit| unit.as_vec3().into())
}
