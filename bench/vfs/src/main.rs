//! Opening, reading and building packs, beside a bare floor, loose files and `assets_manager`.

mod building;
mod data;
mod reading;

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Makes its own files, which take about 35 KB of disk each plus 1.3 GB, and removes them after.
#[derive(Parser)]
struct Arguments {
    /// How many small files each run has
    #[arg(default_values_t = [20_000, 200_000])]
    counts: Vec<usize>,
    /// Where to make the files [default: the system's temporary folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The best of this many rounds is reported
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

fn main() -> Result<()> {
    let Arguments { counts, dir, rounds } = Arguments::parse();
    let (dir, builder) = (dir.unwrap_or_else(env::temp_dir), building::compile()?);
    for count in counts {
        println!("\n### {count} files of 1 to 16 KiB and one of 256 MiB\n");
        let data = data::Data::generate(&dir, count)?;
        reading::report(&data, rounds)?;
        building::report(&data, &builder, rounds)?;
    }
    Ok(())
}
