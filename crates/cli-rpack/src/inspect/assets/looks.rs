//! The report's materials, textures, images, lights and cameras.

use std::collections::BTreeMap;

use lysa_assets_format as format;
use lysa_assets_format::model::{self, AlphaMode, LightKind, Projection};
use serde::Serialize;
use serde_json::Value;

use super::words::{extras, variant_name};

#[derive(Serialize)]
pub struct Material<'a> {
    pub name: &'a str,
    pub extras: Value,
    pub cull_mode: String,
    pub transparency: &'static str,
    /// The cut-off of a cut-out, and otherwise 0.
    pub alpha_scissor: f32,
    pub unlit: bool,
    pub albedo: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    emissive: [f32; 3],
    emissive_strength: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    /// The slots that have a texture, by role.
    pub slots: BTreeMap<&'a str, Slot>,
    /// The factors of each of glTF's material extensions. Their textures are among `slots`.
    pub extensions: BTreeMap<&'a str, BTreeMap<&'a str, Vec<f32>>>,
}

#[derive(Serialize)]
pub struct Slot {
    pub texture: usize,
    uv_set: u32,
    transform: [[f32; 2]; 3],
}

#[derive(Serialize)]
pub struct Texture {
    pub image: Option<usize>,
    pub min_filter: String,
    pub mag_filter: String,
    pub address_u: String,
    pub address_v: String,
}

#[derive(Serialize)]
pub struct Image<'a> {
    pub name: &'a str,
    pub format: String,
    pub width: u32,
    pub height: u32,
    pub levels: u32,
    /// All levels, without the file's row padding.
    pub gpu_bytes: u64,
    pub file_bytes: u64,
}

/// A light or a camera.
#[derive(Serialize)]
pub struct Fitting<'a> {
    pub name: &'a str,
    pub extras: Value,
    pub kind: &'static str,
    pub settings: BTreeMap<&'static str, Vec<f32>>,
}

pub fn material(of: model::Material<'_>) -> Material<'_> {
    let roles = ["albedo", "metallic", "roughness", "emissive", "normal", "occlusion"];
    let extended = of.extensions.iter().flat_map(|extension| extension.slots);
    let slots = roles.into_iter().zip(of.slots()).chain(extended.map(|s| (s.name, s.slot)));
    let slots = slots.filter_map(|(role, format::Slot { texture, uv_set, transform })| {
        Some((role, Slot { texture: texture?, uv_set, transform }))
    });
    let extensions = of.extensions.iter().map(|extension| {
        let factors = extension.factors.iter().map(|factor| (factor.name, factor.values.to_vec()));
        (extension.name, factors.collect())
    });
    Material {
        name: of.name,
        extras: extras(of.extras),
        cull_mode: variant_name(of.cull_mode),
        transparency: if of.alpha_mode == AlphaMode::Opaque { "opaque" } else { "alpha" },
        alpha_scissor: if let AlphaMode::Mask { cutoff } = of.alpha_mode { cutoff } else { 0.0 },
        unlit: of.unlit,
        albedo: of.base_color,
        metallic: of.metallic,
        roughness: of.roughness,
        emissive: of.emissive,
        emissive_strength: of.emissive_strength,
        normal_scale: of.normal_scale,
        occlusion_strength: of.occlusion_strength,
        slots: slots.collect(),
        extensions: extensions.collect(),
    }
}

impl Material<'_> {
    /// Lysa's record has factors that Lysa ignores, which the whole model gives as 1.
    pub fn show_unused_factors(&mut self, stored: &format::Material<'_>) {
        self.albedo = stored.albedo;
        self.emissive_strength = stored.emissive_strength;
        self.normal_scale = stored.normal_scale;
    }
}

pub fn texture(texture: format::Texture) -> Texture {
    Texture {
        image: texture.image,
        min_filter: variant_name(texture.min_filter),
        mag_filter: variant_name(texture.mag_filter),
        address_u: variant_name(texture.address_u),
        address_v: variant_name(texture.address_v),
    }
}

pub fn image(image: format::Image<'_>) -> Image<'_> {
    Image {
        name: image.name(),
        format: image.format().to_string(),
        width: image.width(),
        height: image.height(),
        levels: image.level_count(),
        gpu_bytes: image.levels().map(|level| level.layout().tight_len()).sum(),
        file_bytes: image.data().len() as u64,
    }
}

pub fn light(of: model::Light<'_>) -> Fitting<'_> {
    let (kind, cone) = match of.kind {
        LightKind::Directional => ("directional", None),
        LightKind::Point => ("point", None),
        LightKind::Spot { inner_angle, outer_angle } => ("spot", Some([inner_angle, outer_angle])),
    };
    let mut settings = stated([("intensity", Some(of.intensity)), ("range", of.range)]);
    settings.insert("color", of.color.into());
    settings.extend(cone.map(|angles| ("cone", angles.into())));
    Fitting { name: of.name, extras: extras(of.extras), kind, settings }
}

pub fn camera(of: model::Camera<'_>) -> Fitting<'_> {
    let (kind, [first, second], near, far) = match of.projection {
        Projection::Perspective { y_fov, aspect, near, far } => {
            ("perspective", [("y_fov", Some(y_fov)), ("aspect", aspect)], near, far)
        }
        Projection::Orthographic { half_width, half_height, near, far } => {
            let sides = [("half_width", Some(half_width)), ("half_height", Some(half_height))];
            ("orthographic", sides, near, Some(far))
        }
    };
    let settings = stated([first, second, ("near", Some(near)), ("far", far)]);
    Fitting { name: of.name, extras: extras(of.extras), kind, settings }
}

fn stated<const N: usize>(all: [(&str, Option<f32>); N]) -> BTreeMap<&str, Vec<f32>> {
    all.into_iter().filter_map(|(name, value)| Some((name, vec![value?]))).collect()
}
