#![doc = include_str!("../README.md")]

mod cache;
mod codec;
mod compare;
mod hooks;
mod image;
mod job;
mod memory;
mod plan;
mod queue;
mod recipe;
mod settings;
mod source;
mod stream;

pub use bcn_encode::{Channels, Format, Quality};
pub use cache::{CacheKey, OUTPUT_DIGEST, TextureCache};
pub use codec::Encoding;
pub use compare::{Comparison, Fidelity, Preview};
pub use hooks::{EncodeError, Hooks, ImageStats, WriteImage};
pub use image::PlannedImage;
pub use lysa_texture_format::TextureFormat;
pub use plan::Plan;
pub use recipe::{Alpha, Glass, MetalRough, Recipe, Specular};
pub use settings::{Mips, Settings};
pub use source::{SourceFault, Sources};
