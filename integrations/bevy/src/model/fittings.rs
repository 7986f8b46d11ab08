//! Lights and cameras.

use std::f32::consts::PI;

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use lysa_assets_format::model::{self, Light, LightKind};

use super::named::{extras, insert_some, text};

/// Where a light has no range, which Bevy's must.
const DEFAULT_RANGE: f32 = 20.0;

pub fn insert_light(entity: &mut EntityWorldMut<'_>, light: &Light<'_>) {
    let color = Color::srgb_from_array(light.color);
    let (lumens, range) = (light.intensity * PI * 4.0, light.range.unwrap_or(DEFAULT_RANGE));
    match light.kind {
        LightKind::Directional => {
            entity.insert(DirectionalLight { color, illuminance: light.intensity, ..default() })
        }
        LightKind::Point => {
            entity.insert(PointLight { color, intensity: lumens, range, ..default() })
        }
        LightKind::Spot { inner_angle, outer_angle } => entity.insert(SpotLight {
            color,
            intensity: lumens,
            range,
            radius: light.range.unwrap_or(0.0),
            inner_angle,
            outer_angle,
            ..default()
        }),
    };
    insert_some(entity, text(light.name).map(Name::new));
    insert_some(entity, extras(light.extras));
}

pub fn camera(camera: &model::Camera<'_>, is_active: bool) -> impl Bundle {
    let projection = match camera.projection {
        model::Projection::Perspective { y_fov, aspect, near, far } => {
            let usual = PerspectiveProjection::default();
            let (aspect_ratio, far) =
                (aspect.unwrap_or(usual.aspect_ratio), far.unwrap_or(usual.far));
            Projection::from(PerspectiveProjection { fov: y_fov, aspect_ratio, near, far, ..usual })
        }
        model::Projection::Orthographic { half_width, near, far, .. } => {
            let scaling_mode = ScalingMode::FixedHorizontal { viewport_width: half_width };
            let usual = OrthographicProjection::default_3d();
            Projection::from(OrthographicProjection { near, far, scaling_mode, ..usual })
        }
    };
    (Camera3d::default(), Camera { is_active, ..default() }, projection)
}
