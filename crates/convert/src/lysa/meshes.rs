//! Lysa's meshes. Nodes share one unless a pose or a mirror sets them apart, and each has one cull
//! and transparency mode.

use lysa_assets_format::{CullMode, write};
use lysa_gltf_import::{AlphaMode, Primitive, Scene};
use rayon::prelude::*;

use super::materials::{MaterialKey, Materials};
use super::pose::Pose;
use super::tree::Tree;
use super::variants::{self, Variant};
use super::{names, shader};
use crate::geometry;
use crate::loss::Losses;

pub(super) struct Mesh {
    name: String,
    source: usize,
    pub surfaces: Vec<Surface>,
}

pub(super) struct Surface {
    pub material: MaterialKey,
    primitive: usize,
    uv_set: Option<usize>,
    /// Its indices and vertices, unless they are those of the scene's primitive.
    own: Option<Box<Primitive>>,
}

/// Gives the nodes of `tree` their meshes.
pub(super) fn convert(scene: &Scene, tree: &mut Tree, losses: &mut Losses) -> Vec<Mesh> {
    let variants = variants::find(scene, &tree.placements, losses);
    let names = names::shorten("mesh", scene.meshes.iter().map(|mesh| mesh.name.as_str()), losses);
    let parts: Vec<_> = variants.par_iter().map(|(variant, _)| parts(scene, variant)).collect();

    let mut meshes = Vec::new();
    let mut copies = vec![0; scene.meshes.len()];
    for ((Variant { mesh: source, .. }, nodes), parts) in variants.into_iter().zip(parts) {
        let first = meshes.len();
        for surfaces in parts {
            copies[source] += 1;
            let name = match copies[source] {
                1 => names[source].clone(),
                copy => names::suffixed(&names[source], &format!("~{copy}")),
            };
            meshes.push(Mesh { name, source, surfaces });
        }
        nodes.into_iter().for_each(|node| tree.attach(node, first..meshes.len()));
    }
    meshes
}

/// The surfaces by mode, opaque ones first. Lysa reads past a buffer if one mesh mixes modes.
fn parts(scene: &Scene, variant: &Variant) -> Vec<Vec<Surface>> {
    let pose = variant.pose(scene);
    let primitives = scene.meshes[variant.mesh].primitives.par_iter().enumerate();
    let surfaces = primitives.map(|(primitive, source)| {
        let uv_set = choose_uv_set(scene, source);
        let own = own_vertices(scene, source, &pose, uv_set).map(Box::new);
        Surface {
            material: MaterialKey::of(scene, source, variant.winding),
            primitive,
            uv_set,
            own,
        }
    });
    let mut surfaces: Vec<Surface> = surfaces.collect();
    surfaces.sort_by_cached_key(|surface| match surface.material.alpha_mode(scene) {
        AlphaMode::Opaque => 0,
        AlphaMode::Mask { .. } => 1,
        AlphaMode::Blend => 2,
    });

    let mut parts: Vec<((CullMode, bool), Vec<Surface>)> = Vec::new();
    for surface in surfaces {
        let is_opaque = surface.material.alpha_mode(scene) == AlphaMode::Opaque;
        let mode = (surface.material.cull_mode(scene), is_opaque);
        match parts.iter_mut().find(|(other, _)| *other == mode) {
            Some((_, part)) => part.push(surface),
            None => parts.push((mode, vec![surface])),
        }
    }
    parts.into_iter().map(|(_, surfaces)| surfaces).collect()
}

/// `None` if those of `source` will do once they are complete.
fn own_vertices(
    scene: &Scene,
    source: &Primitive,
    pose: &Pose<'_>,
    uv_set: Option<usize>,
) -> Option<Primitive> {
    // Flat morph targets split every vertex, which Lysa has no need of.
    let completes_alike = (source.targets.is_empty() || !source.normals.is_empty())
        && uv_set == geometry::tangent_uv_set(source, &scene.materials);
    let mut own = pose.of(source).or_else(|| (!completes_alike).then(|| geometry::bare(source)))?;
    own.uv_sets.extend(uv_set.map(|set| source.uv_sets[set].clone()));
    geometry::complete(&mut own, uv_set.map(|_| 0));
    Some(own)
}

pub(super) fn wanted_uv_sets(scene: &Scene, primitive: &Primitive) -> Vec<usize> {
    let material = primitive.material.map(|material| &scene.materials[material]);
    material.map(shader::uv_sets_by_priority).unwrap_or_default()
}

/// Lysa loads one UV set: the most important one that the primitive has.
pub(super) fn choose_uv_set(scene: &Scene, primitive: &Primitive) -> Option<usize> {
    geometry::first_uv_set(primitive, wanted_uv_sets(scene, primitive))
}

impl Mesh {
    pub fn record<'a>(&'a self, scene: &'a Scene, materials: &Materials) -> write::Mesh<'a> {
        let surfaces = self.surfaces.iter().map(|surface| {
            let (vertices, uv_set) = match &surface.own {
                Some(own) => (&**own, surface.uv_set.map(|_| 0)),
                None => (&scene.meshes[self.source].primitives[surface.primitive], surface.uv_set),
            };
            write::Surface {
                material: Some(materials.index_of(surface.material)),
                indices: &vertices.indices,
                positions: &vertices.positions,
                normals: &vertices.normals,
                tangents: &vertices.tangents,
                uv_sets: uv_set.iter().map(|&set| &vertices.uv_sets[set][..]).collect(),
            }
        });
        write::Mesh { name: &self.name, surfaces: surfaces.collect() }
    }
}
