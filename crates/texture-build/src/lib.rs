#![doc = include_str!("../README.md")]

mod cache;
mod codec;
mod compare;
mod encoding;
mod floats;
mod hooks;
mod image;
mod job;
mod memory;
mod plan;
mod queue;
mod recipe;
mod settings;
mod source;
mod standalone;
mod stream;

pub use astc_encode::Block as AstcBlock;
pub use bcn_encode::{Channels, Format, Quality};
pub use cache::{CacheKey, OUTPUT_DIGEST, TextureCache};
pub use compare::{Comparison, Fidelity, Preview};
pub use encoding::{Encoding, HdrEncoding};
pub use hooks::{EncodeError, Hooks, ImageStats, WriteImage};
pub use image::PlannedImage;
pub use lysa_texture_format::{Shape, TextureFormat};
pub use plan::Plan;
pub use recipe::{Alpha, Glass, MetalRough, Recipe, Specular};
pub use settings::{MILD_RDO, Mips, Settings};
pub use source::{SourceFault, Sources};
pub use standalone::{
    Container, MadeTexture, Mode, Platform, TextureError, TextureOptions, TexturePlan, make_texture,
};
