//! glTF and GLB models, with their buffers and images read through the same file system.

use std::collections::hash_map::{Entry, HashMap};
use std::io;

#[doc(no_inline)]
pub use lysa_gltf_import::{self as import, Scene};
use lysa_vfs::{AssetPath, Vfs};

use crate::image::Image;
use crate::{Error, ErrorKind, Result};

/// Which part of a glTF file to load.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct GltfOptions {
    /// The scene's name or index; the file's default scene if `None`.
    pub scene: Option<String>,
}

impl GltfOptions {
    /// Sets [`scene`](field@Self::scene).
    #[must_use]
    pub fn scene(self, scene: impl Into<String>) -> Self {
        Self { scene: Some(scene.into()) }
    }
}

/// A glTF scene with its images decoded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// Nodes, meshes, materials, skins and clips.
    pub scene: Scene,
    /// The pixels of each of the scene's images.
    pub images: Vec<Image>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file. Side files may lie anywhere under the asset root.
    pub fn load(vfs: &Vfs, name: &str, options: &GltfOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| {
            let mut import_options = import::Options::default();
            import_options.scene.clone_from(&options.scene);
            import_options.prefer_extension_images = cfg!(all(feature = "webp", feature = "basis"));
            let side_file = |relative: &str| {
                let side_path = path.resolve(relative).map_err(io::Error::other)?;
                Ok(vfs.read(side_path)?.into())
            };
            let scene = import::import(file, side_file, &import_options).map_err(restate)?;
            Ok(Self { images: decode_images(&scene.images, vfs, path)?, scene })
        })
    }
}

/// Images with equal files share their pixels, or a long list of one file could fill memory.
fn decode_images(images: &[import::Image], vfs: &Vfs, model: &AssetPath) -> Result<Vec<Image>> {
    let mut decoded = HashMap::new();
    let decode = |image: &import::Image| {
        let file = image.data.read().map_err(|cause| Error::new(ErrorKind::Read, cause))?;
        let slot = match decoded.entry(file.clone()) {
            Entry::Occupied(earlier) => return Ok(Image::clone(earlier.get())),
            Entry::Vacant(slot) => slot,
        };
        let side_path = image.path.as_deref().and_then(|relative| model.resolve(relative).ok());
        let pixels = Image::decode(&file).map_err(|error| match side_path {
            Some(path) => crate::file::blame(error, vfs, &path),
            None => error.at_field(format_args!("images[{}]", image.source_index)),
        })?;
        Ok(slot.insert(pixels).clone())
    };
    images.iter().map(decode).collect()
}

#[cfg(feature = "links")]
pub(crate) fn links(path: &AssetPath, file: crate::Bytes) -> Result<Vec<crate::link::Link>> {
    use crate::link::{Link, LinkKind};

    let links = import::links(file).map_err(restate)?.into_iter();
    // A fallback buffer is never read, and exporters name one without writing it.
    let needed = links.filter(|link| link.kind != import::LinkKind::FallbackBuffer);
    Ok(needed.map(|link| Link::new(LinkKind::GltfUri, link.json_path, path, &link.path)).collect())
}

fn restate(error: import::Error) -> Error {
    let is_absent = |file: &import::MissingFile| file.cause.kind() == io::ErrorKind::NotFound;
    match &error {
        import::Error::Invalid { json_path, cause, .. } => {
            Error::invalid(cause).at_field(json_path)
        }
        import::Error::MissingFiles(files) if files.iter().all(is_absent) => {
            Error::new(ErrorKind::NotFound, &error)
        }
        import::Error::MissingFiles(_) => Error::new(ErrorKind::Read, &error),
        import::Error::NoSuchScene { .. } => Error::new(ErrorKind::NotFound, &error),
        _ => Error::invalid(&error),
    }
    .caused_by(error)
}
