//! How much of a cold `cook` the cache saves. Usage: `bench-cook [ASSET_FOLDER]`.

mod project;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lysa_cook::Compression;
use measure::Timing;

use crate::project::Project;

const DEFAULT_DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/gltf/models");
const ROUNDS: usize = 3;

/// How many times faster than a cold one a compressed cook must be after one texture has changed.
const REQUIRED: f64 = 10.0;
const GOAL: f64 = 30.0;

/// What happens before a build.
type Change = fn(&Project) -> Result<()>;

/// With the number of each build's changed textures. The first is the one to compare with.
const CASES: [(&str, usize, Change); 6] = [
    ("cold", 0, |project| project.remove("cache").and(project.remove("out"))),
    ("nothing changed", 0, |_| Ok(())),
    ("one `.gltf` saved again", 0, Project::save_model),
    ("128x128 pixels of the largest PNG repainted", 1, |project| project.repaint(128)),
    ("all of it repainted", 1, |project| project.repaint(usize::MAX)),
    ("cache kept, no output (CI)", 0, |project| project.remove("out")),
];

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map_or_else(|| DEFAULT_DATA.into(), PathBuf::from);
    let project = Project::copy(&data).context("name a folder of glTF models to cook")?;
    println!("A plain pack:\n");
    compare(&project, Compression::None)?;
    println!("\nWith `--compress`:\n");
    let ratio = compare(&project, Compression::Framed)?;
    println!("\nOne texture changed: {ratio:.1}x at least (required {REQUIRED}x, goal {GOAL}x)");
    ensure!(ratio >= REQUIRED, "recooking is too slow");
    Ok(())
}

/// Prints a table, and gives the least gain among the builds after a texture has changed.
fn compare(project: &Project, compression: Compression) -> Result<f64> {
    let mut best = [(Timing { cpu: f64::INFINITY, wall: f64::INFINITY }, 0); CASES.len()];
    for _ in 0..ROUNDS {
        for ((name, changed, change), (best, encoded)) in CASES.iter().zip(&mut best) {
            change(project)?;
            let (outcome, timing) = measure::time(|| project.cook(compression));
            *encoded = outcome?;
            ensure!(*encoded >= *changed, "{name}: no texture was encoded; does a model use it?");
            *best = Timing { cpu: best.cpu.min(timing.cpu), wall: best.wall.min(timing.wall) };
        }
    }

    println!("| Build | Textures encoded | Time | Faster than cold | CPU time | Less than cold |");
    println!("|---|--:|--:|--:|--:|--:|");
    let ((cold, _), mut least) = (best[0], f64::INFINITY);
    for ((name, changed, _), (Timing { cpu, wall }, encoded)) in CASES.iter().zip(best) {
        let (faster, less) = (cold.wall / wall, cold.cpu / cpu);
        println!("| {name} | {encoded} | {wall:.3} s | {faster:.1}x | {cpu:.3} s | {less:.1}x |");
        if *changed > 0 {
            least = least.min(faster);
        }
    }
    Ok(least)
}
