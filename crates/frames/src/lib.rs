//! One compressed frame of game data: a reversible filter, then Zstandard.
//!
//! A frame holds at most [`MAX_LEN`] bytes and decodes without any other. Its filter rearranges
//! texture blocks, vertices or indices so that like bytes lie together. `lysa-rpack` makes packs of
//! frames.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | [`Decoder`], on the small `ruzstd`. Needs an allocator, but no `std` |
//! | `std` (default) | `zstd::Stream`; with `fast`, the choice of vector code at run time |
//! | `fast` | Decoding with `structured-zstd`: about three times as fast and four times as large |
//! | `encode` | `encode` and `zstd::compress`, on `structured-zstd` |
//!
//! ```
//! # #[cfg(feature = "encode")] {
//! use lysa_frames::{Content, Decoder};
//!
//! let indices: Vec<u8> = (0..9000_u32).flat_map(|i| (i / 3 + i % 3).to_le_bytes()).collect();
//! let stored = lysa_frames::encode(&indices, Content::Indices);
//! assert!(stored.len() < 200);
//!
//! let mut decoded = vec![0; indices.len()];
//! Decoder::new().decode(&stored, &mut decoded)?;
//! assert_eq!(decoded, indices);
//! # }
//! # Ok::<(), lysa_frames::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod decode;
#[cfg(feature = "encode")]
mod encode;
mod error;
mod filter;
mod frame;
pub mod zstd;

pub use decode::Decoder;
#[cfg(feature = "encode")]
pub use encode::{Content, ENCODER_VERSION, cut_point, encode};
pub use error::Error;
pub use frame::{MAX_LEN, compressed_part, hash, max_stored_len};
