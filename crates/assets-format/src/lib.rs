//! Reads and writes `.assets`, the Lysa engine's scene file.
//!
//! | Layer | Feature | Job |
//! |---|---|---|
//! | [`raw`] | | the records as they lie in the file |
//! | [`model`] | | the whole model of any file, over a `&[u8]` at any alignment, without allocating |
//! | [`AssetsPack`] | | in the same way, what Lysa sees in a version 1 file |
//! | [`keys`] | | how animation keys relate to a node's own transform |
//! | [`Index`], [`scene`] | `alloc` | lookup by index, the node tree, poses and joint matrices |
//! | [`write`](mod@write) | `std` (default) | a streaming writer |
//!
//! ```
//! use lysa_assets_format::{AssetsPack, IDENTITY, write};
//!
//! let surface = write::Surface {
//!     indices: &[0, 1, 2],
//!     positions: &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
//!     ..Default::default()
//! };
//! let scene = write::Scene {
//!     meshes: vec![write::Mesh { name: "triangle", surfaces: vec![surface] }],
//!     nodes: vec![write::Node { name: "sail", mesh: Some(0), transform: IDENTITY, children: &[] }],
//!     ..Default::default()
//! };
//! let file = write::Writer::new(std::io::Cursor::new(Vec::new()), &scene)?.finish()?.into_inner();
//!
//! let pack = AssetsPack::parse(&file)?;
//! for surface in pack.meshes().flat_map(|mesh| mesh.surfaces()) {
//!     assert_eq!(surface.positions()[1].xyz(), [1.0, 0.0, 0.0]);
//! }
//! assert_eq!(pack.index()?.graph().find("sail"), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod codes;
mod cursor;
mod error;
#[cfg(feature = "alloc")]
mod forest;
#[cfg(feature = "alloc")]
mod index;
pub mod keys;
mod layout;
mod material;
pub mod model;
pub mod raw;
mod read;
#[cfg(feature = "alloc")]
pub mod scene;
mod tag;
#[cfg(feature = "std")]
pub mod write;

pub use codes::{AddressMode, CullMode, Filter, Interpolation, TrackKind, Transparency};
pub use error::{ErrorKind, ParseError};
#[cfg(feature = "alloc")]
pub use index::Index;
pub use layout::{ImageFormat, LEVEL_ALIGNMENT, level_count};
pub use lysa_texture_format::{LevelLayout, RowPitch, TextureFormat};
pub use material::{Material, Slot, Texture};
pub use read::{AssetsPack, Clip, ContentHash, Image, Level, Mesh, Node, Surface, Track};

/// An affine transform as four columns, as in glTF: `matrix[3]` is the translation.
pub type Matrix = [[f32; 4]; 4];

/// The transform that changes nothing.
pub const IDENTITY: Matrix =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// The longest name that Lysa's view can hold, in bytes.
pub const MAX_NAME_LEN: usize = 63;
