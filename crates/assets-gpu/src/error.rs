use std::fmt;

use lysa_assets_format::ParseError;

/// The result of an upload.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing stopped an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file system has no such file, or could not read it.
    Read,
    /// The file is damaged, or not of the expected kind.
    Invalid,
    /// The content needs a format or a feature that the device, wgpu or this build lacks.
    Unsupported,
    /// A texture or a mesh is past one of the device's limits.
    TooLarge,
    /// A shader does not compile.
    Shader,
    /// There is no device, or it ran out of memory or failed.
    Device,
}

/// Why something could not be put on the GPU. The message names the file, the part and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::new(ErrorKind::Invalid, error)
    }
}

#[cfg(feature = "vfs")]
impl From<lysa_vfs::Error> for Error {
    fn from(error: lysa_vfs::Error) -> Self {
        Self::new(ErrorKind::Read, error)
    }
}

#[cfg(any(feature = "texture", feature = "spirv"))]
impl From<lysa_decode::Error> for Error {
    fn from(error: lysa_decode::Error) -> Self {
        use lysa_decode::ErrorKind as Decode;
        let kind = match error.kind() {
            Decode::NotFound | Decode::Read => ErrorKind::Read,
            Decode::Unsupported | Decode::FeatureOff => ErrorKind::Unsupported,
            Decode::Limit => ErrorKind::TooLarge,
            _ => ErrorKind::Invalid,
        };
        Self::new(kind, error)
    }
}
