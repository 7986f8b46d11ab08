//! The labelled assets of nodes and skins.

use bevy::asset::LoadContext;
use bevy::gltf::{GltfMesh, GltfNode, GltfSkin};
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use lysa_assets_format::model::Model;

use super::named::{Named, extras, text};
use super::options::{Options, half_turn};
use super::tree::Tree;

pub fn add_skins(
    model: &Model<'_>,
    options: &Options<'_>,
    context: &mut LoadContext<'_>,
) -> Named<GltfSkin> {
    let turn = half_turn(options.coordinates.rotate_meshes).to_matrix();
    let mut skins = Named::default();
    for (index, source) in model.skins.iter().enumerate() {
        let poses = source.joints.iter().map(|j| Mat4::from_cols_array_2d(&j.inverse_bind) * turn);
        let poses = SkinnedMeshInverseBindposes::from(poses.collect::<Vec<_>>());
        let skin = GltfSkin {
            index,
            name: text(source.name).unwrap_or_else(|| format!("GltfSkin{index}")),
            joints: source.joints.iter().map(|joint| node_handle(joint.node, context)).collect(),
            inverse_bind_matrices: context
                .add_labeled_asset(GltfAssetLabel::InverseBindMatrices(index).to_string(), poses),
            extras: None,
        };
        skins.push(source.name, context.add_labeled_asset(skin.asset_label().to_string(), skin));
    }
    skins
}

pub fn add_nodes(
    tree: &Tree<'_>,
    meshes: &[Handle<GltfMesh>],
    skins: &[Handle<GltfSkin>],
    context: &mut LoadContext<'_>,
) -> Named<GltfNode> {
    let mut nodes = Named::default();
    for (index, node) in tree.nodes.iter().enumerate() {
        let source = &node.source;
        let node = GltfNode {
            index,
            name: node.name.clone(),
            children: source.children.iter().map(|child| node_handle(child, context)).collect(),
            mesh: source.mesh.map(|mesh| meshes[mesh].clone()),
            skin: source.skin.map(|skin| skins[skin].clone()),
            transform: node.transform,
            is_animation_root: node.root == index && node.target.is_some(),
            extras: extras(source.extras),
        };
        nodes.push(source.name, context.add_labeled_asset(node.asset_label().to_string(), node));
    }
    nodes
}

fn node_handle(index: usize, context: &mut LoadContext<'_>) -> Handle<GltfNode> {
    context.get_label_handle(GltfAssetLabel::Node(index).to_string())
}
