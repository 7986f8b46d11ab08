//! The meshes' labelled assets: one Bevy mesh for each surface.

use bevy::asset::LoadContext;
use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::gltf::{GltfMesh, GltfPrimitive, GltfSkinnedMeshBoundsPolicy};
use bevy::mesh::morph::{MAX_MORPH_WEIGHTS, MorphBuildError};
use bevy::prelude::*;
use lysa_assets_format::model::{self, Model};

use super::error::ModelError;
use super::materials::Materials;
use super::named::{Named, extras, text};
use super::options::Options;
use super::tree::Tree;
use super::vertices::Surfaces;

#[derive(Default)]
pub struct Meshes<'a> {
    pub assets: Named<GltfMesh>,
    /// In the model's order.
    pub drawn: Vec<(model::Mesh<'a>, Vec<Primitive>)>,
}

/// What an entity needs to draw one surface.
pub struct Primitive {
    pub material: Option<usize>,
    pub bounds: Option<Aabb>,
    pub has_morph_targets: bool,
    /// The label of the mesh without joints. Bevy cannot draw one with joints unless it has a skin.
    pub rigid: String,
    /// The label of the mesh with joints, if it has any and a skinned node draws it.
    pub skinned: Option<String>,
}

/// By which kinds of node a mesh is drawn.
#[derive(Clone, Copy, Default)]
struct Uses {
    rigid: bool,
    skinned: bool,
}

impl<'a> Meshes<'a> {
    pub fn add(
        model: &Model<'a>,
        tree: &Tree<'_>,
        materials: &Materials<'_>,
        options: &Options<'_>,
        context: &mut LoadContext<'_>,
    ) -> Result<Self, ModelError> {
        let mut uses = vec![Uses::default(); model.meshes.len()];
        for node in tree.nodes.iter().map(|node| &node.source) {
            if let Some(mesh) = node.mesh {
                uses[mesh].skinned |= node.skin.is_some();
                uses[mesh].rigid |= node.skin.is_none();
            }
        }
        let mut meshes = Self::default();
        for (source, uses) in model.meshes.iter().zip(uses) {
            if source.weights.len() > MAX_MORPH_WEIGHTS {
                let target_count = source.weights.len();
                return Err(MorphBuildError::TooManyTargets { target_count }.into());
            }
            meshes.add_one(source, uses, materials, options, context);
        }
        Ok(meshes)
    }

    fn add_one(
        &mut self,
        source: model::Mesh<'a>,
        uses: Uses,
        materials: &Materials<'_>,
        options: &Options<'_>,
        context: &mut LoadContext<'_>,
    ) {
        let (index, stem) = (self.drawn.len(), text(source.name).unwrap_or("Mesh".into()));
        let (mut primitives, mut drawn) = (Vec::new(), Vec::new());
        let surfaces = Surfaces::new(source.surfaces.to_vec());
        for (primitive, (surface, vertices)) in surfaces.iter().enumerate() {
            let material = materials.source(surface.material);
            let mut mesh = vertices.mesh(source.weights.len(), options);
            let has_morph_targets = !surface.targets.is_empty();
            if has_morph_targets && !source.target_names.is_empty() {
                mesh.set_morph_target_names(source.target_names.iter().map(Into::into).collect());
            }
            if surface.tangents.is_empty() && material.normal_slot.texture.is_some() {
                // Without UVs there are none to make, and the map is not drawn.
                _ = mesh.generate_tangents();
            }
            let label = GltfAssetLabel::Primitive { mesh: index, primitive }.to_string();
            let (mut rigid, mut skinned, bounds) = (label.clone(), None, mesh.compute_aabb());
            if uses.skinned && !surface.influences.is_empty() {
                if uses.rigid {
                    rigid.push_str("/rigid");
                    context.add_labeled_asset(rigid.clone(), mesh.clone());
                }
                vertices.add_joints(&mut mesh);
                if options.skin_bounds == GltfSkinnedMeshBoundsPolicy::Dynamic
                    && let Err(error) = mesh.generate_skinned_mesh_bounds()
                {
                    warn!("{}#{label} has no bounds to follow its skin: {error}", context.path());
                }
                skinned = Some(label.clone());
            }
            let is_one_of_many = source.surfaces.len() > 1;
            primitives.push(GltfPrimitive {
                index: primitive,
                parent_mesh_index: index,
                name: if is_one_of_many { format!("{stem}.{primitive}") } else { stem.clone() },
                mesh: context.add_labeled_asset(label, mesh),
                material: materials.handle(surface.material),
                extras: None,
                material_extras: extras(material.extras),
            });
            let material = surface.material;
            drawn.push(Primitive { material, bounds, has_morph_targets, rigid, skinned });
        }
        let name = text(source.name).unwrap_or_else(|| format!("GltfMesh{index}"));
        let mesh = GltfMesh { index, name, primitives, extras: extras(source.extras) };
        self.assets
            .push(source.name, context.add_labeled_asset(mesh.asset_label().to_string(), mesh));
        self.drawn.push((source, drawn));
    }
}
