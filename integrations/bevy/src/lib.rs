#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod images;
mod layers;
mod lazy;
mod model;
mod plugin;
mod source;

pub use images::{CookedImageLoader, ImageError};
pub use layers::GameFiles;
pub use lazy::{LazyPacks, PackFailed, PackReady};
pub use lysa_lazy_packs as packs;
pub use lysa_vfs as vfs;
pub use model::{ModelError, ModelLoader};
pub use plugin::LysaPlugin;
