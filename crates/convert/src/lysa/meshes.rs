//! The output's meshes. Nodes share one unless a pose or a mirror sets them apart.

use std::collections::BTreeMap;
use std::mem;

use glam::DMat4;
use lysa_assets_format::write;
use lysa_gltf_import::{AlphaMode, Primitive, Scene};
use rayon::prelude::*;

use super::materials::{MaterialKey, Materials, uv_sets_by_priority};
use super::names;
use super::pose::Pose;
use super::tree::{Placement, Tree};
use crate::error::{Result, unconvertible};
use crate::geometry;
use crate::loss::{LossKind, Losses, label};

/// The most vertices and triangles that the second and later poses of meshes may add up to.
const MAX_COPIED: usize = 1 << 23;

pub(super) struct Mesh {
    name: String,
    source: usize,
    pub surfaces: Vec<Surface>,
}

pub(super) struct Surface {
    pub material: MaterialKey,
    primitive: usize,
    uv_set: Option<usize>,
    /// Its indices, positions, normals and tangents, unless they are those of the primitive.
    own: Option<Primitive>,
}

/// All that makes one use of a mesh differ from another. Floats are kept as bits, to be ordered.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    mesh: usize,
    mirrored: bool,
    /// The morph targets that have a weight.
    weights: Vec<(usize, u32)>,
    skin: Option<(usize, [u64; 16])>,
}

/// Gives the nodes of `tree` their meshes.
pub(super) fn convert(scene: &Scene, tree: &mut Tree, losses: &mut Losses) -> Result<Vec<Mesh>> {
    note_losses(scene, losses);
    let variants = assign_variants(scene, tree)?;
    let names = names::shorten("mesh", scene.meshes.iter().map(|mesh| mesh.name.as_str()), losses);

    let copies = variants.chunk_by(|a, b| a.mesh == b.mesh);
    let jobs: Vec<_> = copies.flat_map(|copies| copies.iter().enumerate()).collect();
    let meshes = jobs.into_par_iter().map(|(number, variant)| {
        let name = match (number, &names[variant.mesh]) {
            (0, name) => name.clone(),
            (_, name) => names::suffixed(name, &format!("~{}", number + 1)),
        };
        Ok(Mesh { name, source: variant.mesh, surfaces: variant.surfaces(scene)? })
    });
    // Collected in two steps, so that the same fault is reported whatever the threads do.
    meshes.collect::<Vec<_>>().into_iter().collect()
}

/// The distinct variants, in order. A file without nodes is a library, and keeps every mesh.
fn assign_variants(scene: &Scene, tree: &mut Tree) -> Result<Vec<Variant>> {
    let shapes: Vec<Shape> = scene.meshes.iter().map(|mesh| Shape::of(scene, mesh)).collect();
    if scene.nodes.is_empty() {
        let drawable = (0..shapes.len()).filter(|&mesh| shapes[mesh].size > 0);
        let unplaced = |mesh: usize| Variant {
            mesh,
            weights: shapes[mesh].weighted(&scene.meshes[mesh].weights),
            ..Variant::default()
        };
        return Ok(drawable.map(unplaced).collect());
    }

    let mut users: BTreeMap<Variant, Vec<usize>> = BTreeMap::new();
    let mut is_posed = vec![[false; 2]; shapes.len()];
    let mut copied = 0;
    for placement in &tree.placements {
        let Some(variant) = Variant::of(scene, &shapes, placement) else { continue };
        let (mesh, mirrored) = (variant.mesh, usize::from(variant.mirrored));
        let nodes = users.entry(variant).or_default();
        if nodes.is_empty() && mem::replace(&mut is_posed[mesh][mirrored], true) {
            copied += shapes[mesh].size;
        }
        if copied > MAX_COPIED {
            let cause = format!(
                "baking a pose for each node copies more than {MAX_COPIED} vertices and triangles, \
                 which is the limit"
            );
            let node = scene.nodes[placement.owner].source_index;
            return Err(unconvertible(format!("nodes[{node}]"), cause));
        }
        nodes.push(placement.node);
    }
    for (mesh, nodes) in users.values().enumerate() {
        nodes.iter().for_each(|&node| tree.nodes[node].mesh = Some(mesh));
    }
    Ok(users.into_keys().collect())
}

/// What is asked of a mesh once for each of its nodes.
struct Shape {
    /// Its vertices, triangles and morph deltas.
    size: usize,
    targets: usize,
    is_culled: bool,
}

impl Shape {
    fn of(scene: &Scene, mesh: &lysa_gltf_import::Mesh) -> Self {
        let size = |p: &Primitive| {
            let deltas = p.targets.iter().map(|target| 1 + target.positions.len()).sum::<usize>();
            p.positions.len() + p.indices.len() / 3 + deltas
        };
        let primitives = || mesh.primitives.iter();
        Self {
            size: primitives().map(size).sum(),
            targets: primitives().map(|primitive| primitive.targets.len()).max().unwrap_or(0),
            is_culled: primitives().any(|primitive| is_culled(scene, primitive)),
        }
    }

    fn weighted(&self, weights: &[f32]) -> Vec<(usize, u32)> {
        let weights = weights.iter().take(self.targets).enumerate();
        weights
            .filter(|(_, weight)| **weight != 0.0)
            .map(|(i, weight)| (i, weight.to_bits()))
            .collect()
    }
}

