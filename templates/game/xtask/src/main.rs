//! `cargo xtask pack [--lazy] [--target lysa|desktop|mobile]`: cooks `assets` into `target/pack`.

use std::path::Path;
use std::process::ExitCode;

use lysa_cook::{Cook, Error, Output, Prune, Target};

const MAX_CACHE_BYTES: u64 = 2 << 30;

fn main() -> ExitCode {
    let Some((output, target)) = parse(std::env::args().skip(1)) else {
        eprintln!("Usage: cargo xtask pack [--lazy] [--target lysa|desktop|mobile]");
        return ExitCode::from(2);
    };
    let Err(error) = pack(output, target) else { return ExitCode::SUCCESS };
    error.faults().iter().for_each(|fault| eprintln!("{fault}"));
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Option<(Output, Target)> {
    arguments.next().filter(|task| task == "pack")?;
    let (mut output, mut target) = (Output::Eager, Target::Lysa);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--lazy" => output = Output::Lazy,
            "--target" => target = arguments.next()?.parse().ok()?,
            other => target = other.strip_prefix("--target=")?.parse().ok()?,
        }
    }
    Some((output, target))
}

fn pack(output: Output, target: Target) -> Result<(), Error> {
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the game");
    let cache = game.join("target/cook-cache");
    let report = Cook::new(game.join("assets"), game.join("target/pack"))
        .output(output)
        .target(target)
        .cache(&cache)
        .report(game.join("target/pack-report.html"))
        .run()?;
    report.notes.iter().chain(&report.warnings).for_each(|remark| eprintln!("{remark}"));
    println!("{report:#}");
    Prune::new(cache).max_size(MAX_CACHE_BYTES).run()?;
    Ok(())
}
