//! `rpack_builder` beside `cat` and `sync`, by the clock on the wall, since both wait for the disk.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use lysa_cli_support::ByteSize;

use crate::data::Data;

/// Builds `rpack_builder` beside this program.
pub fn compile() -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--quiet", "--release", "--bin", "rpack_builder"]);
    run(cargo.current_dir(env!("CARGO_MANIFEST_DIR")))?;
    Ok(env::current_exe()?.with_file_name(format!("rpack_builder{}", env::consts::EXE_SUFFIX)))
}

pub fn report(data: &Data, builder: &Path, rounds: usize) -> Result<()> {
    let build = |list: &str| {
        let mut command = Command::new(builder);
        command.args(["-o", "../built", "-l", list]).current_dir(data.path("loose"));
        command
    };
    let mut cat = Command::new("sh");
    cat.args(["-c", "xargs cat < ../all.txt > ../built && sync ../built"])
        .current_dir(data.path("loose"));

    // Writing the loose files out must not fall into anyone's time.
    run(Command::new("sync").arg("-f").arg(data.path("loose")))?;
    let mut contenders = [(build("../all.txt"), f64::INFINITY), (cat, f64::INFINITY)];
    for _ in 0..rounds {
        for (command, best) in &mut contenders {
            let (outcome, timing) = measure::time(|| run(command));
            *best = outcome.map(|()| best.min(timing.wall))?;
            fs::remove_file(data.path("built"))?;
        }
    }
    let [ours, floor] = contenders.map(|(_, best)| best);
    let [with, without] = [peak_memory(build("../all.txt"))?, peak_memory(build("../small.txt"))?];
    println!(
        "\n| `rpack_builder` (s) | `cat` and `sync` (s) | Ratio | Peak memory | Without the 256 MiB file |"
    );
    println!(
        "|--:|--:|--:|--:|--:|\n| {ours:.2} | {floor:.2} | {:.2} | {with} | {without} |",
        ours / floor
    );
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

/// The last high-water mark that Linux reported before the program ended.
fn peak_memory(mut command: Command) -> Result<String> {
    let mut child = command.spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        peak = kib.and_then(|kib| kib.parse::<u64>().ok()).or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(peak.map_or("unknown".into(), |kib| ByteSize(kib << 10).to_string()))
}
