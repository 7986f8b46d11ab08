//! The plain scene. Every index in it is in range, and every number is finite.

mod clip;
mod fittings;
mod graph;
mod material;
mod mesh;
mod omission;
mod texture;
mod transform;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use fittings::{Camera, Light, LightKind, Projection};
pub use graph::{Node, Scene};
pub use material::{
    AlphaMode, ExtensionTexture, Factor, Material, MaterialExtension, SpecularGlossiness,
    TextureContent,
};
pub use mesh::{Influences, Joint, Mesh, MorphTarget, Primitive, Skin};
pub use omission::{Omission, OmissionKind};
pub use texture::{Filter, Image, Sampler, Texture, UvTransform, Wrap};
pub use transform::{Matrix, Transform, Trs};
