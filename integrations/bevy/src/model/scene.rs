//! The entities that a model spawns: a root, one for each node, and beneath a node one for each
//! surface and one for its light.

use bevy::animation::AnimatedBy;
use bevy::asset::LoadContext;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, NoFrustumCulling};
use bevy::gltf::{
    GltfMaterialExtras, GltfMaterialName, GltfMeshExtras, GltfMeshName, GltfSceneExtras,
    GltfSceneName, GltfSkinnedMeshBoundsPolicy,
};
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use lysa_assets_format::model::Model;

use super::error::ModelError;
use super::fittings;
use super::materials::Materials;
use super::meshes::Meshes;
use super::named::{extras, insert_some, text};
use super::options::{Options, half_turn};
use super::tree::{Tree, TreeNode};

pub struct Scene<'a> {
    pub model: &'a Model<'a>,
    pub tree: &'a Tree<'a>,
    pub meshes: &'a Meshes<'a>,
    pub materials: &'a Materials<'a>,
    pub options: &'a Options<'a>,
}

impl Scene<'_> {
    /// Handles come from `context`, so that the scene counts as loaded only once they all are.
    pub fn build(&self, context: &mut LoadContext<'_>) -> Result<WorldAsset, ModelError> {
        let (mut world, settings) = (World::new(), self.options.settings);
        let root = self.spawn_root(&mut world);
        let entities: Vec<_> = self.tree.nodes.iter().map(|_| world.spawn_empty().id()).collect();
        let skins = self.skins(&entities, context);
        let (lights, cameras) = (self.model.lights.to_vec(), self.model.cameras.to_vec());
        let mut is_first_camera = true;
        for &index in &self.tree.order {
            let (node, id) = (&self.tree.nodes[index], entities[index]);
            let mut entity = world.entity_mut(id);
            entity.insert((
                Name::new(node.name.clone()),
                node.transform,
                if node.source.visible { Visibility::Inherited } else { Visibility::Hidden },
                ChildOf(node.parent.map_or(root, |parent| entities[parent])),
            ));
            insert_some(&mut entity, extras(node.source.extras));
            if let Some(target) = node.target {
                entity.insert((target, AnimatedBy(entities[node.root])));
                insert_some(&mut entity, (node.root == index).then(AnimationPlayer::default));
            }
            if let Some(camera) = node.source.camera.filter(|_| settings.load_cameras) {
                entity.insert(fittings::camera(&cameras[camera], is_first_camera));
                is_first_camera = false;
            }
            if let Some(mesh) = node.source.mesh.filter(|_| !settings.load_meshes.is_empty()) {
                let skin = node.source.skin.map(|skin| &skins[skin]);
                self.spawn_surfaces(&mut world, id, node, mesh, skin, context);
                if !node.weights.is_empty() {
                    let first = self.meshes.drawn[mesh].1.first();
                    let first = first.map(|first| context.get_label_handle(first.rigid.clone()));
                    world.entity_mut(id).insert(MorphWeights::new(node.weights.clone(), first)?);
                }
            }
            if let Some(light) = node.source.light.filter(|_| settings.load_lights) {
                fittings::insert_light(&mut world.spawn(ChildOf(id)), &lights[light]);
            }
        }
        Ok(WorldAsset::new(world))
    }

    fn spawn_root(&self, world: &mut World) -> Entity {
        let (name, extras) = (text(self.model.scene.name), text(self.model.scene.extras));
        let mut root = world.spawn((
            Name::new(name.clone().unwrap_or_else(|| GltfAssetLabel::Scene(0).to_string())),
            half_turn(self.options.coordinates.rotate_scene_entity),
            Visibility::default(),
        ));
        insert_some(&mut root, name.map(GltfSceneName));
        insert_some(&mut root, extras.map(|value| GltfSceneExtras { value }));
        root.id()
    }

    fn skins(&self, entities: &[Entity], context: &mut LoadContext<'_>) -> Vec<SkinnedMesh> {
        let skins = self.model.skins.iter().enumerate().map(|(index, skin)| SkinnedMesh {
            inverse_bindposes: context
                .get_label_handle(GltfAssetLabel::InverseBindMatrices(index).to_string()),
            joints: skin.joints.iter().map(|joint| entities[joint.node]).collect(),
        });
        skins.collect()
    }

    fn spawn_surfaces(
        &self,
        world: &mut World,
        parent: Entity,
        node: &TreeNode<'_>,
        mesh: usize,
        skin: Option<&SkinnedMesh>,
        context: &mut LoadContext<'_>,
    ) {
        let (mesh, primitives) = &self.meshes.drawn[mesh];
        let stem = text(mesh.name).unwrap_or("Mesh".into());
        for primitive in primitives {
            let material = self.materials.source(primitive.material);
            let skinned = primitive.skinned.as_ref().zip(skin);
            let label = skinned.map_or(&primitive.rigid, |(label, _)| label);
            let name = text(material.name).map_or(stem.clone(), |name| format!("{stem}.{name}"));
            let mut entity = world.spawn((
                Name::new(name),
                Mesh3d(context.get_label_handle(label.clone())),
                half_turn(self.options.coordinates.rotate_meshes),
                ChildOf(parent),
            ));
            if !self.options.settings.load_materials.is_empty() {
                let label = self.materials.standard_label(primitive.material, node.mirrored);
                entity.insert(MeshMaterial3d::<StandardMaterial>(context.get_label_handle(label)));
            }
            if let Some((_, skin)) = skinned {
                entity.insert(skin.clone());
                match self.options.skin_bounds {
                    GltfSkinnedMeshBoundsPolicy::BindPose => {}
                    GltfSkinnedMeshBoundsPolicy::Dynamic => {
                        _ = entity.insert(DynamicSkinnedMeshBounds)
                    }
                    GltfSkinnedMeshBoundsPolicy::NoFrustumCulling => {
                        _ = entity.insert(NoFrustumCulling)
                    }
                }
            }
            let weights =
                primitive.has_morph_targets.then_some(MeshMorphWeights::Reference(parent));
            insert_some(&mut entity, weights);
            insert_some(&mut entity, primitive.bounds);
            insert_some(&mut entity, text(mesh.name).map(GltfMeshName));
            insert_some(&mut entity, text(mesh.extras).map(|value| GltfMeshExtras { value }));
            insert_some(&mut entity, text(material.name).map(GltfMaterialName));
            insert_some(
                &mut entity,
                text(material.extras).map(|value| GltfMaterialExtras { value }),
            );
        }
    }
}
