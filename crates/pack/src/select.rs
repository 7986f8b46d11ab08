//! Choosing the files of a folder that ship: the one walk behind every builder.

mod filter;
mod left_out;
mod link;
pub mod marks;
mod origin;
mod outputs;
mod pattern;
mod reason;
mod walk;

pub use filter::{Filter, Selected};
pub use left_out::{LeftOut, Omission};
pub use pattern::{Pattern, PatternError};
pub use reason::Reason;
