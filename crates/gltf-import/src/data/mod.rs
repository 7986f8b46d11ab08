//! From side files and buffers to numbers.

mod accessor;
mod budget;
pub(crate) mod draco;
mod files;
mod meshopt;
mod rows;
mod span;
mod views;

pub(crate) use accessor::Accessor;
pub(crate) use files::{Files, SideFile, Wanted};
pub(crate) use rows::Rows;
pub(crate) use views::{Views, source_buffer};
