//! Cameras and lights.

/// A camera. Its node places it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`](crate::Scene::extras).
    pub extras: String,
    /// What it sees.
    pub projection: Projection,
}

/// The volume that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// A pyramid.
    Perspective {
        /// The vertical field of view, in radians.
        y_fov: f32,
        /// Width over height, or `None` for that of the viewport.
        aspect_ratio: Option<f32>,
        /// The distance to the near plane.
        z_near: f32,
        /// The distance to the far plane, or `None` if there is none.
        z_far: Option<f32>,
    },
    /// A box.
    Orthographic {
        /// Half its width.
        x_mag: f32,
        /// Half its height.
        y_mag: f32,
        /// The distance to the near plane.
        z_near: f32,
        /// The distance to the far plane.
        z_far: f32,
    },
}

/// A light of `KHR_lights_punctual`. Its node places it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// As in the file.
    pub name: String,
    /// See [`Scene::extras`](crate::Scene::extras).
    pub extras: String,
    /// Where it shines.
    pub kind: LightKind,
    /// Linear RGB.
    pub color: [f32; 3],
    /// In lux if it is directional, else in candela.
    pub intensity: f32,
    /// The distance at which it may be taken to have faded out, or `None` for no limit.
    pub range: Option<f32>,
}

/// Where a light shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// One way, from infinitely far.
    Directional,
    /// Every way from a point.
    Point,
    /// In a cone.
    Spot {
        /// From the cone's axis to where the light starts to fade, in radians.
        inner_cone_angle: f32,
        /// From the axis to where it is gone.
        outer_cone_angle: f32,
    },
}
