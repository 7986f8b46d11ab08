//! Puts `.assets` scenes, single textures and shaders on the GPU with wgpu.
//!
//! Start at [`wgpu31::Uploader`]. Your own dependency on wgpu chooses the back ends.
//!
//! | Feature | Adds |
//! |---|---|
//! | `decompress` (default) | BC and ASTC textures decoded, on a device that cannot sample them |
//! | `vfs` | loading by name, packed or loose |
//! | `texture` | PNG, JPEG, KTX2, DDS and cooked textures |
//! | `hdr` | Radiance textures too |
//! | `wgsl`, `spirv` | shader modules |
//! | `reload` | textures and shaders that follow their files |
//!
//! ```
//! use lysa_assets_gpu::wgpu31::Uploader;
//!
//! # let writer = lysa_assets_format::write::Writer::new(std::io::Cursor::new(Vec::new()), &Default::default());
//! # let file = writer?.finish()?.into_inner();
//! // A game calls `Uploader::new(&device, &queue)` instead.
//! let Ok(uploader) = Uploader::headless() else { return Ok(()) };
//! let scene = uploader.load_model(&file)?;
//! let world = scene.graph().pose().world_matrices();
//! for (node, matrix) in scene.graph().nodes().iter().zip(world) {
//!     if let Some(mesh) = node.mesh {
//!         println!("draw {} at {:?}", scene.meshes()[mesh].name(), matrix[3]);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod attributes;
mod error;
mod options;
mod pixels;
mod plan;
mod vertex;
pub mod wgpu31;

pub use attributes::MorphOffsets;
pub use error::{Error, ErrorKind, Result};
#[doc(no_inline)]
pub use lysa_assets_format as format;
#[cfg(feature = "texture")]
#[doc(no_inline)]
pub use lysa_decode::texture::{Texture, TextureOptions};
pub use options::{UploadOptions, UploadStats};
pub use vertex::{Bounds, Influence, Vertex};
