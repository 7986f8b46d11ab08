//! Nodes and what hangs on them.

use super::list::List;
use super::wire::{wired, wired_enum};
use crate::{IDENTITY, Matrix};

wired! {
    /// A place in the tree. Nodes that are nobody's child are the roots.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Node<'a> {
        /// The name, of any length. It need not be unique.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// Whether its mesh and light show, and those of its descendants may.
        pub visible: bool,
        /// At rest, relative to its parent.
        pub transform: Matrix,
        /// What `transform` was made from. A matrix does not say which axes are mirrored, so a
        /// node that clips move should have this, as should one with a scale of zero.
        pub trs: Option<Trs>,
        /// The mesh that it draws.
        pub mesh: Option<usize>,
        /// The skin that bends the mesh, in which case the node's own place is ignored.
        pub skin: Option<usize>,
        /// The light that it carries, shining along its -Z.
        pub light: Option<usize>,
        /// The camera that it carries, looking along its -Z with +Y up.
        pub camera: Option<usize>,
        /// Morph weights that replace those of the mesh, unless this is empty.
        pub weights: List<'a, f32>,
        /// Indices of nodes.
        pub children: List<'a, usize>,
    }

    /// A scale, then a rotation, then a translation.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Trs {
        /// In the parent's space.
        pub translation: [f32; 3],
        /// A quaternion: x, y, z, w.
        pub rotation: [f32; 4],
        /// Negative along a mirrored axis.
        pub scale: [f32; 3],
    }

    /// The joints that bend a mesh.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Skin<'a> {
        /// The name, of any length.
        pub name: &'a str,
        /// What [`Influences::joints`](super::Influences::joints) refers to.
        pub joints: List<'a, Joint>,
    }

    /// A joint moves a vertex into the scene by its node's world matrix times `inverse_bind`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Joint {
        /// The node that it follows.
        pub node: usize,
        /// From the mesh's space to the joint's.
        pub inverse_bind: Matrix,
    }

    /// A light, as in glTF's `KHR_lights_punctual`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Light<'a> {
        /// The name, of any length.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// Linear RGB.
        pub color: [f32; 3],
        /// In lux for a directional light, otherwise in candela.
        pub intensity: f32,
        /// The distance at which it has faded to nothing.
        pub range: Option<f32>,
        /// Where its light goes.
        pub kind: LightKind,
    }

    /// A camera, as in glTF.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Camera<'a> {
        /// The name, of any length.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// What it sees.
        pub projection: Projection,
    }
}

wired_enum! {
    /// Where a [`Light`]'s light goes.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum LightKind {
        /// One way, from infinitely far.
        Directional = 0,
        /// Every way.
        Point = 1,
        /// In a cone.
        Spot {
            /// Radians from the axis, where it starts to fade.
            inner_angle: f32,
            /// Radians from the axis, where it ends.
            outer_angle: f32,
        } = 2,
    }
}

wired_enum! {
    /// What a [`Camera`] sees.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Projection {
        /// A pyramid.
        Perspective {
            /// From top to bottom, in radians.
            y_fov: f32,
            /// Width over height. `None` leaves it to the window.
            aspect: Option<f32>,
            /// The distance of the near plane.
            near: f32,
            /// The distance of the far plane, if there is one.
            far: Option<f32>,
        } = 0,
        /// A box.
        Orthographic {
            /// glTF's `xmag`.
            half_width: f32,
            /// glTF's `ymag`.
            half_height: f32,
            /// The distance of the near plane.
            near: f32,
            /// The distance of the far plane.
            far: f32,
        } = 1,
    }
}

impl Default for Node<'_> {
    fn default() -> Self {
        Self {
            name: "",
            extras: "",
            visible: true,
            transform: IDENTITY,
            trs: None,
            mesh: None,
            skin: None,
            light: None,
            camera: None,
            weights: List::default(),
            children: List::default(),
        }
    }
}
