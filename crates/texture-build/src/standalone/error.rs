use std::io;

use crate::hooks::EncodeError;
use crate::source::SourceFault;

/// Why a texture was not made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// The options contradict one another, or do not suit the images. The text names the fix.
    #[error("{0}")]
    Unsuitable(String),
    /// One of the files cannot be used. [`SourceFault::source`] is its index.
    #[error(transparent)]
    Source(#[from] SourceFault),
    /// The output failed.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// [`Hooks::cancel`](crate::Hooks::cancel) was set.
    #[error("encoding was cancelled")]
    Cancelled,
}

impl TextureError {
    pub(super) fn unsuitable(cause: impl ToString) -> Self {
        Self::Unsuitable(cause.to_string())
    }
}

impl From<EncodeError<io::Error>> for TextureError {
    fn from(error: EncodeError<io::Error>) -> Self {
        match error {
            EncodeError::Source(fault) => Self::Source(fault),
            EncodeError::Write(cause) => Self::Write(cause),
            EncodeError::Cancelled => Self::Cancelled,
        }
    }
}
