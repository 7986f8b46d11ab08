//! The vertices at which a mesh may meet another, even one from another file. They stay exact, since
//! two meshes seldom share a grid.

use std::collections::HashMap;

use glam::{DMat4, DVec3};
use lysa_gltf_import::{Mesh, Scene};
use rayon::prelude::*;

use crate::geometry::{precise, precise_matrix};

/// Meshes are compared in the scene at so many vertices, beyond one use of each.
const MAX_REPEATED_POINTS: usize = 1 << 22;

/// The distinct positions of one mesh.
pub(super) struct Points {
    positions: Vec<DVec3>,
    on_seam: Vec<bool>,
    /// For each primitive, the point of each vertex.
    of_vertices: Vec<Vec<u32>>,
}

impl Points {
    /// Whether each vertex of a primitive is on a seam.
    pub fn seam_of(&self, primitive: usize) -> Vec<bool> {
        self.of_vertices[primitive].iter().map(|&point| self.on_seam[point as usize]).collect()
    }

    fn of(mesh: &Mesh) -> Self {
        let (mut positions, mut known) = (Vec::new(), HashMap::new());
        let mut point_at = |&position: &[f32; 3]| {
            *known.entry(position.map(|part| (part + 0.0).to_bits())).or_insert_with(|| {
                positions.push(precise(position));
                positions.len() as u32 - 1
            })
        };
        let primitives = mesh.primitives.iter();
        let of_vertices =
            primitives.map(|p| p.positions.iter().map(&mut point_at).collect()).collect();
        Self { on_seam: vec![false; positions.len()], positions, of_vertices }
    }

    /// The ends of edges that have a triangle on one side only.
    fn mark_borders(&mut self, mesh: &Mesh) {
        let mut edges = Vec::new();
        for (primitive, points) in mesh.primitives.iter().zip(&self.of_vertices) {
            for triangle in primitive.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|vertex| u64::from(points[vertex as usize]));
                if a != b && b != c && c != a {
                    edges.extend([(a, b), (b, c), (c, a)].map(|(a, b)| a.min(b) << 32 | a.max(b)));
                }
            }
        }
        edges.sort_unstable();
        for uses in edges.chunk_by(u64::eq).filter(|uses| uses.len() % 2 == 1) {
            self.on_seam[(uses[0] >> 32) as usize] = true;
            self.on_seam[uses[0] as u32 as usize] = true;
        }
    }

    /// The outermost points at every 15 degrees about each axis, where closed tiles touch, be they
    /// squares, hexagons or wedges. A point within `depth` of them could be rounded past them.
    fn mark_sides(&mut self, depth: f64) {
        for turn in 0..12 {
            let (sin, cos) = libm::sincos(f64::from(turn * 15).to_radians());
            for side in [[cos, sin, 0.0], [0.0, cos, sin], [sin, 0.0, cos]].map(DVec3::from) {
                let heights: Vec<_> = self.positions.iter().map(|point| point.dot(side)).collect();
                let low = heights.iter().copied().fold(f64::INFINITY, f64::min) + depth;
                let high = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max) - depth;
                for (on_seam, height) in self.on_seam.iter_mut().zip(heights) {
                    *on_seam |= height <= low || height >= high;
                }
            }
        }
    }
}

/// The points of each mesh, given how far rounding may move those of each.
pub(super) fn find(scene: &Scene, errors: &[f64]) -> Vec<Points> {
    let meshes = scene.meshes.par_iter().zip(errors).map(|(mesh, &error)| {
        let mut points = Points::of(mesh);
        points.mark_borders(mesh);
        points.mark_sides(error);
        points
    });
    let mut meshes: Vec<_> = meshes.collect();
    mark_contacts(scene, &mut meshes);
    meshes
}

/// The points that lie on a point of another node's mesh in the rest pose.
fn mark_contacts(scene: &Scene, meshes: &mut [Points]) {
    let mut placed = Vec::new();
    let (mut is_placed, mut room) = (vec![false; meshes.len()], MAX_REPEATED_POINTS);
    for node in &scene.nodes {
        let Some(mesh) = node.mesh else { continue };
        if std::mem::replace(&mut is_placed[mesh], true) {
            let Some(left) = room.checked_sub(meshes[mesh].positions.len()) else {
                // Its contacts are unknown, and a mesh that is drawn so often is cheap to keep.
                meshes[mesh].on_seam.fill(true);
                continue;
            };
            room = left;
        }
        // The parts of a character meet in the pose in which they were bound.
        placed.push((mesh, node.skin.map_or(precise_matrix(&node.world), |_| DMat4::IDENTITY)));
    }
    if placed.len() < 2 {
        return;
    }

    let in_scene = |&(mesh, matrix): &(usize, DMat4)| {
        meshes[mesh].positions.iter().map(move |&point| matrix.transform_point3(point))
    };
    let farthest = placed.iter().flat_map(in_scene).map(|point| point.abs().max_element());
    // Several roundings of an `f32`, which is how far apart two points that met may have been saved.
    let noise = farthest.fold(f64::MIN_POSITIVE, f64::max) / f64::from(1 << 21);
    let mut entries = Vec::new();
    for (place, placement) in placed.iter().enumerate() {
        for (point, position) in in_scene(placement).enumerate() {
            // A point near the wall of its cell is entered on both sides.
            let cell = |side: f64| {
                ((position / noise + side) / 16.0).round().to_array().map(|at| at as i32)
            };
            let (low, high) = (cell(-0.5), cell(0.5));
            for x in low[0]..=high[0] {
                for y in low[1]..=high[1] {
                    entries.extend((low[2]..=high[2]).map(|z| ([x, y, z], place, point as u32)));
                }
            }
        }
    }
    entries.par_sort_unstable();
    for cell in entries.chunk_by(|a, b| a.0 == b.0) {
        if cell[0].1 != cell[cell.len() - 1].1 {
            for &(_, place, point) in cell {
                meshes[placed[place].0].on_seam[point as usize] = true;
            }
        }
    }
}
