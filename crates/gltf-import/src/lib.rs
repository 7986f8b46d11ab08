//! Reads any glTF 2.0 file into one plain, checked [`Scene`].
//!
//! [`import`] takes the file as a [`Blob`], in memory or on disk, and asks a callback for its side
//! files. [`DiskFiles`] is that callback for a folder. Images stay encoded, and those on disk stay
//! there until they are read. [`links`] lists the side files without opening any.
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
mod material;
mod read;
mod scene;
mod transform;
mod uri;

use std::io;

pub use blob::Blob;
#[doc(no_inline)]
pub use bytes::Bytes;
pub use disk::DiskFiles;
pub use error::{Error, MissingFile};
pub use links::{Link, LinkKind, links};
pub use material::{
    AlphaMode, Filter, Image, Material, Sampler, SpecularGlossiness, Texture, UvTransform, Wrap,
};
pub use scene::{
    Channel, Clip, Influences, Interpolation, Joint, Mesh, MorphTarget, Node, Omission,
    OmissionKind, Primitive, Property, Scene, Skin,
};
pub use transform::{Matrix, Transform, Trs};

/// What to read from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the scene to read or, if no scene has that name, its index. Without it, the
    /// default scene is read, else the first, else every node.
    pub scene: Option<String>,
    /// Leaves a morph target empty if its default weight is zero everywhere. This saves much memory
    /// when the weights will never change.
    pub skip_idle_morph_targets: bool,
    /// Takes a texture's WebP or KTX2 image even if it has a PNG or JPEG fallback, as viewers do.
    pub prefer_extension_images: bool,
}

/// Reads one scene of a `.gltf` or `.glb` file, which are told apart by content.
///
/// `side_file` is called for each buffer and image that the scene uses. It gets a decoded path with
/// `/` separators, relative to the file's folder. The path may begin with `../` or be absolute, so
/// the callback decides what a file may reach; [`DiskFiles`] does that for a folder.
///
/// # Errors
///
/// If the file is damaged, needs an unsupported extension, or would decode to far more than its
/// size accounts for. Side files that cannot be opened are listed together.
pub fn import(
    file: impl Into<Blob>,
    mut side_file: impl FnMut(&str) -> io::Result<Blob>,
    options: &Options,
) -> Result<Scene, Error> {
    read::scene(&file.into(), &mut side_file, options)
}
