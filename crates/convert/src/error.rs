//! Why a conversion failed.

use std::fmt::{self, Display};
use std::io;

use lysa_assets_format::write::WriteError;
use lysa_gltf_import::Error as ImportError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a conversion failed. The caller knows the names of the input and output, and should add them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range.
    #[error("{0}")]
    Options(String),
    /// The model or one of its side files could not be read.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// The model passes a limit of the format.
    #[error("{json_path}: {cause}")]
    #[non_exhaustive]
    Unconvertible {
        /// The part of the model that is at fault, or `scene` for all of it.
        json_path: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The images that could not be decoded.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n  "))]
    Images(Vec<ImageFault>),
    /// [`Hooks::cancel`](crate::Hooks::cancel) was set.
    #[error("the conversion was cancelled")]
    Cancelled,
    /// Writing the output failed.
    #[error(transparent)]
    Write(io::Error),
}

/// An image that could not be decoded.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImageFault {
    /// Where the model has it, such as `images[2]`.
    pub json_path: String,
    /// Its path if it is a side file, else its name, which may be empty.
    pub name: String,
    /// What is wrong with it.
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Display for ImageFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}: {}", self.json_path, self.cause),
            name => write!(f, "{}: \"{name}\": {}", self.json_path, self.cause),
        }
    }
}

pub(crate) fn write_failure(error: WriteError) -> Error {
    match error {
        WriteError::Io(error) => Error::Write(error),
        other => Error::Unconvertible { json_path: "scene".into(), cause: other.to_string() },
    }
}
