//! The errors of the `image` crate, in this one's terms.

use std::io::ErrorKind;

use image::ImageError;

use crate::error::Error;
use crate::kind::Kind;

pub(crate) fn explain(kind: Kind, error: ImageError) -> Error {
    match error {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            Error::CutOff(kind)
        }
        other => Error::damaged(kind, other),
    }
}
