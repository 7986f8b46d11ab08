//! From side files and buffers to numbers.

mod accessor;
mod budget;
pub(crate) mod draco;
mod files;
mod meshopt;
mod rows;
mod views;

pub(crate) use accessor::Accessor;
pub(crate) use files::{SideFile, Wanted, open_files};
pub(crate) use rows::Rows;
pub(crate) use views::{Views, source_buffer};
