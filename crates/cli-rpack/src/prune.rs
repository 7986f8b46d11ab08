//! `rpack prune`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use lysa_cli_support::{ByteSize, counted};
use lysa_cook::Prune;

use crate::output;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Shrink the cache of `rpack cook`, dropping what was used longest ago
///
/// It waits for the builds that are using the cache.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("limit").required(true).multiple(true))]
pub struct Arguments {
    /// The cache folder
    cache: PathBuf,
    /// Keep at most this much, such as 500MB or 2GiB
    #[arg(long, value_name = "SIZE", group = "limit")]
    max_size: Option<ByteSize>,
    /// Keep only what a build has used within this many days
    #[arg(long, value_name = "DAYS", group = "limit")]
    max_age: Option<u32>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let pruned = Prune::new(&arguments.cache)
        .max_size(arguments.max_size.map_or(u64::MAX, |ByteSize(bytes)| bytes))
        .max_age(arguments.max_age.map_or(Duration::MAX, |days| DAY * days))
        .run()?;
    if arguments.json {
        return output::json(stdout, &pruned);
    }
    let (removed, kept) = (ByteSize(pruned.removed_bytes), ByteSize(pruned.kept_bytes));
    let files = counted(pruned.removed_entries, "file");
    Ok(writeln!(stdout, "Removed {files} ({removed}) and kept {kept}")?)
}
