//! The workspace's own commands, run as `cargo xtask COMMAND`.

mod bench;
mod cargo;
mod ci;
mod cross;
mod fixtures;
mod pack;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    Ci(ci::Arguments),
    Cross(cross::Arguments),
    Fixtures(fixtures::Arguments),
    Pack(pack::Arguments),
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Ci(arguments) => ci::run(&arguments),
        Task::Cross(arguments) => cross::run(&arguments),
        Task::Fixtures(arguments) => fixtures::run(&arguments),
        Task::Pack(arguments) => pack::run(arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
