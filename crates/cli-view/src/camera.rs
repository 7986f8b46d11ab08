//! Places a camera so that a scene fills the picture.

use glam::{Mat4, Quat, Vec2, Vec3};
use lysa_assets_gpu::Bounds;
use lysa_assets_gpu::format::Matrix;
use lysa_assets_gpu::wgpu31::GpuScene;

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

pub struct Camera {
    /// Camera space to world space.
    pub placement: Mat4,
    pub projection: Mat4,
}

impl Camera {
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
            projection: glam::camera::rh::proj::directx::perspective(
                field_of_view,
                view.aspect,
                near,
                far,
            ),
        }
    }
}

/// The corners of every surface's box, where the nodes' `world` matrices put them.
pub fn corners<'a>(scene: &'a GpuScene, world: &'a [Matrix]) -> impl Iterator<Item = Vec3> + 'a {
    let shown = scene.graph().nodes().iter().zip(world).filter_map(|(node, matrix)| {
        Some((&scene.meshes()[node.mesh?], Mat4::from_cols_array_2d(matrix)))
    });
    shown.flat_map(|(mesh, matrix)| {
        let corners = mesh.surfaces().iter().flat_map(|surface| box_corners(surface.bounds));
        corners.map(move |corner| matrix.transform_point3(corner))
    })
}

fn box_corners(Bounds { min, max }: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        Vec3::from([0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis]))
    })
}
