//! Lysa refracts nothing, so a material with `KHR_materials_transmission` is blended instead.

use lysa_gltf_import::Material;

use crate::shading::{self, BaseColor, Tint};
use crate::texture::Alpha;

/// How much clear glass lets through. Blending fades highlights too, so the rest keeps it visible.
const CLEAREST: f32 = 0.75;

pub(super) struct Glass<'a> {
    material: &'a Material,
    clearness: f32,
}

impl<'a> Glass<'a> {
    pub const EXTENSION: &'static str = "KHR_materials_transmission";

    /// `None` unless some light passes. None passes through metal.
    pub fn of(material: &'a Material) -> Option<Self> {
        let extension = material.extension(Self::EXTENSION)?;
        let transmission = *extension.factor("transmissionFactor")?.first()?;
        let is_metal = material.metallic >= 1.0 && material.metallic_roughness_texture.is_none();
        let is_glass = transmission > 0.0
            && !is_metal
            && !material.unlit
            && shading::specular_of(material).is_none();
        is_glass.then(|| Self { material, clearness: CLEAREST * transmission.min(1.0) })
    }

    /// The colour, with an alpha that stands for both the material's own and its transmission.
    pub fn base_color(&self, alpha: Alpha) -> BaseColor {
        let Self { material, clearness } = *self;
        let has_metal_map = material.metallic_roughness_texture.is_some();
        let metallic = if has_metal_map { 0.0 } else { material.metallic.max(0.0) };
        let [r, g, b, a] = material.base_color;
        let factor = [r, g, b, coverage(a, alpha) * (1.0 - clearness * (1.0 - metallic))];
        shading::painted(factor, material.base_color_texture, Alpha::Blend, Tint::InImage)
    }
}

/// What a colour's alpha comes to, as Lysa has no cut-off.
pub(super) fn coverage(alpha: f32, meaning: Alpha) -> f32 {
    match meaning {
        Alpha::Blend => alpha,
        Alpha::Mask { cutoff } if alpha < cutoff => 0.0,
        _ => 1.0,
    }
}
