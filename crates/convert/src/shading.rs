//! A material's colour, metal and roughness, in whichever model the source states them, and the
//! images that they need. Lysa's view and the whole model both start here, and so share images.

use lysa_gltf_import::{Material, SpecularGlossiness, Texture};
use lysa_texture_build::{Alpha, Recipe, Specular};

use crate::images::Request;
use crate::loss::{LossKind, Losses, label};
use crate::report::Role;

pub(crate) const WHITE: [f32; 4] = [1.0; 4];

/// What glTF's default material is called in the output.
pub(crate) const DEFAULT_NAME: &str = "default";

/// Where the factor of a base colour texture goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tint {
    InImage,
    InMaterial,
}

pub(crate) struct BaseColor {
    pub factor: [f32; 4],
    pub map: Option<Request>,
}

pub(crate) struct MetalRough {
    pub metallic: f32,
    pub roughness: f32,
    pub map: Option<Request>,
}

pub(crate) fn note_losses(materials: &[Material], losses: &mut Losses) {
    for material in materials.iter().filter(|m| m.specular_glossiness.is_some() && !m.unlit) {
        let name = label(&material.name, "materials", material.source_index);
        losses.lost(LossKind::Materials, format!("{name} (specular-glossiness)"));
    }
}

pub(crate) fn base_color(material: &Material, alpha: Alpha, tint: Tint) -> BaseColor {
    let Some(source) = specular_of(material) else {
        // An unlit material has no use for the rest of specular-glossiness.
        let diffuse = material.specular_glossiness.as_ref().and_then(|s| s.diffuse_texture);
        return painted(material.base_color, material.base_color_texture.or(diffuse), alpha, tint);
    };
    let specular = specular_inputs(source);
    match source.diffuse_texture.or(source.specular_glossiness_texture) {
        None => BaseColor { factor: specular.factors().base_color, map: None },
        Some(texture) => {
            let recipe = Recipe::specular_color(specular, alpha);
            BaseColor { factor: WHITE, map: Some(Request::new(Role::Albedo, texture, recipe)) }
        }
    }
}

pub(crate) fn painted(
    factor: [f32; 4],
    texture: Option<Texture>,
    alpha: Alpha,
    tint: Tint,
) -> BaseColor {
    let Some(texture) = texture else { return BaseColor { factor, map: None } };
    let (baked, factor) = if tint == Tint::InImage { (factor, WHITE) } else { (WHITE, factor) };
    let alpha = match alpha {
        // The shader multiplies by the factor before it cuts.
        Alpha::Cutout { cutoff } => Alpha::Cutout { cutoff: cutoff / factor[3].max(f32::EPSILON) },
        other => other,
    };
    let recipe = Recipe::color(texture.image, baked, alpha);
    let map = Request { tint: Some(baked), ..Request::new(Role::Albedo, texture, recipe) };
    BaseColor { factor, map: Some(map) }
}

pub(crate) fn metal_rough(material: &Material) -> MetalRough {
    let role = Role::MetallicRoughness;
    let Some(source) = specular_of(material) else {
        let map = material.metallic_roughness_texture.map(|texture| data_map(role, texture));
        return MetalRough { metallic: material.metallic, roughness: material.roughness, map };
    };
    let specular = specular_inputs(source);
    match source.specular_glossiness_texture.or(source.diffuse_texture) {
        None => {
            let nearest = specular.factors();
            MetalRough { metallic: nearest.metallic, roughness: nearest.roughness, map: None }
        }
        Some(texture) => {
            let map = Request::new(role, texture, Recipe::specular_metal_rough(specular));
            MetalRough { metallic: 1.0, roughness: 1.0, map: Some(map) }
        }
    }
}

/// An sRGB image whose alpha is not read.
pub(crate) fn color_map(role: Role, texture: Texture) -> Request {
    Request::new(role, texture, Recipe::color(texture.image, WHITE, Alpha::Opaque))
}

/// A linear image whose alpha is not read.
pub(crate) fn data_map(role: Role, texture: Texture) -> Request {
    Request::new(role, texture, Recipe::data(texture.image, Alpha::Opaque))
}

/// A linear image whose alpha is a number like the others.
pub(crate) fn alpha_map(role: Role, texture: Texture) -> Request {
    Request::new(role, texture, Recipe::data(texture.image, Alpha::Data))
}

pub(crate) fn normal_map(role: Role, texture: Texture) -> Request {
    Request::new(role, texture, Recipe::normal(texture.image))
}

/// The values of specular-glossiness if they are to be converted. They are not for an unlit
/// material, or if the exporter's own fallback has a colour texture that they lack.
pub(crate) fn specular_of(material: &Material) -> Option<&SpecularGlossiness> {
    let specular = material.specular_glossiness.as_ref().filter(|_| !material.unlit);
    specular.filter(|s| s.diffuse_texture.is_some() || material.base_color_texture.is_none())
}

fn specular_inputs(source: &SpecularGlossiness) -> Specular {
    Specular {
        diffuse: source.diffuse_texture.map(|texture| texture.image),
        specular_glossiness: source.specular_glossiness_texture.map(|texture| texture.image),
        diffuse_factor: source.diffuse,
        specular_factor: source.specular,
        glossiness_factor: source.glossiness,
    }
}
