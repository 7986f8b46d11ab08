//! The uploader for wgpu 31.

mod device;
mod formats;
mod geometry;
mod image;
mod mesh;
mod model;
#[cfg(all(feature = "reload", any(feature = "texture", feature = "wgsl", feature = "spirv")))]
mod reload;
mod sampler;
mod scene;
#[cfg(any(feature = "wgsl", feature = "spirv"))]
mod shader;
mod shared_images;
mod staging;
#[cfg(feature = "texture")]
mod texture;
mod uploader;

pub use device::wanted_features;
pub use mesh::{
    COLOR_LAYOUT, GpuMesh, GpuSurface, INDEX_FORMAT, INFLUENCE_LAYOUT, SECOND_UV_LAYOUT,
    VERTEX_LAYOUT,
};
pub use model::{GpuModel, GpuTexture};
pub use scene::GpuScene;
pub use shared_images::GpuImage;
pub use uploader::Uploader;
pub use wgpu_31 as wgpu;
