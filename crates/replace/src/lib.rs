//! Writes output files without harm to what is there.
//!
//! | To | Use |
//! |---|---|
//! | never leave half of a file | [`Replacement`], [`replace_file`] |
//! | replace only an earlier output | [`Kind::check_replaceable`] |
//! | never replace an input | [`check_is_no_input`] |
//! | replace a file that is in use on Windows | [`rename`], [`retry_while_in_use`] |
//! | leave nothing behind after Ctrl-C | [`remove_unfinished_then`] |

#![forbid(unsafe_code)]

mod error;
mod guard;
mod rename;
mod replacement;
mod unfinished;
mod write_behind;

pub use error::{Error, Result};
pub use guard::{Kind, SOFTWARE, check_is_no_input};
pub use rename::{rename, retry_while_in_use};
pub use replacement::{Replacement, replace_file};
pub use unfinished::{TEMPORARY_PREFIX, remove_unfinished_then};
