//! The error of every call on a [`Vfs`](crate::Vfs).

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::path::{AssetPath, PathError};

/// The result of a call on a [`Vfs`](crate::Vfs).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No layer holds the name, or a folder or pack to mount does not exist.
    NotFound,
    /// The name breaks the rules of [`AssetPath`].
    InvalidPath,
    /// A file was wanted.
    IsADirectory,
    /// A directory was wanted.
    NotADirectory,
    /// The name is in a pack that is not loaded yet: see [`Error::pending_pack`].
    NotLoaded,
    /// A pack or zip is damaged or unsupported, or text is not text.
    InvalidData,
    /// Any other failure of a source.
    Io,
}

/// A failure, with the name or file that it concerns. Its message is complete, cause included.
///
/// It converts to an [`io::Error`] of the matching kind.
#[derive(Clone)]
pub struct Error(Arc<Details>);

struct Details {
    name: String,
    layer: Option<String>,
    cause: Cause,
}

enum Cause {
    NotFound(Miss),
    Path(PathError),
    Io(io::Error),
}

/// What is known about a name that was not found.
pub(crate) enum Miss {
    Plain,
    /// This name exists, and is much like it.
    Misspelled(String),
    /// It is a glTF file, and this is what a cook made of it.
    Cooked(String),
    /// This file lies where it needs a directory.
    Hidden(String),
    /// This marker deletes it.
    Deleted(String),
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match &self.0.cause {
            Cause::NotFound(_) => ErrorKind::NotFound,
            Cause::Path(_) => ErrorKind::InvalidPath,
            Cause::Io(_) if self.pending_pack().is_some() => ErrorKind::NotLoaded,
            Cause::Io(cause) => match cause.kind() {
                io::ErrorKind::NotFound => ErrorKind::NotFound,
                io::ErrorKind::IsADirectory => ErrorKind::IsADirectory,
                io::ErrorKind::NotADirectory => ErrorKind::NotADirectory,
                io::ErrorKind::InvalidData => ErrorKind::InvalidData,
                _ => ErrorKind::Io,
            },
        }
    }

    /// Whether the kind is [`ErrorKind::NotFound`].
    pub fn is_not_found(&self) -> bool {
        self.kind() == ErrorKind::NotFound
    }

    /// The asset's name, or the path of the folder or pack that could not be mounted.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// For a name that was not found, a similar one that exists, or the `.assets` that a glTF file
    /// was cooked to.
    pub fn suggestion(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::NotFound(Miss::Misspelled(name) | Miss::Cooked(name)) => Some(name),
            _ => None,
        }
    }

    /// For [`ErrorKind::NotLoaded`], the pack to request.
    pub fn pending_pack(&self) -> Option<&str> {
        let cause = self.io_error()?.get_ref()?;
        match cause.downcast_ref::<Self>() {
            Some(nested) => nested.pending_pack(),
            None => cause.downcast_ref::<NotLoaded>().map(|not_loaded| not_loaded.pack.as_str()),
        }
    }

    /// The error that a source or the system gave, if one did.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0.cause {
            Cause::Io(cause) => Some(cause),
            _ => None,
        }
    }

    pub(crate) fn not_found(path: &AssetPath, layer: Option<&str>, miss: Miss) -> Self {
        Self::new(path.as_str(), layer, Cause::NotFound(miss))
    }

    pub(crate) fn in_layer(path: &AssetPath, layer: &str, cause: io::Error) -> Self {
        Self::new(path.as_str(), Some(layer).filter(|layer| !layer.is_empty()), Cause::Io(cause))
    }

    pub(crate) fn io(name: &str, cause: impl Into<io::Error>) -> Self {
        Self::new(name, None, Cause::Io(cause.into()))
    }

    pub(crate) fn on_disk(file: &Path, cause: impl Into<io::Error>) -> Self {
        Self::io(&dunce::simplified(file).to_string_lossy(), cause)
    }

    fn new(name: &str, layer: Option<&str>, cause: Cause) -> Self {
        Self(Arc::new(Details { name: name.into(), layer: layer.map(Into::into), cause }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { name, layer, cause } = &*self.0;
        let name = if name.is_empty() { "app://" } else { name };
        match cause {
            Cause::NotFound(Miss::Plain) => write!(f, "{name}: not found"),
            Cause::NotFound(Miss::Misspelled(similar)) => {
                write!(f, "{name}: not found; did you mean {similar}?")?;
                match crate::names::fold(name) == crate::names::fold(similar) {
                    true => f.write_str(" Letter case and Unicode form must match exactly"),
                    false => Ok(()),
                }
            }
            Cause::NotFound(Miss::Cooked(model)) => {
                write!(f, "{name}: not found; cooking converts models, so load {model}")
            }
            Cause::NotFound(Miss::Hidden(file)) => {
                write!(f, "{name}: not found, as the file {file} hides it")
            }
            Cause::NotFound(Miss::Deleted(marker)) => {
                write!(f, "{name}: not found, as the marker {marker} deletes it")
            }
            Cause::Path(cause) => cause.fmt(f),
            Cause::Io(cause) if cause.get_ref().is_some_and(|cause| cause.is::<Self>()) => {
                cause.fmt(f)
            }
            Cause::Io(cause) => write!(f, "{name}: {cause}"),
        }?;
        layer.iter().try_for_each(|layer| write!(f, " (in {layer})"))
    }
}

/// Shows the message, which is what `main` and `unwrap` should print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<PathError> for Error {
    fn from(error: PathError) -> Self {
        Self::new(&error.path.clone(), None, Cause::Path(error))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match &error.0.cause {
            Cause::NotFound(_) => io::ErrorKind::NotFound,
            Cause::Path(_) => io::ErrorKind::InvalidInput,
            Cause::Io(cause) => cause.kind(),
        };
        Self::new(kind, error)
    }
}

/// A source's answer for a name that belongs to a pack which has not arrived yet.
///
/// Return it as `Err(NotLoaded::new(pack).into())`. Like any error it does not fall through to
/// lower layers, and the caller sees [`ErrorKind::NotLoaded`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "it is in the pack \"{pack}\", which is not loaded yet; request that pack and wait until it is ready"
)]
pub struct NotLoaded {
    pack: String,
}

impl NotLoaded {
    /// Names the pack that holds the file.
    pub fn new(pack: impl Into<String>) -> Self {
        Self { pack: pack.into() }
    }
}

impl From<NotLoaded> for io::Error {
    fn from(error: NotLoaded) -> Self {
        Self::other(error)
    }
}

pub(crate) fn invalid_data(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}
