//! Materials with glTF's meaning.

use super::list::List;
use super::wire::{wired, wired_enum};
use crate::{CullMode, Slot};

wired! {
    /// A metallic-roughness material. Colours are linear, every texture multiplies its factor, and
    /// each slot has its own UV set. The default is glTF's default material.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Material<'a> {
        /// The name, of any length.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// `None` for a double-sided material. A mirrored node turns its triangles' winding round.
        /// Lysa does not do that, so only its view has `Front`, for what such nodes draw.
        pub cull_mode: CullMode,
        /// What the base colour's alpha means.
        pub alpha_mode: AlphaMode,
        /// Whether the base colour is shown without lighting.
        pub unlit: bool,
        /// With alpha last.
        pub base_color: [f32; 4],
        /// RGB and alpha.
        pub base_color_slot: Slot,
        /// From 0 to 1.
        pub metallic: f32,
        /// The blue channel. A material from glTF has the same slot for roughness.
        pub metallic_slot: Slot,
        /// From 0 to 1.
        pub roughness: f32,
        /// The green channel.
        pub roughness_slot: Slot,
        /// The emitted colour.
        pub emissive: [f32; 3],
        /// Multiplies the emitted colour, with or without a texture.
        pub emissive_strength: f32,
        /// RGB.
        pub emissive_slot: Slot,
        /// Multiplies the normal map's x and y.
        pub normal_scale: f32,
        /// A tangent-space normal map.
        pub normal_slot: Slot,
        /// Indirect light is multiplied by `1 + strength * (occlusion - 1)`.
        pub occlusion_strength: f32,
        /// The red channel.
        pub occlusion_slot: Slot,
        /// Clear coat, sheen, transmission and the like.
        pub extensions: List<'a, Extension<'a>>,
    }

    /// One of glTF's `KHR_materials_*` extensions. A member that is not listed has its default.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Extension<'a> {
        /// glTF's name for it, such as `KHR_materials_sheen`.
        pub name: &'a str,
        /// Its numbers and colours.
        pub factors: List<'a, Factor<'a>>,
        /// Its textures.
        pub slots: List<'a, NamedSlot<'a>>,
    }

    /// A number or colour of an [`Extension`].
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Factor<'a> {
        /// glTF's name for it, such as `sheenColorFactor` or `clearcoatNormalTexture.scale`.
        pub name: &'a str,
        /// One value for a number, three for a colour.
        pub values: List<'a, f32>,
    }

    /// A texture of an [`Extension`].
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct NamedSlot<'a> {
        /// glTF's name for it, such as `sheenColorTexture`.
        pub name: &'a str,
        /// The texture and its UVs.
        pub slot: Slot,
    }
}

wired_enum! {
    /// What a material's alpha means.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum AlphaMode {
        /// Nothing.
        Opaque = 0,
        /// A point is either drawn or not.
        Mask {
            /// The least alpha that is drawn.
            cutoff: f32,
        } = 1,
        /// Opacity.
        Blend = 2,
    }
}

impl Material<'_> {
    /// The base colour, metallic, roughness, emissive, normal and occlusion slots, in that order.
    pub fn slots(&self) -> [Slot; 6] {
        [
            self.base_color_slot,
            self.metallic_slot,
            self.roughness_slot,
            self.emissive_slot,
            self.normal_slot,
            self.occlusion_slot,
        ]
    }
}

impl Default for Material<'_> {
    fn default() -> Self {
        crate::Material::default().into()
    }
}

impl<'a> From<crate::Material<'a>> for Material<'a> {
    /// The material that looks as Lysa draws this one.
    fn from(lysa: crate::Material<'a>) -> Self {
        let slot = |slot: Slot| match slot.texture {
            Some(_) => Slot { uv_set: lysa.normal_slot.uv_set, ..slot },
            None => Slot::default(),
        };
        Self {
            name: lysa.name,
            extras: "",
            cull_mode: lysa.cull_mode,
            alpha_mode: match lysa.transparency {
                crate::Transparency::Opaque => AlphaMode::Opaque,
                _ if lysa.alpha_scissor > 0.0 => AlphaMode::Mask { cutoff: lysa.alpha_scissor },
                _ => AlphaMode::Blend,
            },
            unlit: false,
            base_color: lysa.albedo_slot.texture.map_or(lysa.albedo, |_| [1.0; 4]),
            base_color_slot: slot(lysa.albedo_slot),
            metallic: lysa.metallic,
            metallic_slot: slot(lysa.metallic_slot),
            roughness: lysa.roughness,
            roughness_slot: slot(lysa.roughness_slot),
            emissive: lysa.emissive,
            emissive_strength: lysa.emissive_slot.texture.map_or(1.0, |_| lysa.emissive_strength),
            emissive_slot: slot(lysa.emissive_slot),
            normal_scale: if lysa.normal_scale > 0.0 { lysa.normal_scale } else { 1.0 },
            normal_slot: slot(lysa.normal_slot),
            occlusion_strength: 1.0,
            occlusion_slot: Slot::default(),
            extensions: List::default(),
        }
    }
}
