//! `cargo xtask pack [--lazy]`: cooks `assets` into `target/pack`.

use std::path::Path;
use std::process::ExitCode;

use lysa_cook::{Cook, Error, Output, Prune};

const MAX_CACHE_BYTES: u64 = 2 << 30;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let output = match arguments.join(" ").as_str() {
        "pack" => Output::Eager,
        "pack --lazy" => Output::Lazy,
        _ => {
            eprintln!("Usage: cargo xtask pack [--lazy]");
            return ExitCode::from(2);
        }
    };
    let Err(error) = pack(output) else { return ExitCode::SUCCESS };
    error.faults().iter().for_each(|fault| eprintln!("{fault}"));
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn pack(output: Output) -> Result<(), Error> {
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the game");
    let cache = game.join("target/cook-cache");
    let report = Cook::new(game.join("assets"), game.join("target/pack"))
        .output(output)
        .cache(&cache)
        .report(game.join("target/pack-report.html"))
        .run()?;
    report.notes.iter().chain(&report.warnings).for_each(|remark| eprintln!("{remark}"));
    println!("{report:#}");
    Prune::new(cache).max_size(MAX_CACHE_BYTES).run()?;
    Ok(())
}
