//! The distinct ways in which nodes draw each mesh. Lysa needs a copy of the mesh for each.

use std::collections::BTreeMap;

use glam::DMat4;
use lysa_gltf_import::{Mesh, Primitive, Scene};

use super::materials::is_culled;
use super::pose::Pose;
use super::tree::{Placement, Winding};
use crate::loss::{LossKind, Losses, label};

/// The most vertices and triangles that the second and later poses of meshes may add up to.
const MAX_COPIED: usize = 1 << 23;

/// All that makes one use of a mesh differ from another. Floats are kept as bits, to be ordered.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    pub mesh: usize,
    pub winding: Winding,
    /// The morph targets that have a weight.
    weights: Vec<(usize, u32)>,
    skin: Option<(usize, [u64; 16])>,
}

/// Each variant in order, with its nodes. A file without nodes is a library, and keeps every mesh.
pub(super) fn find(
    scene: &Scene,
    placements: &[Placement],
    losses: &mut Losses,
) -> Vec<(Variant, Vec<usize>)> {
    let shapes: Vec<Shape> = scene.meshes.iter().map(|mesh| Shape::of(scene, mesh)).collect();
    if scene.nodes.is_empty() {
        let drawable = (0..shapes.len()).filter(|&mesh| shapes[mesh].size > 0);
        let unplaced = |mesh: usize| {
            let weights = weighted(&scene.meshes[mesh].weights);
            (Variant { mesh, winding: Winding::Kept, weights, skin: None }, Vec::new())
        };
        return drawable.map(unplaced).collect();
    }

    let mut users: BTreeMap<Variant, Vec<usize>> = BTreeMap::new();
    let mut first_poses = BTreeMap::new();
    let mut room = MAX_COPIED;
    for placement in placements {
        let mut variant = Variant::of(scene, &shapes, placement);
        let first = first_poses.entry((variant.mesh, variant.winding)).or_insert(variant.clone());
        if *first != variant && !users.contains_key(&variant) {
            match room.checked_sub(shapes[variant.mesh].size) {
                Some(left) => room = left,
                None => {
                    note_shared_pose(&scene.meshes[variant.mesh], losses);
                    variant.clone_from(first);
                }
            }
        }
        users.entry(variant).or_default().push(placement.node);
    }
    users.into_iter().collect()
}

fn note_shared_pose(Mesh { name, source_index, .. }: &Mesh, losses: &mut Losses) {
    let name = label(name, "meshes", *source_index);
    let item = format!(
        "poses of {name} (past the limit of {MAX_COPIED} copied vertices and triangles, nodes get \
         its first pose)"
    );
    losses.unshown(LossKind::Capacity, item);
}

impl Variant {
    fn of(scene: &Scene, shapes: &[Shape], placement: &Placement) -> Self {
        let (node, mesh) = (&scene.nodes[placement.owner], placement.mesh);
        let weights =
            if node.weights.is_empty() { &scene.meshes[mesh].weights } else { &node.weights };
        let space = placement.skin_space.map(|space| space.to_cols_array().map(f64::to_bits));
        Self {
            mesh,
            winding: if shapes[mesh].is_culled { placement.winding } else { Winding::Kept },
            weights: weighted(weights),
            skin: node.skin.zip(space),
        }
    }

    pub fn pose<'a>(&self, scene: &'a Scene) -> Pose<'a> {
        Pose {
            weights: self.weights.iter().map(|&(i, bits)| (i, f32::from_bits(bits))).collect(),
            skin: self.skin.map(|(skin, space)| {
                (&scene.skins[skin], DMat4::from_cols_array(&space.map(f64::from_bits)))
            }),
        }
    }
}

fn weighted(weights: &[f32]) -> Vec<(usize, u32)> {
    let used = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
    used.map(|(target, weight)| (target, weight.to_bits())).collect()
}

/// What is asked of a mesh once for each of its nodes.
struct Shape {
    /// Its vertices, triangles and morph deltas.
    size: usize,
    is_culled: bool,
}

impl Shape {
    fn of(scene: &Scene, mesh: &Mesh) -> Self {
        let size = |p: &Primitive| {
            let deltas = p.targets.iter().map(|target| 1 + target.positions.len()).sum::<usize>();
            p.positions.len() + p.indices.len() / 3 + deltas
        };
        Self {
            size: mesh.primitives.iter().map(size).sum(),
            is_culled: mesh.primitives.iter().any(|primitive| is_culled(scene, primitive)),
        }
    }
}
