//! The pages' Rust blocks, as `build.rs` gathered them.

#![allow(dead_code, reason = "nothing calls a block that has no `main`")]

use std::env;
use std::process::{ExitCode, Termination};

/// With the place of a block in this variable, the test program is that block's program.
pub const VARIABLE: &str = "MANUAL_EXAMPLE";

type Main = Option<fn() -> ExitCode>;

include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn status_of<T: Termination>(main: fn() -> T) -> ExitCode {
    main().report()
}

pub fn run_if_asked() -> Option<ExitCode> {
    let wanted = env::var(VARIABLE).ok()?;
    let main = EXAMPLES.iter().find_map(|(place, main)| main.filter(|_| *place == wanted));
    Some(main.unwrap_or_else(|| panic!("{wanted} is no block with a `main`"))())
}
