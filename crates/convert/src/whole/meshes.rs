//! Meshes with all their attributes, as they are before any pose.

use lysa_assets_format::model;
use lysa_gltf_import::{Node, Primitive, Scene};

use super::materials;

pub(super) struct Meshes<'a> {
    list: Vec<model::Mesh<'a>>,
    /// Where each of the scene's meshes is in the list, which leaves out those without triangles.
    indices: Vec<Option<usize>>,
}

impl<'a> Meshes<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let first_material = usize::from(materials::has_default(scene));
        let mut list = Vec::new();
        let indices = scene.meshes.iter().map(|mesh| {
            (!mesh.primitives.is_empty()).then(|| {
                list.push(model::Mesh {
                    name: &mesh.name,
                    extras: &mesh.extras,
                    weights: mesh.weights.clone().into(),
                    target_names: mesh.target_names.iter().map(String::as_str).collect(),
                    surfaces: mesh.primitives.iter().map(|p| surface(p, first_material)).collect(),
                });
                list.len() - 1
            })
        });
        Self { indices: indices.collect(), list }
    }

    pub fn drawn_by(&self, node: &Node) -> Option<usize> {
        self.indices[node.mesh?]
    }

    pub fn into_list(self) -> Vec<model::Mesh<'a>> {
        self.list
    }
}

fn surface(source: &Primitive, first_material: usize) -> model::Surface<'_> {
    let influences = source.influences.iter().map(|set| model::Influences {
        joints: set.joints[..].into(),
        weights: set.weights[..].into(),
    });
    let targets = source.targets.iter().map(|target| model::MorphTarget {
        positions: target.positions[..].into(),
        normals: target.normals[..].into(),
        tangents: target.tangents[..].into(),
    });
    model::Surface {
        material: Some(source.material.map_or(0, |material| first_material + material)),
        indices: source.indices[..].into(),
        positions: source.positions[..].into(),
        normals: source.normals[..].into(),
        tangents: source.tangents[..].into(),
        colors: source.colors[..].into(),
        uv_sets: source.uv_sets.iter().map(|set| set[..].into()).collect(),
        influences: influences.collect(),
        targets: targets.collect(),
    }
}
