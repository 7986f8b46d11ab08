//! One glTF material in the terms of Lysa's shaders.

use lysa_assets_format::{self as assets, Slot, Transparency};
use lysa_gltf_import::{AlphaMode, Material, Texture};
use lysa_texture_build::Alpha;

use super::glass::{Glass, coverage};
use crate::images::Request;
use crate::report::Role;
use crate::shading::{self, BaseColor, MetalRough, Tint};

/// Asks for its images in order of importance. A slot's texture is an index into `requests`.
pub(super) fn translate(
    source: &Material,
    requests: &mut Vec<Request>,
) -> assets::Material<'static> {
    let mut translator = Translator { source, requests, material: assets::Material::default() };
    let material = &mut translator.material;
    (material.transparency, material.alpha_scissor) = match alpha_mode(source) {
        AlphaMode::Opaque => (Transparency::Opaque, 0.0),
        // Only a non-zero scissor tells a cut-out from a blend.
        AlphaMode::Mask { cutoff } => (Transparency::Alpha, cutoff.clamp(1.0 / 255.0, 1.0)),
        AlphaMode::Blend => (Transparency::Alpha, 0.0),
    };
    if source.unlit {
        translator.unlit()
    } else {
        translator.lit()
    }
    translator.material
}

/// The mode that Lysa draws it in.
pub(super) fn alpha_mode(source: &Material) -> AlphaMode {
    if Glass::of(source).is_some() { AlphaMode::Blend } else { source.alpha_mode }
}

/// The UV sets of the textures that Lysa shows, starting with the one whose loss would show most.
pub(super) fn uv_sets_by_priority(source: &Material) -> Vec<usize> {
    let mut requests = Vec::new();
    translate(source, &mut requests);
    requests.iter().map(|request| request.texture.uv_set).collect()
}

struct Translator<'a> {
    source: &'a Material,
    requests: &'a mut Vec<Request>,
    material: assets::Material<'static>,
}

impl Translator<'_> {
    fn lit(&mut self) {
        let (source, alpha) = (self.source, self.alpha());
        match Glass::of(source) {
            Some(glass) => self.paint(glass.base_color(alpha), Alpha::Blend),
            // Lysa's albedo texture replaces the colour.
            None => self.paint(shading::base_color(source, alpha, Tint::InImage), alpha),
        }
        let normals = source.normal_texture.map(|map| shading::normal_map(Role::Normal, map));
        self.material.normal_slot = self.slot(normals);
        // Lysa's loader turns a scale of 0 or less into 1.
        self.material.normal_scale = source.normal_scale.abs().max(1e-6);
        self.emit(source.emissive, source.emissive_texture, source.emissive_strength);

        let MetalRough { metallic, roughness, map } = shading::metal_rough(source);
        (self.material.metallic, self.material.roughness) = (metallic, roughness);
        self.material.roughness_slot = self.slot(map);
        self.material.metallic_slot = self.material.roughness_slot;
    }

    /// A black metal reflects nothing, so only the emitted colour shows. The albedo carries alpha.
    fn unlit(&mut self) {
        let alpha = self.alpha();
        let BaseColor { factor: [r, g, b, a], map } =
            shading::base_color(self.source, alpha, Tint::InMaterial);
        let texture = map.map(|map| map.texture);
        self.emit([r, g, b], texture, 1.0);
        let cut_out = texture.filter(|_| alpha != Alpha::Opaque);
        self.paint(shading::painted([0.0, 0.0, 0.0, a], cut_out, alpha, Tint::InImage), alpha);
    }

    fn paint(&mut self, BaseColor { factor: [r, g, b, a], map }: BaseColor, alpha: Alpha) {
        self.material.albedo = [r, g, b, if map.is_some() { a } else { coverage(a, alpha) }];
        self.material.albedo_slot = self.slot(map);
    }

    /// Lysa ignores the strength when there is no texture, so it is then folded into the colour.
    fn emit(&mut self, color: [f32; 3], texture: Option<Texture>, strength: f32) {
        self.material.emissive_slot =
            self.slot(texture.map(|map| shading::color_map(Role::Emissive, map)));
        (self.material.emissive, self.material.emissive_strength) = match texture {
            Some(_) => (color, strength),
            None => (color.map(|channel| (channel * strength).min(f32::MAX)), 1.0),
        };
    }

    fn alpha(&self) -> Alpha {
        match self.source.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask { cutoff } => Alpha::Mask { cutoff },
            AlphaMode::Blend => Alpha::Blend,
        }
    }

    /// A surface has one UV set in Lysa, so every slot names set 0.
    fn slot(&mut self, map: Option<Request>) -> Slot {
        let Some(map) = map else { return Slot::default() };
        let transform = map.texture.transform.columns();
        self.requests.push(map);
        Slot { texture: Some(self.requests.len() - 1), uv_set: 0, transform }
    }
}
