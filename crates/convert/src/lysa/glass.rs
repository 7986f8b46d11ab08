//! Lysa refracts nothing, so a material with `KHR_materials_transmission` is blended instead.

use lysa_gltf_import::{Material, Texture};
use lysa_texture_build::{Alpha, Recipe};

use crate::images::Request;
use crate::report::Role;
use crate::shading::{self, BaseColor, WHITE};

/// How much clear glass lets through. Blending fades highlights too, so the rest keeps it visible.
const CLEAREST: f32 = 0.75;

pub(super) struct Glass<'a> {
    material: &'a Material,
    clearness: f32,
    transmission_map: Option<Texture>,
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
        is_glass.then(|| Self {
            material,
            clearness: CLEAREST * transmission.min(1.0),
            transmission_map: extension.textures.first().map(|slot| slot.texture),
        })
    }

    /// The colour, with an alpha that stands for both the material's own and its transmission.
    pub fn base_color(&self, alpha: Alpha) -> BaseColor {
        let Self { material, clearness, transmission_map } = *self;
        let (factor, metallic) = (material.base_color, material.metallic.clamp(0.0, 1.0));
        let metal_map = material.metallic_roughness_texture.filter(|_| metallic > 0.0);
        let Some(texture) = material.base_color_texture.or(transmission_map).or(metal_map) else {
            let [r, g, b, a] = factor;
            let opacity = coverage(a, alpha) * (1.0 - clearness * (1.0 - metallic));
            return BaseColor { factor: [r, g, b, opacity], map: None };
        };
        // Only images that lie alike on the surface can be multiplied texel by texel.
        let aligned = |map: Option<Texture>| {
            let lies_alike =
                |map: &Texture| (map.uv_set, map.transform) == (texture.uv_set, texture.transform);
            map.filter(lies_alike).map(|map| map.image)
        };
        let metal = aligned(metal_map);
        let recipe = Recipe::glass(lysa_texture_build::Glass {
            color: aligned(material.base_color_texture),
            factor,
            alpha,
            transmission: aligned(transmission_map),
            clearness,
            metal,
            metallic: if metal_map.is_some() && metal.is_none() { 0.0 } else { metallic },
        });
        BaseColor { factor: WHITE, map: Some(Request::new(Role::Albedo, texture, recipe)) }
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
