//! Materials and textures as plain values, which the reader gives and the writer takes.

use crate::{AddressMode, CullMode, Filter, Transparency};

/// An image and how to sample it. Mip levels are always blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// The image's index. The writer refuses `None`, which makes Lysa misnumber later textures.
    pub image: Option<usize>,
    /// The filter for a texture drawn smaller than it is.
    pub min_filter: Filter,
    /// The filter for a texture drawn larger than it is.
    pub mag_filter: Filter,
    /// What lies beyond the left and right edges.
    pub address_u: AddressMode,
    /// What lies beyond the top and bottom edges.
    pub address_v: AddressMode,
}

impl Texture {
    /// A repeating, linearly filtered texture.
    pub const fn new(image: usize) -> Self {
        Self {
            image: Some(image),
            min_filter: Filter::Linear,
            mag_filter: Filter::Linear,
            address_u: AddressMode::Repeat,
            address_v: AddressMode::Repeat,
        }
    }
}

/// A material's use of a texture. The default has no texture and the identity transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// The texture's index.
    pub texture: Option<usize>,
    /// Which of a surface's UV sets to use. Lysa takes the normal slot's for all five.
    pub uv_set: u32,
    /// The columns of the UV transform: `uv' = u * t[0] + v * t[1] + t[2]`.
    pub transform: [[f32; 2]; 3],
}

impl Default for Slot {
    fn default() -> Self {
        Self { texture: None, uv_set: 0, transform: [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]] }
    }
}

/// A metallic-roughness material. The default is glTF's default material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material<'a> {
    /// Its name.
    pub name: &'a str,
    /// Which faces are not drawn.
    pub cull_mode: CullMode,
    /// Whether alpha counts.
    pub transparency: Transparency,
    /// The cut-off of a cut-out, or 0 for a blended material. Lysa itself always blends.
    pub alpha_scissor: f32,
    /// The linear base colour and alpha.
    pub albedo: [f32; 4],
    /// A texture here replaces `albedo`; it does not multiply it.
    pub albedo_slot: Slot,
    /// From 0 to 1.
    pub metallic: f32,
    /// Its blue channel multiplies `metallic`.
    pub metallic_slot: Slot,
    /// From 0 to 1.
    pub roughness: f32,
    /// Its green channel multiplies `roughness`.
    pub roughness_slot: Slot,
    /// The linear emitted colour.
    pub emissive: [f32; 3],
    /// Multiplies the emissive texture, and is ignored without one.
    pub emissive_strength: f32,
    /// Multiplies `emissive`.
    pub emissive_slot: Slot,
    /// A tangent-space normal map with all three components.
    pub normal_slot: Slot,
    /// Multiplies the normal map's x and y. Zero or less counts as 1.
    pub normal_scale: f32,
}

impl Material<'_> {
    /// The albedo, metallic, roughness, emissive and normal slots, in that order.
    pub fn slots(&self) -> [Slot; 5] {
        [
            self.albedo_slot,
            self.metallic_slot,
            self.roughness_slot,
            self.emissive_slot,
            self.normal_slot,
        ]
    }
}

impl Default for Material<'_> {
    fn default() -> Self {
        Self {
            name: "",
            cull_mode: CullMode::Back,
            transparency: Transparency::Opaque,
            alpha_scissor: 0.0,
            albedo: [1.0; 4],
            albedo_slot: Slot::default(),
            metallic: 1.0,
            metallic_slot: Slot::default(),
            roughness: 1.0,
            roughness_slot: Slot::default(),
            emissive: [0.0; 3],
            emissive_strength: 1.0,
            emissive_slot: Slot::default(),
            normal_slot: Slot::default(),
            normal_scale: 1.0,
        }
    }
}
