//! Nodes and what hangs on them.

use std::ffi::c_char;

use lysa_assets_format::keys::Rest;
use lysa_assets_format::model::{Camera, Light, LightKind, Projection, Trs};
use lysa_assets_format::scene::{SceneNode, SceneSkin};

use super::values::{LysaMatrix, index};
use crate::owner::LysaOwner;

/// A place in the tree. Each index is into the model's array of that name, or `LYSA_NONE`.
#[repr(C)]
pub struct LysaNode {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// Whether it and all its ancestors are visible.
    pub is_visible: bool,
    /// It may come after this node.
    pub parent: u32,
    /// The mesh that it draws.
    pub mesh: u32,
    /// The skin that bends the mesh, in which case the node's own place is ignored.
    pub skin: u32,
    /// The light that it carries, shining along its -Z.
    pub light: u32,
    /// The camera that it carries, looking along its -Z with +Y up.
    pub camera: u32,
    /// At rest, relative to its parent.
    pub transform: LysaMatrix,
    /// The same in parts, which a clip's tracks replace.
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Negative along a mirrored axis.
    pub scale: [f32; 3],
    /// Indices of nodes.
    pub children: *const u32,
    /// The length of `children`.
    pub child_count: usize,
    /// At rest, one for each morph target of its mesh.
    pub weights: *const f32,
    /// The length of `weights`.
    pub weight_count: usize,
}

/// The joints that bend a mesh.
#[repr(C)]
pub struct LysaSkin {
    /// It may be "".
    pub name: *const c_char,
    /// The node that each joint follows.
    pub joints: *const u32,
    /// For each joint, from the mesh's space to the joint's.
    pub inverse_binds: *const LysaMatrix,
    /// The length of both.
    pub joint_count: usize,
}

/// A light, as in glTF's `KHR_lights_punctual`.
#[repr(C)]
pub struct LysaLight {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// Where its light goes.
    pub kind: LysaLightKind,
    /// Linear RGB.
    pub color: [f32; 3],
    /// In lux for a directional light, otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing, which may be infinite.
    pub range: f32,
    /// For a spot: radians from the axis, where it starts to fade.
    pub inner_angle: f32,
    /// For a spot: radians from the axis, where it ends.
    pub outer_angle: f32,
}

/// Where a light goes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaLightKind {
    /// One way, from infinitely far.
    Directional,
    /// Every way.
    Point,
    /// In a cone.
    Spot,
}

/// A camera, as in glTF. What does not apply is 0.
#[repr(C)]
#[derive(Default)]
pub struct LysaCamera {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// Whether it sees a box and not a pyramid.
    pub is_orthographic: bool,
    /// Of a pyramid: from top to bottom, in radians.
    pub y_fov: f32,
    /// Of a pyramid: width over height, or 0 to leave it to the window.
    pub aspect: f32,
    /// Of a box.
    pub half_width: f32,
    /// Of a box.
    pub half_height: f32,
    /// The distance of the near plane.
    pub z_near: f32,
    /// The distance of the far plane, which may be infinite.
    pub z_far: f32,
}

impl LysaNode {
    pub(super) fn new(owner: &mut LysaOwner, node: &SceneNode) -> Self {
        let Trs { translation, rotation, scale } = node.trs.unwrap_or_else(|| {
            let rest = Rest::of(&node.transform);
            Trs { translation: rest.translation(), rotation: rest.rotation(), scale: rest.scale() }
        });
        Self {
            name: owner.text(&node.name),
            extras: owner.text(&node.extras),
            is_visible: node.visible,
            parent: index(node.parent),
            mesh: index(node.mesh),
            skin: index(node.skin),
            light: index(node.light),
            camera: index(node.camera),
            transform: node.transform.into(),
            translation,
            rotation,
            scale,
            children: owner.array(node.children.iter().map(|&child| child as u32)),
            child_count: node.children.len(),
            weights: owner.array(node.weights.clone()),
            weight_count: node.weights.len(),
        }
    }
}

impl LysaSkin {
    pub(super) fn new(owner: &mut LysaOwner, skin: &SceneSkin) -> Self {
        Self {
            name: owner.text(&skin.name),
            joints: owner.array(skin.joints.iter().map(|joint| joint.node as u32)),
            inverse_binds: owner.array(skin.joints.iter().map(|joint| joint.inverse_bind.into())),
            joint_count: skin.joints.len(),
        }
    }
}

impl LysaLight {
    pub(super) fn new(owner: &mut LysaOwner, light: Light<'_>) -> Self {
        let (kind, inner_angle, outer_angle) = match light.kind {
            LightKind::Directional => (LysaLightKind::Directional, 0.0, 0.0),
            LightKind::Point => (LysaLightKind::Point, 0.0, 0.0),
            LightKind::Spot { inner_angle, outer_angle } => {
                (LysaLightKind::Spot, inner_angle, outer_angle)
            }
        };
        Self {
            name: owner.text(light.name),
            extras: owner.text(light.extras),
            kind,
            color: light.color,
            intensity: light.intensity,
            range: light.range.unwrap_or(f32::INFINITY),
            inner_angle,
            outer_angle,
        }
    }
}

impl LysaCamera {
    pub(super) fn new(owner: &mut LysaOwner, camera: Camera<'_>) -> Self {
        let (name, extras) = (owner.text(camera.name), owner.text(camera.extras));
        let named = Self { name, extras, ..Self::default() };
        match camera.projection {
            Projection::Perspective { y_fov, aspect, near, far } => Self {
                y_fov,
                aspect: aspect.unwrap_or(0.0),
                z_near: near,
                z_far: far.unwrap_or(f32::INFINITY),
                ..named
            },
            Projection::Orthographic { half_width, half_height, near: z_near, far: z_far } => {
                Self { is_orthographic: true, half_width, half_height, z_near, z_far, ..named }
            }
        }
    }
}
