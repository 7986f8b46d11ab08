use core::fmt;

pub(crate) type Result<T> = core::result::Result<T, ParseError>;

/// The sort of fault that a [`ParseError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// This is not an `.assets` file.
    BadMagic,
    /// The version, or the tag in the header, is one that this crate does not know.
    UnsupportedVersion,
    /// The file ends too early.
    Truncated,
    /// Bytes follow the last image.
    TrailingData,
    /// A name has no terminator, or text in the whole model is not UTF-8.
    BadName,
    /// The code of a filter, cull mode, track kind or other enumeration is unknown.
    BadCode,
    /// A record refers to another that does not exist.
    BadReference,
    /// A surface's elements lie outside their buffer, or their counts do not agree.
    BadRange,
    /// An image's size, level count or level offsets are impossible.
    BadImage,
    /// A track has no keys, or its times are not finite and in order.
    BadTrack,
    /// An index names a vertex that its mesh does not have, or a joint that its skin does not.
    BadIndex,
    /// A node has two parents or is its own ancestor.
    BadHierarchy,
    /// The whole model's trailer is missing or impossible, or its chunks fail their checksum.
    BadTail,
    /// Surfaces or images share data so often that the scene would be vastly larger than the file.
    LimitExceeded,
}

/// Why a file was refused, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError {
    kind: ErrorKind,
    offset: usize,
    cause: &'static str,
    found: Option<u64>,
    record: Option<(&'static str, usize)>,
}

impl ParseError {
    pub(crate) fn new(kind: ErrorKind, offset: usize, cause: &'static str) -> Self {
        Self { kind, offset, cause, found: None, record: None }
    }

    pub(crate) fn found(self, value: impl Into<u64>) -> Self {
        Self { found: Some(value.into()), ..self }
    }

    pub(crate) fn within(self, record: &'static str, index: usize) -> Self {
        Self { record: Some((record, index)), ..self }
    }

    /// The sort of fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the faulty record starts in the file.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.record {
            // What the writer checks has no place in a file yet.
            Some((record, index)) if self.offset == 0 => write!(f, "{record} {index}: ")?,
            Some((record, index)) => write!(f, "{record} {index}, at byte {}: ", self.offset)?,
            None if self.offset > 0 => write!(f, "at byte {}: ", self.offset)?,
            None => {}
        }
        f.write_str(self.cause)?;
        self.found.map_or(Ok(()), |value| write!(f, " (found {value})"))
    }
}

impl core::error::Error for ParseError {}
