//! What a build reports: every [`Fault`] in a game's files at once, and the [`Error`] that ended it.

#![forbid(unsafe_code)]

mod error;
mod fault;

pub use error::{Doing, Error};
pub use fault::{Fault, FaultKind, Severity, count_errors, settle};
pub use lysa_words::{counted, some_of};
