//! `cargo xtask cross`: other systems, from an x86-64 Linux machine. `targets.rs` lists them.

mod arm;
mod libraries;
mod same_bytes;
mod targets;
mod toolchain;
mod windows;

pub use targets::{Arguments, check, run};
