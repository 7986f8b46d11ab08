//! The library as C calls it. `cargo xtask ci capi` does the same from C and C++.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "each call is as C makes it")]

mod files;
mod models;
mod packs;
mod poses;
mod refusals;
mod sample;
mod support;
