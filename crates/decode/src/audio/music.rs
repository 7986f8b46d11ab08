//! A track held as its encoded file.

use std::fmt;

use crate::Bytes;

/// An audio file that stays encoded in memory. Cheap to clone; each stream has its own position.
#[derive(Clone, PartialEq, Eq)]
pub struct Music {
    encoded: Bytes,
}

impl Music {
    /// Wraps a file without looking at it, so any fault shows only when it is streamed.
    pub fn new(encoded: impl Into<Bytes>) -> Self {
        Self { encoded: encoded.into() }
    }

    /// The file's bytes.
    pub fn encoded(&self) -> &Bytes {
        &self.encoded
    }
}

impl fmt::Debug for Music {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Music({} bytes)", self.encoded.len())
    }
}
