//! How far a surface reaches in any pose, without going through its vertices each time.

use std::collections::BTreeMap;

use glam::Vec3;
use lysa_assets_gpu::format::model::{Model, Stream, Surface};

/// A box by its least and greatest corners.
#[derive(Clone, Copy)]
struct Extent([Vec3; 2]);

impl Extent {
    const EMPTY: Self = Self([Vec3::INFINITY, Vec3::NEG_INFINITY]);

    fn of(start: Self, points: Stream<'_, [f32; 3]>) -> Self {
        points.iter().fold(start, |extent, point| extent.including(point.into()))
    }

    fn including(self, point: Vec3) -> Self {
        Self([self.0[0].min(point), self.0[1].max(point)])
    }

    fn corners(self, grown: Self) -> [Vec3; 8] {
        let ends = [self.0[0] + grown.0[0], self.0[1] + grown.0[1]];
        std::array::from_fn(|corner| [0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]).into())
    }
}

pub struct SurfaceExtents {
    whole: Extent,
    /// Around the vertices that each joint moves.
    joints: BTreeMap<u16, Extent>,
    /// Around what each morph target adds.
    targets: Vec<Extent>,
}

/// For each surface of each mesh.
pub fn of_model(model: &Model<'_>) -> Vec<Vec<SurfaceExtents>> {
    model
        .meshes
        .iter()
        .map(|mesh| mesh.surfaces.iter().map(SurfaceExtents::new).collect())
        .collect()
}

impl SurfaceExtents {
    fn new(surface: Surface<'_>) -> Self {
        let mut joints = BTreeMap::new();
        for set in &surface.influences {
            let vertices = surface.positions.iter().zip(set.joints.iter().zip(set.weights.iter()));
            for (position, (indices, weights)) in vertices {
                for (joint, _) in indices.into_iter().zip(weights).filter(|pair| pair.1 != 0.0) {
                    let extent = joints.entry(joint).or_insert(Extent::EMPTY);
                    *extent = extent.including(position.into());
                }
            }
        }
        let still = Extent([Vec3::ZERO; 2]);
        let targets = surface.targets.iter().map(|target| Extent::of(still, target.positions));
        Self {
            whole: Extent::of(Extent::EMPTY, surface.positions),
            joints,
            targets: targets.collect(),
        }
    }

    pub fn has_joints(&self) -> bool {
        !self.joints.is_empty()
    }

    /// Boxes in the mesh's space, each with the joint that moves it, or else one with 0.
    pub fn boxes(&self, skinned: bool, weights: &[f32]) -> Vec<(usize, [Vec3; 8])> {
        let mut grown = Extent([Vec3::ZERO; 2]);
        for (target, &weight) in self.targets.iter().zip(weights) {
            let [a, b] = target.0.map(|end| end * weight);
            grown = Extent([grown.0[0] + a.min(b), grown.0[1] + a.max(b)]);
        }
        if !skinned {
            return vec![(0, self.whole.corners(grown))];
        }
        self.joints.iter().map(|(&joint, extent)| (joint.into(), extent.corners(grown))).collect()
    }
}
