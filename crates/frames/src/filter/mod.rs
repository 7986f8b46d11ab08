//! The reversible filters. All follow one scheme, and differ only in the tables of `layout`.
//!
//! The content is a row of elements, such as texture blocks or vertices. An element that occurred
//! before becomes a reference. The others are sorted into classes (BC7's modes) and taken apart into
//! fields of at most a byte. Each field makes a column, which may be stored as differences from the
//! element before or from another column. Zstandard then sees runs of bytes that mean one thing.
//!
//! Undoing this is a series of passes over whole columns, which the compiler vectorises.

pub(crate) mod columns;
#[cfg(feature = "encode")]
pub(crate) mod forward;
pub(crate) mod inverse;
pub(crate) mod layout;
