//! Why an asset did not load.

use std::{fmt, iter};

/// Any error of a decoder.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The result of a load.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing stopped a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The asset's file is missing, or the decoder passed on the file system's error for another.
    NotFound,
    /// The file system refused the name or could not read the file.
    Read,
    /// The decoder returned an error of its own.
    Decode,
    /// The decoder panicked.
    Panicked,
    /// The load was submitted to a closed [`Loader`](crate::Loader).
    Closed,
    /// The result was already taken from its [`Handle`](crate::Handle).
    Taken,
    /// The decoder asked the [`Cache`](crate::Cache) for the asset that it was decoding.
    Cycle,
}

/// A failed load: the asset's name and the cause. The message holds both.
#[derive(Debug)]
pub struct Error {
    name: String,
    kind: ErrorKind,
    cause: BoxError,
}

impl Error {
    pub(crate) fn new(name: &str, kind: ErrorKind, cause: impl Into<BoxError>) -> Self {
        Self { name: name.to_owned(), kind, cause: cause.into() }
    }

    pub(crate) fn from_decoder(
        name: &str,
        cause: BoxError,
        is_missing: impl FnOnce() -> bool,
    ) -> Self {
        let cause: BoxError = match cause.downcast::<Self>() {
            Ok(nested) if nested.name == name => return *nested,
            Ok(nested) => return Self::new(name, nested.kind, *nested),
            Err(other) => other,
        };
        let kind = match cause.downcast_ref::<lysa_vfs::Error>() {
            Some(error) if error.is_not_found() => ErrorKind::NotFound,
            Some(_) => ErrorKind::Read,
            None if is_missing() => ErrorKind::NotFound,
            None => ErrorKind::Decode,
        };
        Self::new(name, kind, cause)
    }

    /// The asset that was being loaded.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The decoder's or the file system's own error, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.downcast_ref()
    }

    /// Takes the decoder's or the file system's own error out, if it is an `E`.
    pub fn downcast<E: std::error::Error + 'static>(self) -> Result<E, Self> {
        self.cause.downcast().map(|cause| *cause).map_err(|cause| Self { cause, ..self })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.cause.to_string();
        let named =
            message.strip_prefix(&self.name).is_some_and(|rest| rest.starts_with([':', ',']));
        if !named {
            write!(f, "{}: ", self.name)?;
        }
        f.write_str(&message)?;
        iter::successors(self.cause.source(), |cause| cause.source())
            .try_for_each(|cause| write!(f, ": {cause}"))
    }
}

impl std::error::Error for Error {}
