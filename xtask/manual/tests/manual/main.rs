//! Holds the manual and the READMEs to the product.
//!
//! A Rust block is a whole file, below a `toml` block with its `[dependencies]`. It is compiled into
//! this program, and if it has a `main` and no `no_run`, it is run in a copy of `game/`.
//! `tutorial.rs` says how the tutorial's commands are marked.

// The workspace renames it, and the pages call it by its own name.
extern crate wgpu_31 as wgpu;

mod compiled;
mod dependencies;
mod examples;
mod pages;
mod rules;
mod transcript;
mod tutorial;

use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode> {
    if let Some(status) = compiled::run_if_asked() {
        return Ok(status);
    }
    let mut trials = vec![
        trial("pages follow the rules", rules::check),
        trial("each rule can fail", rules::each_can_fail),
        trial("transcripts differ only in numbers", transcript::matches_only_what_was_printed),
        // `cargo xtask ci manual` runs these, which compile much, or need Git, bash or a GPU driver.
        trial("no page is missed", rules::no_page_is_missed).with_ignored_flag(true),
        trial("dependency lines suffice", dependencies::check).with_ignored_flag(true),
        trial("the tutorial works as written", tutorial::follow).with_ignored_flag(true),
    ];
    for place in examples::runnable()? {
        trials.push(trial(&place.clone(), move || examples::run(&place)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}
