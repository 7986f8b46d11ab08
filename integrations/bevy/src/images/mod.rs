//! GPU-ready pixels as Bevy's images.

mod error;
mod formats;
mod loader;
mod pixels;
mod reload;

pub use error::ImageError;
pub use formats::gpu_support;
pub use loader::{CookedImageLoader, KTX2_MAGIC, SOURCE_EXTENSIONS};
pub use pixels::Pixels;
pub use reload::reload_all_mips;
