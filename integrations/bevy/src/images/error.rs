use bevy::image::{ImageLoaderError, TextureReinterpretationError};
use lysa_texture_format::TextureFormat;

/// Why an image could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The file could not be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// It is not a valid KTX2 file.
    #[error(transparent)]
    File(#[from] lysa_texture_format::Error),
    /// Neither the GPU nor this crate can decode it.
    #[error("the GPU cannot take this image in {0}, and there is no decoder for that")]
    Format(TextureFormat),
    /// Its blocks are damaged.
    #[error(transparent)]
    Decode(#[from] lysa_texture_decode::Error),
    /// The setting `array_layout` does not suit its size.
    #[error(transparent)]
    ArrayLayout(#[from] TextureReinterpretationError),
    /// It is not cooked, and Bevy's own loader refused it.
    #[error(transparent)]
    Uncooked(#[from] ImageLoaderError),
}
