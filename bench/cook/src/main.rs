//! How much of a cold `cook` the cache saves. Usage: `bench-cook [ASSET_FOLDER]`.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use lysa_cook::Cook;
use lysa_vfs::DirSource;
use measure::Timing;

const DEFAULT_DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/gltf/models");
const ROUNDS: usize = 3;

/// A copy of the assets, with the output and the cache beside it.
struct Project {
    root: tempfile::TempDir,
    /// A `.gltf` file, if there is one.
    model: Option<PathBuf>,
}

/// What happens before a build.
type Change = fn(&Project) -> Result<()>;

const CASES: [(&str, Change); 4] = [
    ("cold", |project| project.remove("cache").and(project.remove("out"))),
    ("nothing changed", |_| Ok(())),
    ("one `.gltf` saved again", Project::save_model),
    ("cache kept, no output (CI)", |project| project.remove("out")),
];

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map_or_else(|| DEFAULT_DATA.into(), PathBuf::from);
    let project = Project::copy(&data).context("name a folder of glTF models to cook")?;
    let mut best = [(Timing { cpu: f64::INFINITY, wall: f64::INFINITY }, 0); CASES.len()];
    for _ in 0..ROUNDS {
        for ((_, change), (best, encoded)) in CASES.iter().zip(&mut best) {
            change(&project)?;
            let (outcome, timing) = measure::time(|| project.cook());
            *encoded = outcome?;
            *best = Timing { cpu: best.cpu.min(timing.cpu), wall: best.wall.min(timing.wall) };
        }
    }

    println!("| Build | Textures encoded | Time | Faster than cold | CPU time | Less than cold |");
    println!("|---|--:|--:|--:|--:|--:|");
    let (cold, _) = best[0];
    for ((name, _), (Timing { cpu, wall }, encoded)) in CASES.iter().zip(best) {
        let (faster, less) = (cold.wall / wall, cold.cpu / cpu);
        println!("| {name} | {encoded} | {wall:.3} s | {faster:.1}x | {cpu:.3} s | {less:.1}x |");
    }
    Ok(())
}

impl Project {
    fn copy(data: &Path) -> Result<Self> {
        let (root, mut model) = (tempfile::tempdir()?, None);
        for path in DirSource::new(data)?.scan()?.files {
            let copy = path.to_disk_path(&root.path().join("assets"));
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::write(&copy, fs::read(path.to_disk_path(data))?)?;
            model = path.has_extension("gltf").then_some(copy).or(model);
        }
        Ok(Self { root, model })
    }

    /// Gives the number of textures encoded.
    fn cook(&self) -> Result<usize> {
        let [assets, out, cache] =
            ["assets", "out", "cache"].map(|name| self.root.path().join(name));
        let report = Cook::new(assets, out).cache(cache).run().map_err(|error| {
            let faults: Vec<String> = error.faults().iter().map(ToString::to_string).collect();
            anyhow!("{error}\n{}", faults.join("\n"))
        })?;
        Ok(report.textures_encoded)
    }

    fn remove(&self, folder: &str) -> Result<()> {
        let folder = self.root.path().join(folder);
        Ok(if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }?)
    }

    /// Adds a space, so that the model is converted again but comes out the same.
    fn save_model(&self) -> Result<()> {
        let Some(model) = &self.model else { return Ok(()) };
        Ok(OpenOptions::new().append(true).open(model)?.write_all(b" ")?)
    }
}
