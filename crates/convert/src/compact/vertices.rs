//! Rounds the attributes of a mesh. Equal values of one mesh stay equal.

use std::collections::HashSet;

use lysa_gltf_import::{Filter, Material, Mesh, Primitive};
use meshoptimizer_rs::quantize_float;

use super::grid::Grid;
use super::reach::MeshReach;
use super::seams::Points;
use crate::bounds::Bounds;
use crate::geometry::precise;

/// Directions are never rounded by more than this, in degrees, lest they vanish.
const MAX_TURN: f64 = 10.0;

/// Returns a bound on how far a vertex has moved in the scene.
pub(super) fn round(
    mesh: &mut Mesh,
    reach: MeshReach,
    points: &Points,
    uv_stretches: &[UvStretch],
    bounds: &Bounds,
) -> f64 {
    let seams: Vec<_> = (0..mesh.primitives.len()).map(|index| points.seam_of(index)).collect();
    // A coordinate that a seam has stays wherever it is found, so that flat faces stay flat.
    let mut kept = HashSet::new();
    for (primitive, seam) in mesh.primitives.iter().zip(&seams) {
        for (position, _) in primitive.positions.iter().zip(seam).filter(|(_, on_seam)| **on_seam) {
            kept.extend(position.map(f32::to_bits).into_iter().enumerate());
        }
    }

    let distance = reach.tolerance(bounds.position.into());
    let turn = libm::sin(f64::from(bounds.normal).min(MAX_TURN).to_radians());
    let (positions, position_deltas) = grids(distance, reach);
    let (directions, direction_deltas) = grids(turn, reach);
    let mut moved = 0.0_f64;
    for (primitive, seam) in mesh.primitives.iter_mut().zip(&seams) {
        for position in &mut primitive.positions {
            let source = precise(*position);
            for (axis, part) in position.iter_mut().enumerate() {
                if !kept.contains(&(axis, part.to_bits())) {
                    *part = positions.round(*part);
                }
            }
            moved = moved.max(source.distance(precise(*position)));
        }
        directions.round_all(primitive.normals.as_flattened_mut());
        directions.round_all(primitive.tangents.as_flattened_mut());
        for target in &mut primitive.targets {
            for (delta, _) in target.positions.iter_mut().zip(seam).filter(|(_, on)| !**on) {
                position_deltas.round_all(delta);
            }
            direction_deltas.round_all(target.normals.as_flattened_mut());
            direction_deltas.round_all(target.tangents.as_flattened_mut());
        }
        let stretch = primitive.material.map_or(UvStretch::NONE, |index| uv_stretches[index]);
        let uvs = Grid::within(f64::from(bounds.uv) / stretch.0);
        primitive.uv_sets.iter_mut().for_each(|set| uvs.round_all(set.as_flattened_mut()));
        round_colors(primitive.colors.as_flattened_mut(), bounds.color.into());
        round_weights(primitive, seam, bounds.weight.into());
    }
    let by_morphs = reach.total_weight * position_deltas.step() * 3.0_f64.sqrt() / 2.0;
    (moved + by_morphs) * reach.stretch
}

/// For an attribute and for its morph deltas, which take half of the error between them.
fn grids(error: f64, MeshReach { total_weight, .. }: MeshReach) -> (Grid, Grid) {
    if total_weight == 0.0 {
        return (Grid::within_distance(error), Grid::EXACT);
    }
    (Grid::within_distance(error / 2.0), Grid::within_distance(error / 2.0 / total_weight))
}

/// How much a material magnifies an error in UVs.
#[derive(Clone, Copy)]
pub(super) struct UvStretch(f64);

impl UvStretch {
    const NONE: Self = Self(1.0);

    pub fn of(material: &mut Material) -> Self {
        let stretches = material.textures_mut().map(|texture| {
            // Without filtering, the least step over a tile's edge shows a line of its neighbour.
            if texture.sampler.mag_filter == Filter::Nearest {
                return f64::INFINITY;
            }
            let [u, v, _] = texture.transform.columns();
            (u[0].abs() + v[0].abs()).max(u[1].abs() + v[1].abs()).into()
        });
        Self(stretches.fold(Self::NONE.0, f64::max))
    }
}

/// Colours are linear, so the dark ones need the finer steps that a short mantissa gives.
fn round_colors(channels: &mut [f32], share: f64) {
    let Some(bits) = (0..23).find(|&bits| 1.0 / f64::from(2 << bits) <= share) else { return };
    for channel in channels {
        let rounded = quantize_float(*channel, bits).ok().filter(|rounded| rounded.is_normal());
        *channel = rounded.unwrap_or(*channel);
    }
}

/// The heaviest joints take up what the others gain or lose, so the sum stays 1 and the result does
/// not depend on the order of the joints.
fn round_weights(primitive: &mut Primitive, seam: &[bool], error: f64) {
    if error == 0.0 {
        return;
    }
    for vertex in (0..seam.len()).filter(|&vertex| !seam[vertex]) {
        let weights = || primitive.influences.iter().flat_map(|set| set.weights[vertex]);
        let count = weights().filter(|&weight| weight > 0.0).count();
        if count < 2 {
            continue;
        }
        let heaviest = weights().fold(0.0, f32::max);
        let grid = Grid::within(error.min(f64::from(heaviest) / 2.0) / (count - 1) as f64);
        let others = weights().filter(|&weight| weight < heaviest);
        let left = 1.0 - others.map(|weight| f64::from(grid.round(weight))).sum::<f64>();
        let share = left / weights().filter(|&weight| weight == heaviest).count() as f64;
        for set in &mut primitive.influences {
            for (weight, joint) in set.weights[vertex].iter_mut().zip(&mut set.joints[vertex]) {
                *weight = if *weight == heaviest { share as f32 } else { grid.round(*weight) };
                if *weight == 0.0 {
                    *joint = 0;
                }
            }
        }
    }
}
