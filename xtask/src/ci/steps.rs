use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{
    bevy, capi, contract, dependencies, features, lint, manual, models, package, packs, template,
    web, workflows,
};
use crate::cargo::workspace_root;
use crate::cross;

type Step = (&'static str, fn(&Shell) -> Result<()>);

/// These need only Rust, on any system.
const QUICK: &[Step] = &[("format", lint::format), ("clippy", lint::clippy), ("test", test)];

/// These need the tools that `.ci/run` installs, and the programs that `test` builds.
const REST: &[Step] = &[
    ("scripts", lint::scripts),
    ("docs", lint::docs),
    ("libraries", features::each_library_alone),
    ("loaders", features::each_loader_alone),
    ("optional-tests", features::optional_tests),
    ("no-std", features::no_std),
    ("dependencies", dependencies::check),
    ("contract", contract::check),
    ("capi", capi::check),
    ("round-trip", models::round_trip),
    ("depfiles", models::depfiles),
    ("referee", models::referee),
    ("zip", packs::zip),
    ("compressed", packs::compressed),
    ("update", packs::update),
    ("sample-game", packs::sample_game),
    ("web", web::check),
    ("manual", manual::check),
    ("template", template::check),
    ("bevy", bevy::check),
    ("workspaces", lint::other_workspaces),
    ("package", package::check),
    ("workflows", workflows::check),
    ("cross", cross::check),
];

/// Runs the checks that a change must pass
#[derive(clap::Args)]
pub struct Arguments {
    /// Only format, clippy and the tests, which need nothing but Rust
    #[arg(long, conflicts_with = "steps")]
    quick: bool,
    /// Run only these steps
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
}

pub fn run(Arguments { quick, steps: names }: &Arguments) -> Result<ExitCode> {
    let mut steps = if *quick { QUICK.to_vec() } else { [QUICK, REST].concat() };
    let known: Vec<&str> = steps.iter().map(|(name, _)| *name).collect();
    for name in names {
        ensure!(known.contains(&&**name), "no step is named {name}; try {}", known.join(", "));
    }
    steps.retain(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name));

    let (start, mut failed) = (Instant::now(), Vec::new());
    let announce = |what: &str| {
        let seconds = start.elapsed().as_secs();
        eprintln!("\n== [{}:{:02}] {what}", seconds / 60, seconds % 60);
    };
    for (name, step) in steps {
        announce(name);
        let sh = Shell::new()?;
        sh.change_dir(workspace_root());
        if let Err(error) = step(&sh) {
            eprintln!("FAILED: {name}: {error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "to run what failed: cargo xtask ci {}", failed.join(" "));
    announce("all passed");
    Ok(ExitCode::SUCCESS)
}

fn test(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace --locked --no-fail-fast").run()?)
}
