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
    /// What its data takes in the pack: less if it is deflated, 0 if an equal file holds it.
    pub stored_len: u64,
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
