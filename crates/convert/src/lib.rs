//! Converts glTF to `.assets`, the Lysa engine's scene file.
//!
//! The file holds the whole model: skins, morph targets, lights, custom properties and the rest. For
//! the default [`Target`] it also holds the view of that model which Lysa can show, and each [`Loss`]
//! says whether a thing is dropped or only not shown.
//!
//! [`convert`] does it in one call. [`Conversion`] does it in two, so that the losses can be judged
//! before any texture is encoded, and streams to a file with a progress callback and a cache. Both
//! work on the current rayon pool, and give the same bytes for any number of threads.
//!
//! ```
//! use lysa_convert::{LossKind, Options, convert};
//!
//! let gltf = r#"{
//!     "asset": { "version": "2.0" },
//!     "nodes": [{ "name": "Lookout", "camera": 0 }],
//!     "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }]
//! }"#;
//! let no_side_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
//! let (assets, report) = convert(gltf.as_bytes(), no_side_files, &Options::default())?;
//! assert!(assets.starts_with(b"ASSETS"));
//! assert_eq!(report.losses[0].kind, LossKind::Cameras);
//! assert_eq!(report.losses[0].items, ["Lookout"]);
//! assert!(report.losses[0].kept, "only Lysa goes without it");
//! # Ok::<(), lysa_convert::Error>(())
//! ```

mod bounds;
mod compact;
mod conversion;
mod error;
mod export;
mod geometry;
mod images;
mod instances;
mod loss;
mod lysa;
mod options;
mod report;
mod shading;
mod textures;
mod version;
mod whole;

use std::io;

pub use lysa_assets_format::ImageFormat;
pub use lysa_gltf_import::{Blob, DiskFiles, Error as ImportError, MissingFile};
pub use lysa_texture_build::{
    AstcBlock, CacheKey, Comparison, Format, Preview, Quality, TextureCache,
};

pub use bounds::{Amount, Bounds};
pub use conversion::Conversion;
pub use error::{Error, ImageFault};
pub use export::{Export, ExportError, export};
pub use loss::{Loss, LossKind};
pub use options::{Backend, Hooks, Options, Target};
pub use report::{Counts, ImageReport, Note, Report, Role, Rounding, Sizes};
pub use version::{OUTPUT_DIGEST, output_version};

/// Converts a `.gltf` or `.glb` file to the bytes of an `.assets` file.
///
/// `side_file` opens buffers and images, as for [`Conversion::prepare`].
///
/// # Errors
///
/// If the model, a side file or an option cannot be used.
pub fn convert(
    file: impl Into<Blob>,
    side_file: impl FnMut(&str) -> io::Result<Blob>,
    options: &Options,
) -> Result<(Vec<u8>, Report), Error> {
    let mut output = io::Cursor::new(Vec::new());
    let conversion = Conversion::prepare(file, side_file, options)?;
    let report = conversion.write(&mut output, Hooks::default())?;
    Ok((output.into_inner(), report))
}
