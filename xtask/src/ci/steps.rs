use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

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
    ("workspaces", lint::other_workspaces),
    ("package", package::check),
    ("workflows", workflows::check),
];

/// These need the same, and build in target folders of their own. So they can run beside the rest,
/// much of which leaves a core idle.
const APART: &[Step] = &[("cross", cross::check), ("bevy", bevy::check)];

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
    let known = names_of(&[QUICK, REST, APART].concat());
    for name in names {
        ensure!(known.contains(&&**name), "no step is named {name}; try {}", known.join(", "));
    }
    let wanted = if *quick { names_of(QUICK) } else { names.iter().map(String::as_str).collect() };
    let [first, rest, apart] = [QUICK, REST, APART].map(|steps| {
        let is_wanted = |(name, _): &&Step| wanted.is_empty() || wanted.contains(name);
        steps.iter().filter(is_wanted).copied().collect::<Vec<_>>()
    });

    let mut run = Run { start: Instant::now(), failed: Vec::new() };
    run.in_turn(&first)?;
    if rest.is_empty() || apart.is_empty() {
        run.in_turn(&[rest, apart].concat())?;
    } else {
        run.side_by_side(&rest, &apart)?;
    }
    ensure!(run.failed.is_empty(), "to run what failed: cargo xtask ci {}", run.failed.join(" "));
    run.announce("all passed");
    Ok(ExitCode::SUCCESS)
}

fn names_of(steps: &[Step]) -> Vec<&'static str> {
    steps.iter().map(|(name, _)| *name).collect()
}

struct Run {
    start: Instant,
    failed: Vec<&'static str>,
}

impl Run {
    fn in_turn(&mut self, steps: &[Step]) -> Result<()> {
        for &(name, step) in steps {
            self.announce(name);
            let sh = Shell::new()?;
            sh.change_dir(workspace_root());
            if let Err(error) = step(&sh) {
                eprintln!("FAILED: {name}: {error:#}");
                self.failed.push(name);
            }
        }
        Ok(())
    }

    /// A second process runs the steps `apart`. What it prints is shown last, in one piece.
    fn side_by_side(&mut self, steps: &[Step], apart: &[Step]) -> Result<()> {
        let (scratch, names) = (Shell::new()?.create_temp_dir()?, names_of(apart));
        let path = scratch.path().join("log");
        let log = fs::File::create(&path)?;
        let mut command = Command::new(env::current_exe()?);
        let mut child =
            command.arg("ci").args(&names).stdout(log.try_clone()?).stderr(log).spawn()?;

        let outcome = self.in_turn(steps);
        self.announce(&format!("meanwhile: {}", names.join(", ")));
        if !child.wait()?.success() {
            self.failed.extend(names);
        }
        eprintln!("{}", String::from_utf8_lossy(&fs::read(path)?));
        outcome
    }

    fn announce(&self, what: &str) {
        let seconds = self.start.elapsed().as_secs();
        eprintln!("\n== [{}:{:02}] {what}", seconds / 60, seconds % 60);
    }
}

fn test(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace --locked --no-fail-fast").run()?)
}
