#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod bc1;
#[cfg(any(feature = "ktx2", feature = "dds"))]
mod container;
#[cfg(feature = "dds")]
mod dds;
#[cfg(feature = "alloc")]
mod error;
mod format;
#[cfg(feature = "ktx2")]
mod ktx2;
mod layout;
mod masks;
mod quality;
mod table;
#[cfg(feature = "alloc")]
mod texture;

pub use bc1::bc1_has_holes;
#[cfg(feature = "alloc")]
pub use error::Error;
pub use format::{Block, ColorSpace, Sample, TextureFormat};
pub use layout::{LevelLayout, RowPitch, full_chain_len};
pub use masks::ChannelMasks;
pub use quality::Quality;
#[cfg(feature = "alloc")]
pub use texture::{Meaning, Shape, Texture};
