use bevy::gltf::GltfError;
use bevy::mesh::morph::MorphBuildError;
use lysa_assets_format::{ImageFormat, ParseError};

use crate::images::ImageError;

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The file could not be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// It is not a valid `.assets` file.
    #[error(transparent)]
    File(#[from] ParseError),
    /// A track's key times are not finite, or fall.
    #[error("the clip {0:?} has key times that are not finite and in order")]
    KeyTimes(String),
    /// A mesh has more morph targets than Bevy can draw.
    #[error(transparent)]
    Morph(#[from] MorphBuildError),
    /// An image has a format from a later release.
    #[error("the image {0:?} is in {1}, which is unknown")]
    UnknownFormat(String, ImageFormat),
    /// An image could not be decoded.
    #[error("{0}: {1}")]
    Image(String, ImageError),
    /// It is not cooked, and Bevy's own loader refused it.
    #[error(transparent)]
    Uncooked(#[from] Box<GltfError>),
}
