//! Image files to one finished KTX2 or DDS file: a flat texture, a cube map or an array.

mod container;
mod error;
mod layers;
mod levels;
mod options;
mod plan;

pub use container::Container;
pub use error::TextureError;
pub use options::{Mode, Platform, TextureOptions};
pub use plan::{MadeTexture, TexturePlan, make_texture};
