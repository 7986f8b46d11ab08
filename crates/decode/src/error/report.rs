//! An error with its file, place and cause.

use std::fmt;

/// The result of a loader.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or the sprite or prefab asked for, does not exist.
    NotFound,
    /// The file could not be read, or its name is not a valid path.
    Read,
    /// The content is damaged, cut off or not of the expected kind.
    Invalid,
    /// The content is valid but uses something that is not decoded.
    Unsupported,
    /// The content is past a documented limit.
    Limit,
    /// The loader needs a Cargo feature that is off.
    FeatureOff,
    /// The caller's options or arguments are out of range.
    Options,
}

/// Why an asset did not load: the file, its layer, the place in it, the cause, and the files that
/// led to it.
///
/// Functions that take only bytes leave the file unnamed; [`Error::in_asset`] adds it.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    asset: Option<String>,
    layer: Option<String>,
    line: Option<usize>,
    field: Option<String>,
    needed_by: Vec<String>,
    cause: Option<Cause>,
}

impl Error {
    /// An error for a decoder of your own.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            asset: None,
            layer: None,
            line: None,
            field: None,
            needed_by: Vec::new(),
            cause: None,
        }))
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Names the file at fault. If another is named already, `name` is noted as needing it.
    #[must_use]
    pub fn in_asset(mut self, name: &str) -> Self {
        match self.0.needed_by.last().or(self.0.asset.as_ref()) {
            None => self.0.asset = Some(name.to_owned()),
            Some(last) if last != name => self.0.needed_by.push(name.to_owned()),
            Some(_) => {}
        }
        self
    }

    /// Names the layer that served the file at fault, unless one is named already.
    #[must_use]
    pub fn in_layer(mut self, layer: &str) -> Self {
        self.0.layer.get_or_insert_with(|| layer.to_owned());
        self
    }

    /// Gives the line at fault, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the field at fault. Called again, it adds the enclosing field in front.
    ///
    /// It does nothing once a file is named, as the field would then belong to another file.
    #[must_use]
    pub fn at_field(mut self, field: impl fmt::Display) -> Self {
        if self.0.asset.is_none() {
            self.0.field = Some(match self.0.field.take() {
                Some(inner) => format!("{field}.{inner}"),
                None => field.to_string(),
            });
        }
        self
    }

    /// Keeps the error that this one restates, for [`Error::downcast_ref`].
    #[must_use]
    pub fn caused_by(mut self, cause: impl Into<Cause>) -> Self {
        self.0.cause = Some(cause.into());
        self
    }

    /// Puts `folder` in front of every file that is named.
    #[cfg(feature = "manager")]
    pub(crate) fn under(mut self, folder: &str) -> Self {
        let names = self.0.asset.iter_mut().chain(&mut self.0.needed_by);
        names.for_each(|name| name.insert_str(0, folder));
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the file or the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, which may be a side file of the one asked for.
    pub fn asset(&self) -> Option<&str> {
        self.0.asset.as_deref()
    }

    /// The layer that served the file at fault.
    pub fn layer(&self) -> Option<&str> {
        self.0.layer.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The field at fault, such as `layers[2].objects[0].gid`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The files that led to the one at fault, nearest first.
    pub fn needed_by(&self) -> &[String] {
        &self.0.needed_by
    }

    /// The error that this one restates, such as the file system's, if it is an `E`.
    ///
    /// It is not offered as a `source`, since the message already holds its text.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.cause.as_ref()?.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, asset, layer, line, field, needed_by, .. } = &*self.0;
        let place = [
            asset.clone(),
            layer.as_ref().map(|layer| format!("layer \"{layer}\"")),
            line.map(|line| format!("line {line}")),
            field.as_ref().map(|field| format!("at {field}")),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        f.write_str(message)?;
        if !needed_by.is_empty() {
            write!(f, " (needed by {})", needed_by.join(", for "))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

impl From<lysa_vfs::Error> for Error {
    fn from(error: lysa_vfs::Error) -> Self {
        let kind = if error.is_not_found() { ErrorKind::NotFound } else { ErrorKind::Read };
        let message = error.to_string();
        let cause = message.strip_prefix(error.name()).and_then(|rest| rest.strip_prefix(": "));
        Self::new(kind, cause.unwrap_or(&message)).in_asset(error.name()).caused_by(error)
    }
}

impl From<lysa_vfs::PathError> for Error {
    fn from(error: lysa_vfs::PathError) -> Self {
        lysa_vfs::Error::from(error).into()
    }
}
