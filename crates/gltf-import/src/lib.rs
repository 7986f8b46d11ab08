//! Reads any glTF 2.0 file into one plain, checked [`Scene`].
//!
//! [`import`] takes the file as a [`Blob`], in memory or on disk, and asks a callback for its side
//! files. [`DiskFiles`] is that callback for a folder. Images stay encoded, and those on disk stay
//! there until they are read. [`links`] lists the side files, [`needed_links`] those that a scene uses,
//! and [`check`] finds the faults of the JSON, all without opening any.
//!
//! ```
//! use lysa_gltf_import::{Blob, Options, import};
//!
//! let gltf = r#"{
//!     "asset": { "version": "2.0" },
//!     "nodes": [{ "name": "Sail", "mesh": 0 }],
//!     "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
//!     "accessors": [{ "bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3 }],
//!     "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
//!     "buffers": [{ "uri": "the%20sail.bin", "byteLength": 9 }]
//! }"#;
//! let side_file = |path: &str| {
//!     assert_eq!(path, "the sail.bin");
//!     Ok(Blob::from(vec![0, 0, 0, 1, 0, 0, 0, 2, 0]))
//! };
//! let scene = import(gltf.as_bytes(), side_file, &Options::default())?;
//! assert_eq!(scene.nodes[0].name, "Sail");
//! assert_eq!(scene.meshes[0].primitives[0].positions[2], [0.0, 2.0, 0.0]);
//! # Ok::<(), lysa_gltf_import::Error>(())
//! ```
//!
//! # Features
//!
//! None is on by default. A file that needs a missing one is refused with that feature's name.
//!
//! - `draco`: `KHR_draco_mesh_compression`.
//! - `meshopt`: `EXT_meshopt_compression` and `KHR_meshopt_compression`.
//! - `threads`: decodes primitives in parallel, on the current rayon pool.

mod blob;
mod data;
mod disk;
mod document;
mod error;
mod links;
mod notes;
mod options;
mod read;
mod scene;
mod uri;

pub use blob::Blob;
#[doc(no_inline)]
pub use bytes::Bytes;
pub use disk::DiskFiles;
pub use error::{Error, MissingFile};
pub use links::{Link, LinkKind, links};
pub use options::Options;
pub use read::{check, import, needed_links};
pub use scene::*;
