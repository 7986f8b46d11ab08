//! Converted models: `.assets` files of any version, with all that their source had.

use std::fmt;

use lysa_assets_format::ErrorKind::UnsupportedVersion;
use lysa_assets_format::ParseError;
#[doc(no_inline)]
pub use lysa_assets_format::{self as format, model::Model, scene::SceneGraph};
use lysa_vfs::Vfs;

use crate::error::not_a;
use crate::{Bytes, Error, ErrorKind, Result};

/// A checked `.assets` file.
#[derive(Clone, PartialEq)]
pub struct ModelFile {
    bytes: Bytes,
    graph: SceneGraph,
}

impl ModelFile {
    /// Reads an `.assets` file as [`decode`](Self::decode) does.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file))
    }

    /// Checks every record, index and joint, and keeps the file without copying it.
    pub fn decode(file: Bytes) -> Result<Self> {
        if file.starts_with(b"glTF") || file.starts_with(b"{") {
            return Err(Error::invalid(
                "this is glTF, not an .assets file; convert it with gltf2lysa",
            ));
        }
        if file.is_empty() || lysa_vfs::text::is_git_lfs_pointer(&file) {
            return Err(not_a("an .assets file", &file));
        }
        let graph = Model::parse(&file).and_then(|model| model.graph()).map_err(restate)?;
        Ok(Self { bytes: file, graph })
    }

    /// The whole model: meshes, materials, images, skins, clips, lights, cameras and custom
    /// properties. Each call walks the file's tables, so keep the result while you use it.
    pub fn model(&self) -> Model<'_> {
        Model::parse(&self.bytes).expect("the file was checked when it was loaded")
    }

    /// The node tree, for posing and playing clips.
    pub fn graph(&self) -> &SceneGraph {
        &self.graph
    }

    /// The file, as for `lysa-assets-gpu`.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ModelFile({} bytes)", self.bytes.len())
    }
}

fn restate(cause: ParseError) -> Error {
    let is_newer = matches!(cause.kind(), UnsupportedVersion);
    Error::new(if is_newer { ErrorKind::Unsupported } else { ErrorKind::Invalid }, cause)
        .caused_by(cause)
}
