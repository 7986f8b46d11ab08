//! Writes output files without harm to what is there.
//!
//! | To | Use |
//! |---|---|
//! | never leave half of a file | [`Replacement`], [`replace_file`] |
//! | replace only an earlier output | [`Kind::check_replaceable`] |
//! | never replace an input | [`check_is_no_input`] |

#![forbid(unsafe_code)]

mod error;
mod guard;
mod replacement;
mod write_behind;

pub use error::{Error, Result};
pub use guard::{Kind, SOFTWARE, check_is_no_input};
pub use replacement::{Replacement, TEMPORARY_PREFIX, replace_file};
