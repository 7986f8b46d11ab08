//! The targets, and what is done for each.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use xshell::{Shell, cmd};

use super::toolchain::Toolchain;
use super::{arm, libraries, windows};
use crate::cargo::workspace_root;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Wine,
    Qemu,
    CheckAll,
    CheckGame,
}

const TARGETS: [(&str, Work); 6] = [
    (windows::TARGET, Work::Wine),
    (arm::TARGET, Work::Qemu),
    ("aarch64-apple-darwin", Work::CheckAll),
    ("aarch64-apple-ios", Work::CheckGame),
    ("aarch64-linux-android", Work::CheckGame),
    ("wasm32-unknown-unknown", Work::CheckGame),
];

/// Tests on Windows in Wine and on Arm in QEMU, and checks the build for other systems
///
/// Runs on x86-64 Linux. Each target needs `rustup target add`, or else the `rust-src` component.
/// CROSS_RUST may name the `bin` folder of another toolchain to take them from.
#[derive(clap::Args)]
pub struct Arguments {
    /// Only these targets
    #[arg(value_name = "TARGET", value_parser = PossibleValuesParser::new(TARGETS.map(|it| it.0)))]
    targets: Vec<String>,
}

pub fn run(Arguments { targets: names }: &Arguments) -> Result<ExitCode> {
    let mut targets = TARGETS.to_vec();
    targets.retain(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name));
    let sh = Shell::new()?;
    sh.change_dir(workspace_root());
    let toolchain = find_tools(&sh, &targets)?;
    if targets.iter().any(|(_, work)| matches!(work, Work::Wine | Work::Qemu)) {
        eprintln!("-- this machine: the programs to compare with");
        cmd!(sh, "cargo build --locked --package lysa-rpack-cli --package bcn-cli").run()?;
    }
    do_each(&toolchain, &targets).map(|()| ExitCode::SUCCESS)
}

/// As a step of `cargo xtask ci`, whose tests have built this machine's programs.
pub fn check(sh: &Shell) -> Result<()> {
    do_each(&find_tools(sh, &TARGETS)?, &TARGETS)
}

/// Fails before any long build.
fn find_tools<'a>(sh: &'a Shell, targets: &[(&str, Work)]) -> Result<Toolchain<'a>> {
    let toolchain = Toolchain::find(sh)?;
    for &(target, work) in targets {
        toolchain.require_std(target)?;
        match work {
            Work::Wine => windows::require_tools()?,
            Work::Qemu => arm::require_tools()?,
            Work::CheckAll | Work::CheckGame => {}
        }
    }
    Ok(toolchain)
}

fn do_each(toolchain: &Toolchain<'_>, targets: &[(&str, Work)]) -> Result<()> {
    let mut failed = Vec::new();
    for &(target, work) in targets {
        eprintln!("\n-- {target}: {}", work.description());
        let start = Instant::now();
        let outcome = match work {
            Work::Wine => windows::check(toolchain),
            Work::Qemu => arm::check(toolchain),
            Work::CheckAll => libraries::check_all(toolchain, target),
            Work::CheckGame => libraries::check_those_of_a_game(toolchain, target),
        };
        match outcome {
            Ok(()) => eprintln!("-- {target}: passed in {} s", start.elapsed().as_secs()),
            Err(error) => {
                eprintln!("-- {target}: FAILED: {error:#}");
                failed.push(target);
            }
        }
    }
    ensure!(failed.is_empty(), "to run what failed: cargo xtask cross {}", failed.join(" "));
    Ok(())
}

impl Work {
    fn description(self) -> &'static str {
        match self {
            Self::Wine => "the file code's tests and a whole cook, in Wine",
            Self::Qemu => "every encoder's NEON path, in QEMU",
            Self::CheckAll => "checking the libraries and the programs",
            Self::CheckGame => "checking the libraries that a game links",
        }
    }
}
