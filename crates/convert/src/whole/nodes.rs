//! Nodes, and the skins, lights and cameras that hang on them.

use glam::Vec4;
use lysa_assets_format::model;
use lysa_gltf_import::{Camera, Light, LightKind, Projection, Property, Scene, Transform, Trs};

use super::meshes::Meshes;

/// The scene's nodes keep their indices. A joint that lies outside the scene gets a node after them.
pub(super) fn with_skins<'a>(
    scene: &'a Scene,
    meshes: &Meshes<'_>,
) -> (Vec<model::Node<'a>>, Vec<model::Skin<'a>>) {
    let mut nodes = nodes(scene, meshes);
    let skins = scene.skins.iter().map(|skin| {
        let joints = skin.joints.iter().map(|joint| {
            let node = joint.node.unwrap_or_else(|| {
                nodes.push(model::Node { transform: joint.world, ..Default::default() });
                nodes.len() - 1
            });
            model::Joint { node, inverse_bind: joint.inverse_bind }
        });
        model::Skin { name: &skin.name, joints: joints.collect() }
    });
    let skins = skins.collect();
    (nodes, skins)
}

fn nodes<'a>(scene: &'a Scene, meshes: &Meshes<'_>) -> Vec<model::Node<'a>> {
    let mut moves = vec![false; scene.nodes.len()];
    for channel in scene.clips.iter().flat_map(|clip| &clip.channels) {
        moves[channel.node] |= channel.property != Property::Weights;
    }
    let nodes = scene.nodes.iter().zip(moves).map(|(node, moves)| {
        let mesh = meshes.drawn_by(node);
        let trs = match node.transform {
            Transform::Trs(parts) if moves || !follows_from_matrix(&parts) => {
                let Trs { translation, rotation, scale } = parts;
                Some(model::Trs { translation, rotation, scale })
            }
            _ => None,
        };
        model::Node {
            name: &node.name,
            extras: &node.extras,
            visible: node.visible,
            transform: node.transform.matrix(),
            trs,
            mesh,
            skin: mesh.and(node.skin),
            light: node.light,
            camera: node.camera,
            weights: mesh.map(|_| node.weights.clone()).unwrap_or_default().into(),
            children: node.children.clone().into(),
        }
    });
    nodes.collect()
}

/// Not if they flatten it, or shear it with a quaternion that is not of unit length.
fn follows_from_matrix(parts: &Trs) -> bool {
    !parts.scale.contains(&0.0) && Vec4::from(parts.rotation).is_normalized()
}

pub(super) fn light(source: &Light) -> model::Light<'_> {
    model::Light {
        name: &source.name,
        extras: &source.extras,
        color: source.color,
        intensity: source.intensity,
        range: source.range,
        kind: match source.kind {
            LightKind::Directional => model::LightKind::Directional,
            LightKind::Point => model::LightKind::Point,
            LightKind::Spot { inner_cone_angle: inner_angle, outer_cone_angle: outer_angle } => {
                model::LightKind::Spot { inner_angle, outer_angle }
            }
        },
    }
}

pub(super) fn camera(source: &Camera) -> model::Camera<'_> {
    let projection = match source.projection {
        Projection::Perspective { y_fov, aspect_ratio: aspect, z_near: near, z_far: far } => {
            model::Projection::Perspective { y_fov, aspect, near, far }
        }
        Projection::Orthographic { x_mag, y_mag, z_near: near, z_far: far } => {
            model::Projection::Orthographic { half_width: x_mag, half_height: y_mag, near, far }
        }
    };
    model::Camera { name: &source.name, extras: &source.extras, projection }
}
