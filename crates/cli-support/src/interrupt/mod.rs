//! Ctrl-C and its like, after which no half-written file is left.

mod request;
#[cfg(not(windows))]
mod unix;
#[cfg(windows)]
mod windows;

pub use request::catch_interrupts;
#[cfg(not(windows))]
pub(crate) use unix::{die_if_interrupted, listen};
#[cfg(windows)]
pub(crate) use windows::{die_if_interrupted, listen};
