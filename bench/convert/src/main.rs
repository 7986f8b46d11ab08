//! What a whole conversion costs: against peers and a floor, with threads, and as the input grows.

mod models;
mod task;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::{Value, json};

use models::{Pictures, write_finished_glb, write_glb};
use task::{Task, Trial, race};

const DEFAULT_MODEL: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../../shared/data/gltf/models/WaterBottle/WaterBottle.gltf"
);

/// Measures whole glTF conversions
#[derive(Parser)]
struct Arguments {
    /// A .gltf or .glb file with PNG or JPEG textures
    #[arg(default_value = DEFAULT_MODEL)]
    model: PathBuf,
    /// Measure only this part
    #[arg(long)]
    only: Option<Part>,
    /// How many times to run each quick measurement
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    #[arg(long, hide = true)]
    task: Option<Task>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Peers,
    Floor,
    Threads,
    Memory,
    Triangles,
    Tail,
}

fn main() -> Result<()> {
    let Arguments { model, only, rounds, task } = &Arguments::parse();
    if let Some(task) = task {
        return task.run_and_report(model);
    }
    ensure!(model.is_file(), "{} is not a file; give a .gltf or .glb model", model.display());
    let folder = tempfile::tempdir()?;
    let bench = Bench { model, folder: folder.path(), rounds: *rounds };
    println!("| Measure | A | B | A : B |\n|---|--:|--:|--:|");
    for &part in <Part as clap::ValueEnum>::value_variants() {
        match part {
            _ if only.is_some_and(|only| only != part) => {}
            Part::Peers => bench.peers()?,
            Part::Floor => bench.floor()?,
            Part::Threads => bench.threads()?,
            Part::Memory => bench.memory()?,
            Part::Triangles => bench.triangles()?,
            Part::Tail => bench.tail()?,
        }
    }
    Ok(())
}

struct Bench<'a> {
    model: &'a Path,
    /// For the models that are made on the way.
    folder: &'a Path,
    rounds: u32,
}

impl Bench<'_> {
    fn peers(&self) -> Result<()> {
        let trials = [Task::Peers, Task::Convert].map(|task| trial(task, self.model, 1));
        let [peers, ours] = race(self.rounds.min(2), trials)?;
        let what =
            "CPU time: `image`, `fast_image_resize` and bc7e veryfast (A); default quality (B)";
        print_seconds(what, peers.cpu, ours.cpu);
        Ok(())
    }

    fn floor(&self) -> Result<()> {
        let trials = [Task::ConvertFast, Task::Decode].map(|task| trial(task, self.model, 1));
        let [ours, floor] = race(self.rounds, trials)?;
        print_seconds("CPU time: `-q fast` (A); only decoding the images (B)", ours.cpu, floor.cpu);
        Ok(())
    }

    fn threads(&self) -> Result<()> {
        let large = self.folder.join("large-texture.glb");
        write_glb(&large, 2, &[Pictures::of(self.model)?.large_png()?])?;
        for (model, what) in [(self.model, "the model"), (&large, "one 4096x4096 texture")] {
            let [one, two] = race(self.rounds, [1, 2].map(|n| trial(Task::Convert, model, n)))?;
            print_seconds(
                &format!("Wall time, {what}: `-t 1` (A); `-t 2` (B)"),
                one.wall,
                two.wall,
            );
        }
        Ok(())
    }

    fn memory(&self) -> Result<()> {
        let textures = Pictures::of(self.model)?.different_pngs(40)?;
        let [many, few] = ["40.glb", "4.glb"].map(|name| self.folder.join(name));
        write_glb(&many, 2, &textures)?;
        write_glb(&few, 2, &textures[..4])?;
        let [many, few] = race(1, [&many, &few].map(|model| trial(Task::Convert, model, 2)))?;
        let what = "Peak memory at `-t 2`, 2048x2048 textures: 40 (A); 4 (B)";
        print_mebibytes(what, many.peak_mebibytes, few.peak_mebibytes);
        Ok(())
    }

    fn triangles(&self) -> Result<()> {
        let [large, small] = ["10m.glb", "1m.glb"].map(|name| self.folder.join(name));
        write_glb(&large, 10_000_000, &[])?;
        write_glb(&small, 1_000_000, &[])?;
        let [large, small] =
            race(self.rounds.min(3), [&large, &small].map(|model| trial(Task::Convert, model, 2)))?;
        let what = "triangles without tangents: 10 million (A); 1 million (B)";
        print_seconds(&format!("CPU time, {what}"), large.cpu, small.cpu);
        print_mebibytes(
            &format!("Peak memory, {what}"),
            large.peak_mebibytes,
            small.peak_mebibytes,
        );
        Ok(())
    }

    fn tail(&self) -> Result<()> {
        let [plain, tailed] = ["plain.glb", "tailed.glb"].map(|name| self.folder.join(name));
        write_finished_glb(&plain, 2_000_000, &Value::Null)?;
        write_finished_glb(&tailed, 2_000_000, &json!({ "health": 3 }))?;
        let trials = [(Task::Convert, &plain), (Task::Copy, &plain), (Task::Convert, &tailed)];
        let [plain, floor, tailed] =
            race(self.rounds, trials.map(|(task, model)| trial(task, model, 1)))?;
        let comparisons = [
            (
                "2 million triangles that need no tail (A); only importing and writing (B)",
                plain,
                floor,
            ),
            ("the same with a custom property, and so a tail (A); without (B)", tailed, plain),
        ];
        for (what, a, b) in comparisons {
            print_seconds(&format!("CPU time, {what}"), a.cpu, b.cpu);
            println!(
                "| Bytes, {what} | {} | {} | **{:.4}** |",
                a.bytes,
                b.bytes,
                a.bytes / b.bytes
            );
        }
        Ok(())
    }
}

fn trial(task: Task, model: &Path, threads: usize) -> Trial<'_> {
    Trial { task, model, threads }
}

fn print_seconds(what: &str, a: f64, b: f64) {
    println!("| {what} | {:.0} ms | {:.0} ms | **{:.2}** |", 1e3 * a, 1e3 * b, a / b);
}

fn print_mebibytes(what: &str, a: f64, b: f64) {
    println!("| {what} | {a:.0} MiB | {b:.0} MiB | **{:.2}** |", a / b);
}