fn is_culled(scene: &Scene, primitive: &Primitive) -> bool {
    primitive.material.is_none_or(|material| !scene.materials[material].double_sided)
}

impl Variant {
    fn of(scene: &Scene, shapes: &[Shape], placement: &Placement) -> Option<Self> {
        let node = &scene.nodes[placement.owner];
        let mesh = node.mesh?;
        let weights =
            if node.weights.is_empty() { &scene.meshes[mesh].weights } else { &node.weights };
        let space = placement.skin_space.map(|space| space.to_cols_array().map(f64::to_bits));
        Some(Self {
            mesh,
            mirrored: placement.mirrored && shapes[mesh].is_culled,
            weights: shapes[mesh].weighted(weights),
            skin: node.skin.zip(space),
        })
    }

    fn surfaces(&self, scene: &Scene) -> Result<Vec<Surface>> {
        let pose = Pose {
            weights: self.weights.iter().map(|&(i, bits)| (i, f32::from_bits(bits))).collect(),
            skin: self.skin.map(|(skin, space)| {
                (&scene.skins[skin], DMat4::from_cols_array(&space.map(f64::from_bits)))
            }),
        };
        let primitives = scene.meshes[self.mesh].primitives.par_iter().enumerate();
        let surfaces = primitives.map(|(primitive, source)| {
            let mirrored = self.mirrored && is_culled(scene, source);
            let material = MaterialKey { mirrored, source: source.material };
            let uv_set = choose_uv_set(scene, source);
            let is_shared = pose.is_idle(source)
                && (source.targets.is_empty() || !source.normals.is_empty())
                && uv_set == geometry::tangent_uv_set(source, &scene.materials);
            if is_shared {
                return Some(Surface { material, primitive, uv_set, own: None });
            }
            let mut own = pose.of(source);
            if !own.positions.as_flattened().iter().all(|number| number.is_finite()) {
                return None;
            }
            own.uv_sets.extend(uv_set.map(|set| source.uv_sets[set].clone()));
            let uv_set = uv_set.map(|_| 0);
            geometry::complete(&mut own, uv_set);
            Some(Surface { material, primitive, uv_set, own: Some(own) })
        });
        let mut surfaces: Vec<Surface> = surfaces.collect::<Option<_>>().ok_or_else(|| {
            let json_path = format!("meshes[{}]", scene.meshes[self.mesh].source_index);
            unconvertible(json_path, "its skin or morph weights move a vertex too far to be finite")
        })?;
        // Lysa takes a mesh to be transparent if its last surface is.
        surfaces.sort_by_key(|surface| {
            match surface.material.source.map(|material| scene.materials[material].alpha_mode) {
                None | Some(AlphaMode::Opaque) => 0,
                Some(AlphaMode::Mask { .. }) => 1,
                Some(AlphaMode::Blend) => 2,
            }
        });
        Ok(surfaces)
    }
}

fn wanted_uv_sets(scene: &Scene, primitive: &Primitive) -> Vec<usize> {
    let material = primitive.material.map(|material| &scene.materials[material]);
    material.map(uv_sets_by_priority).unwrap_or_default()
}

/// Lysa loads one UV set: the most important one that the primitive has.
fn choose_uv_set(scene: &Scene, primitive: &Primitive) -> Option<usize> {
    geometry::first_uv_set(primitive, wanted_uv_sets(scene, primitive))
}

fn note_losses(scene: &Scene, losses: &mut Losses) {
    for node in scene.nodes.iter().filter(|node| node.skin.is_some()) {
        losses.add(LossKind::Skins, label(&node.name, "nodes", node.source_index));
    }
    for mesh in &scene.meshes {
        let name = label(&mesh.name, "meshes", mesh.source_index);
        for primitive in &mesh.primitives {
            if !primitive.targets.is_empty() {
                losses.add(LossKind::MorphTargets, &name);
            }
            if !primitive.colors.is_empty() {
                losses.add(LossKind::VertexColors, &name);
            }
            let Some(kept) = choose_uv_set(scene, primitive) else { continue };
            if let Some(other) = wanted_uv_sets(scene, primitive).iter().find(|&&set| set != kept) {
                let item =
                    format!("{name} (a texture made for set {other} is drawn with set {kept})");
                losses.add(LossKind::UvSets, item);
            } else if primitive.uv_sets.iter().filter(|uvs| !uvs.is_empty()).count() > 1 {
                losses.add(LossKind::UvSets, &name);
            }
        }
    }
}

impl Mesh {
    pub fn record<'a>(&'a self, scene: &'a Scene, materials: &Materials) -> write::Mesh<'a> {
        let surfaces = self.surfaces.iter().map(|surface| {
            let shared = &scene.meshes[self.source].primitives[surface.primitive];
            let vertices = surface.own.as_ref().unwrap_or(shared);
            write::Surface {
                material: Some(materials.index_of(surface.material)),
                indices: &vertices.indices,
                positions: &vertices.positions,
                normals: &vertices.normals,
                tangents: &vertices.tangents,
                uv_sets: surface.uv_set.iter().map(|&set| &vertices.uv_sets[set][..]).collect(),
            }
        });
        write::Mesh { name: &self.name, surfaces: surfaces.collect() }
    }
}
