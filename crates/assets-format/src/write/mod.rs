//! A streaming writer.
//!
//! Describe the [`Scene`] with borrowed slices. [`Writer::new`] writes all of it but the pixels,
//! after which the geometry can be dropped. Then hand over the images one at a time, in order; only
//! their sizes must be known beforehand.
//!
//! [`Writer::with_model`] adds the whole model to such a file, and [`Writer::version_2`] writes it
//! alone.
//!
//! The writer refuses whatever the reader would. What only Lysa needs, such as tangents and unique
//! clip names, is up to the caller; `lysa-convert` sees to it.
//!
//! ```
//! use lysa_assets_format::write::{Image, Scene, Writer};
//! use lysa_assets_format::{AssetsPack, ImageFormat};
//!
//! let image = Image { name: "wall", width: 8, height: 8, level_count: 2 };
//! let scene = Scene { images: vec![image], ..Scene::default() };
//! let mut writer = Writer::new(std::io::Cursor::new(Vec::new()), &scene)?;
//! writer.write_image(ImageFormat::BC1_SRGB, [&[0xff; 32][..], &[0xff; 8]])?;
//! let file = writer.finish()?.into_inner();
//!
//! let image = AssetsPack::parse(&file)?.images().next().unwrap();
//! assert_eq!(image.levels().next().unwrap().layout().pitch, 128);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffers;
mod check;
mod chunks;
mod images;
mod model;
mod records;
mod scene;
mod tail;
mod writer;

pub use chunks::StreamBytes;
pub use model::{Model, ModelImage};
pub use scene::{Clip, Image, Mesh, Node, Scene, Surface, Track};
pub use writer::{WriteError, Writer};
