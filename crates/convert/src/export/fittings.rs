//! Cameras and lights.

use std::f64::consts::FRAC_PI_2;

use lysa_assets_format::model::{Camera, Light, LightKind, Projection};
use serde_json::{Value, json};

use super::json::{Object, number};

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

pub(super) fn camera(camera: Camera<'_>) -> Value {
    let (kind, sides, near, far) = match camera.projection {
        Projection::Perspective { y_fov, aspect, near, far } => {
            ("perspective", [("yfov", Some(y_fov)), ("aspectRatio", aspect)], near, far)
        }
        Projection::Orthographic { half_width, half_height, near, far } => {
            let sides = [("xmag", Some(half_width)), ("ymag", Some(half_height))];
            ("orthographic", sides, near, Some(far))
        }
    };
    let members = sides.into_iter().chain([("znear", Some(near)), ("zfar", far)]);
    let projection = members.fold(Object::default(), |all, (key, x)| all.with(key, x.map(number)));
    Object::labelled(camera.name, camera.extras).with("type", kind).with(kind, projection).into()
}

pub(super) fn light(light: Light<'_>) -> Value {
    // A right angle is the limit, and as an `f32` it rounds to just above it.
    let angle = |radians| number(radians).as_f64().map(|radians| radians.min(FRAC_PI_2));
    let (kind, spot) = match light.kind {
        LightKind::Directional => ("directional", None),
        LightKind::Point => ("point", None),
        LightKind::Spot { inner_angle, outer_angle } => {
            let (inner, outer) = (angle(inner_angle), angle(outer_angle));
            ("spot", Some(json!({ "innerConeAngle": inner, "outerConeAngle": outer })))
        }
    };
    (Object::labelled(light.name, light.extras).with("type", kind).with("spot", spot))
        .with_numbers("color", light.color, [1.0; 3])
        .with_number("intensity", light.intensity, 1.0)
        .with("range", light.range.map(number))
        .into()
}
