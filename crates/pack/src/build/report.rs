//! What a build tells its caller.

use crate::error::Fault;
use crate::select::LeftOut;

/// What was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The files, in the pack's order.
    pub files: Vec<PackedFile>,
    /// The length of the pack.
    pub len: u64,
    /// What the folders held that is not meant to ship.
    pub left_out: LeftOut,
    /// What could not be packed, patterns that match nothing, and names that may not work everywhere.
    pub warnings: Vec<Fault>,
}

/// One file of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedFile {
    /// Its name in the pack.
    pub path: String,
    /// Its length.
    pub len: u64,
    /// What its data takes in the pack: less if it is compressed, 0 if an equal file holds it.
    pub stored_len: u64,
    /// What it would take besides, if the same data were not already in the pack.
    pub shared_len: u64,
}

/// What a file takes in the pack, as in [`PackedFile`].
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub stored_len: u64,
    pub shared_len: u64,
}

impl Share {
    pub fn own(stored_len: u64) -> Self {
        Self { stored_len, shared_len: 0 }
    }

    pub fn of_twin(original: Self) -> Self {
        Self { stored_len: 0, shared_len: original.stored_len }
    }
}

/// How far writing has come, in bytes of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Packed so far.
    pub done: u64,
    /// In all.
    pub total: u64,
}
