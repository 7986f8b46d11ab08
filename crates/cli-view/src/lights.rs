//! The lights of a picture: two that follow the camera, or the file's own.

use glam::{Mat4, Vec3};
use lysa_assets_gpu::format::model::{self, LightKind};
use zerocopy::{Immutable, IntoBytes};

/// The lux that the file's lights are scaled to, which shows a white surface as nearly white.
const WELL_LIT: f32 = 2.5;
/// Enough to make out what the file's lights do not reach.
const DIM_SKY: f32 = 0.08;

pub struct Lighting {
    pub lights: Vec<Light>,
    /// The brightness of the light from all around.
    pub sky: f32,
}

/// As in the shader.
#[derive(Default, Immutable, IntoBytes)]
#[repr(C)]
pub struct Light {
    position: [f32; 3],
    inverse_range: f32,
    direction: [f32; 3],
    cone_scale: f32,
    color: [f32; 3],
    cone_offset: f32,
    is_directional: u32,
    padding: [u32; 3],
}

impl Lighting {
    /// A key light above the camera's left, a fill light on its right, and the sky.
    pub fn studio(camera: Mat4) -> Self {
        let lights = [([-0.5, 0.6, 0.7], [2.0, 1.9, 1.75]), ([0.9, 0.1, 0.3], [0.5; 3])];
        let lights = lights.map(|(toward, color)| Light {
            direction: camera.transform_vector3(-Vec3::from(toward)).normalize().into(),
            color,
            is_directional: 1,
            ..Light::default()
        });
        Self { lights: lights.into(), sky: 1.0 }
    }

    /// Lights of the file, each on a node at the given place.
    pub fn of_file<'a>(
        lights: impl Iterator<Item = (model::Light<'a>, Mat4)>,
        exposure: f32,
    ) -> Self {
        let lights = lights.map(|(light, world)| {
            let (cone_scale, cone_offset) = match light.kind {
                LightKind::Spot { inner_angle, outer_angle } => {
                    let scale = (inner_angle.cos() - outer_angle.cos()).max(1e-3).recip();
                    (scale, -outer_angle.cos() * scale)
                }
                LightKind::Directional | LightKind::Point => (0.0, 1.0),
            };
            Light {
                position: world.w_axis.truncate().into(),
                inverse_range: light.range.map_or(0.0, f32::recip),
                direction: (-world.z_axis.truncate()).normalize_or(Vec3::NEG_Z).into(),
                cone_scale,
                color: light.color.map(|channel| channel * light.intensity * exposure),
                cone_offset,
                is_directional: (light.kind == LightKind::Directional).into(),
                padding: [0; 3],
            }
        });
        Self { lights: lights.collect(), sky: DIM_SKY }
    }

    /// What to multiply these lights by, so that a quarter of `points` are well lit or brighter.
    /// Exporters disagree about units by a factor of several hundred.
    pub fn exposure(&self, points: &[Vec3]) -> f32 {
        const MOST_SAMPLES: usize = 1000;
        let lux = |point: &Vec3| -> f32 {
            let each = self.lights.iter().map(|light| match light.is_directional {
                0 => {
                    Vec3::from(light.color).max_element()
                        / point.distance_squared(light.position.into())
                }
                _ => Vec3::from(light.color).max_element(),
            });
            each.sum()
        };
        let mut found: Vec<_> =
            points.iter().step_by(points.len() / MOST_SAMPLES + 1).map(lux).collect();
        found.sort_by(f32::total_cmp);
        let typical = found.get(found.len() * 3 / 4).filter(|lux| lux.is_normal());
        typical.map_or(1.0, |lux| WELL_LIT / lux)
    }
}
