//! Puts `.assets` scenes, single textures and shaders on the GPU with wgpu.
//!
//! Each major version of wgpu has its own feature and module, so a later one arrives beside the
//! old and breaks no program. What does not mention wgpu lives here at the root.
//!
//! | Feature | Adds |
//! |---|---|
//! | `wgpu-31` (default) | the `wgpu31` module and its `Uploader`. Your own dependency on wgpu chooses the back ends |
//! | `decompress` (default) | BC textures as RGBA8, on a device that cannot sample them |
//! | `vfs` | loading by name, packed or loose |
//! | `texture` | PNG, JPEG and KTX2 textures |
//! | `wgsl`, `spirv` | shader modules |
//! | `reload` | textures and shaders that follow their files |
//!
//! ```
//! # #[cfg(feature = "wgpu-31")] {
//! use lysa_assets_gpu::wgpu31::Uploader;
//!
//! # let writer = lysa_assets_format::write::Writer::new(std::io::Cursor::new(Vec::new()), &Default::default());
//! # let file = writer?.finish()?.into_inner();
//! // A game calls `Uploader::new(&device, &queue)` instead.
//! let Ok(uploader) = Uploader::headless() else { return Ok(()) };
//! let scene = uploader.load(&file)?;
//! let world = scene.graph().pose().world_matrices();
//! for (node, matrix) in scene.graph().nodes().iter().zip(world) {
//!     if let Some(mesh) = node.mesh {
//!         println!("draw {} at {:?}", scene.meshes()[mesh].name(), matrix[3]);
//!     }
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "wgpu-31"),
    allow(dead_code, reason = "only a wgpu module uses the rest")
)]

mod error;
mod options;
mod pixels;
mod plan;
mod vertex;
#[cfg(feature = "wgpu-31")]
pub mod wgpu31;

pub use error::{Error, ErrorKind, Result};
#[doc(no_inline)]
pub use lysa_assets_format as format;
#[cfg(feature = "texture")]
#[doc(no_inline)]
pub use lysa_decode::texture::{Texture, TextureOptions};
pub use options::{UploadOptions, UploadStats};
pub use vertex::{Bounds, Vertex};
