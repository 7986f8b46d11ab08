//! Materials, with glTF's meaning.

use std::ffi::c_char;

use lysa_assets_format::model::{AlphaMode, Extension, Material};
use lysa_assets_format::{CullMode, Slot};

use super::values::index;
use crate::owner::LysaOwner;

/// A metallic-roughness material. Colours are linear, and every texture multiplies its factor.
#[repr(C)]
pub struct LysaMaterial {
    /// It need not be unique.
    pub name: *const c_char,
    /// Custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// Which faces are not drawn.
    pub cull: LysaCull,
    /// What the base colour's alpha means.
    pub alpha: LysaAlpha,
    /// For a mask, the least alpha that is drawn.
    pub alpha_cutoff: f32,
    /// Whether the base colour is shown without lighting.
    pub is_unlit: bool,
    /// With alpha last.
    pub base_color: [f32; 4],
    /// RGB and alpha.
    pub base_color_slot: LysaSlot,
    /// From 0 to 1.
    pub metallic: f32,
    /// The blue channel.
    pub metallic_slot: LysaSlot,
    /// From 0 to 1.
    pub roughness: f32,
    /// The green channel.
    pub roughness_slot: LysaSlot,
    /// The emitted colour.
    pub emissive: [f32; 3],
    /// Multiplies the emitted colour.
    pub emissive_strength: f32,
    /// RGB.
    pub emissive_slot: LysaSlot,
    /// Multiplies the normal map's x and y.
    pub normal_scale: f32,
    /// A tangent-space normal map.
    pub normal_slot: LysaSlot,
    /// Indirect light is multiplied by `1 + strength * (occlusion - 1)`.
    pub occlusion_strength: f32,
    /// The red channel.
    pub occlusion_slot: LysaSlot,
    /// Clear coat, sheen, transmission and the like.
    pub extensions: *const LysaExtension,
    /// The length of `extensions`.
    pub extension_count: usize,
}

/// Which faces are not drawn. A mirrored node turns its triangles' winding round.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaCull {
    /// Both sides are drawn.
    None,
    /// Only the back is drawn.
    Front,
    /// Only the front is drawn.
    Back,
}

/// What a material's alpha means.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LysaAlpha {
    /// Nothing.
    Opaque,
    /// A point is either drawn or not.
    Mask,
    /// Opacity.
    Blend,
}

/// A material's use of a texture.
#[repr(C)]
pub struct LysaSlot {
    /// An index into the model's textures, or `LYSA_NONE`.
    pub texture: u32,
    /// Which of a surface's UV sets to use. A surface may lack it.
    pub uv_set: u32,
    /// Three columns: `uv' = u * transform[0] + v * transform[1] + transform[2]`.
    pub transform: [[f32; 2]; 3],
}

/// One of glTF's `KHR_materials_*` extensions. A member that is not listed has its default.
#[repr(C)]
pub struct LysaExtension {
    /// glTF's name for it, such as `KHR_materials_sheen`.
    pub name: *const c_char,
    /// Its numbers and colours.
    pub factors: *const LysaFactor,
    /// The length of `factors`.
    pub factor_count: usize,
    /// Its textures.
    pub slots: *const LysaNamedSlot,
    /// The length of `slots`.
    pub slot_count: usize,
}

/// A number or colour of an extension.
#[repr(C)]
pub struct LysaFactor {
    /// glTF's name for it, such as `sheenColorFactor`.
    pub name: *const c_char,
    /// One for a number, three for a colour.
    pub values: *const f32,
    /// The length of `values`.
    pub value_count: usize,
}

/// A texture of an extension.
#[repr(C)]
pub struct LysaNamedSlot {
    /// glTF's name for it, such as `sheenColorTexture`.
    pub name: *const c_char,
    /// The texture and its UVs.
    pub slot: LysaSlot,
}

impl LysaMaterial {
    pub(super) fn new(owner: &mut LysaOwner, material: Material<'_>) -> Self {
        let (alpha, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (LysaAlpha::Opaque, 0.0),
            AlphaMode::Mask { cutoff } => (LysaAlpha::Mask, cutoff),
            AlphaMode::Blend => (LysaAlpha::Blend, 0.0),
        };
        Self {
            name: owner.text(material.name),
            extras: owner.text(material.extras),
            cull: match material.cull_mode {
                CullMode::None => LysaCull::None,
                CullMode::Front => LysaCull::Front,
                CullMode::Back => LysaCull::Back,
            },
            alpha,
            alpha_cutoff,
            is_unlit: material.unlit,
            base_color: material.base_color,
            base_color_slot: material.base_color_slot.into(),
            metallic: material.metallic,
            metallic_slot: material.metallic_slot.into(),
            roughness: material.roughness,
            roughness_slot: material.roughness_slot.into(),
            emissive: material.emissive,
            emissive_strength: material.emissive_strength,
            emissive_slot: material.emissive_slot.into(),
            normal_scale: material.normal_scale,
            normal_slot: material.normal_slot.into(),
            occlusion_strength: material.occlusion_strength,
            occlusion_slot: material.occlusion_slot.into(),
            extensions: owner.table(&material.extensions, LysaExtension::new),
            extension_count: material.extensions.len(),
        }
    }
}

impl LysaExtension {
    fn new(owner: &mut LysaOwner, extension: Extension<'_>) -> Self {
        Self {
            name: owner.text(extension.name),
            factors: owner.table(&extension.factors, |owner, factor| LysaFactor {
                name: owner.text(factor.name),
                values: owner.array(&factor.values),
                value_count: factor.values.len(),
            }),
            factor_count: extension.factors.len(),
            slots: owner.table(&extension.slots, |owner, named| LysaNamedSlot {
                name: owner.text(named.name),
                slot: named.slot.into(),
            }),
            slot_count: extension.slots.len(),
        }
    }
}

impl From<Slot> for LysaSlot {
    fn from(Slot { texture, uv_set, transform }: Slot) -> Self {
        Self { texture: index(texture), uv_set, transform }
    }
}
