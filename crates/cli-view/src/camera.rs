//! Places a camera: so that a scene fills the picture, or where the file has one.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::{Mat4, Quat, Vec2, Vec3};
use lysa_assets_gpu::format::model::Projection;

/// The tangent of half the vertical field of view, which is about 33 degrees.
const SLOPE: f32 = 0.3;
/// The share of the picture's width or height that the scene takes.
const FILL: f32 = 0.92;

/// From where to look. Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    pub aspect: f32,
}

#[derive(Clone, Copy)]
pub struct Camera {
    /// Camera space to world space.
    pub placement: Mat4,
    pub projection: Mat4,
}

impl Camera {
    /// A camera of the file, on a node at `world`. It keeps its height, and the picture's `aspect`
    /// decides its width. Without a far plane it sees all of `points`.
    pub fn of_file(projection: Projection, world: Mat4, aspect: f32, points: &[Vec3]) -> Self {
        // glTF ignores the scale of a camera's node.
        let (eye, back) = (world.w_axis.truncate(), world.z_axis.truncate().normalize_or(Vec3::Z));
        let right = world.y_axis.truncate().cross(back).normalize_or(Vec3::X);
        let [x, y, z] = [right, back.cross(right), back].map(|axis| axis.extend(0.0));
        let projection = match projection {
            Projection::Perspective { y_fov, near, far, .. } => {
                let farthest = || points.iter().fold(near, |most, at| most.max(at.distance(eye)));
                perspective(y_fov, aspect, near, far.unwrap_or_else(|| 2.0 * farthest()))
            }
            Projection::Orthographic { half_height: y, near, far, .. } => {
                orthographic(-y * aspect, y * aspect, -y, y, near, far)
            }
        };
        Self { placement: Mat4::from_cols(x, y, z, eye.extend(1.0)), projection }
    }

    /// Comes as close as it can with all of `points` in view.
    pub fn framing(points: impl Iterator<Item = Vec3>, view: Viewpoint) -> Self {
        let turn = Quat::from_rotation_y(view.yaw.to_radians())
            * Quat::from_rotation_x(-view.pitch.to_radians());
        let slopes = Vec2::new(view.aspect, 1.0) * SLOPE;
        let inner = slopes * FILL;

        // Slide each of the four sides of the view inward until it touches a point.
        let (mut high, mut low) = (Vec2::NEG_INFINITY, Vec2::INFINITY);
        let (mut nearest, mut farthest) = (f32::NEG_INFINITY, f32::INFINITY);
        for point in points.filter(|point| point.is_finite()).map(|point| turn.inverse() * point) {
            high = high.max(point.truncate() + inner * point.z);
            low = low.min(point.truncate() - inner * point.z);
            (nearest, farthest) = (nearest.max(point.z), farthest.min(point.z));
        }
        let touching = ((high - low) / (2.0 * inner)).max_element();
        let eye = ((high + low) / 2.0).extend(touching.max(nearest + 0.1 * (nearest - farthest)));

        let (near, far) = ((eye.z - nearest) * 0.5, (eye.z - farthest) * 2.0);
        let (eye, near, far) =
            if near.is_normal() { (eye, near, far) } else { (Vec3::Z, 0.5, 2.0) };
        let field_of_view = 2.0 * (SLOPE / view.zoom).atan();
        Self {
            placement: Mat4::from_rotation_translation(turn, turn * eye),
            projection: perspective(field_of_view, view.aspect, near, far),
        }
    }
}
