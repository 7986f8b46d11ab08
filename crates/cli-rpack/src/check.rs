//! `rpack check`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lysa_cook::{Check, Fault};

use crate::output::{self, write_lines};

/// Check a game's pack manifest, file names and links
///
/// It follows atlases, MSDF fonts, Spine atlases, Tiled maps, glTF and bundles, and reports every
/// fault at once, each with the files that lead to it and a fix.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: Game,
    /// Also require each linked file to be in its owner's pack or in boot
    #[arg(long)]
    lazy: bool,
}

/// The arguments that `check` and `cook` share.
#[derive(clap::Args)]
pub struct Game {
    /// The game's asset folder
    pub dir: PathBuf,
    /// Read the settings from FILE instead of DIR/asset-cook.json
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// Follow symbolic links that lead out of the folder
    #[arg(long)]
    pub follow_links: bool,
    /// Fail on any warning
    #[arg(long)]
    pub strict: bool,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(Arguments { game, lazy }: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let check =
        Check::new(&game.dir).lazy(*lazy).strict(game.strict).follow_links(game.follow_links);
    let findings = game.settings.iter().fold(check, Check::settings).run()?;
    tell_faults(&findings.faults);
    if game.json {
        output::json(stdout, &findings)?;
    } else {
        writeln!(stdout, "{findings}")?;
    }
    ensure!(findings.passed(), "{} did not pass", game.dir.display());
    Ok(())
}

pub fn tell_faults(faults: &[Fault]) {
    for fault in faults {
        let _ = write_lines(&mut io::stderr(), fault);
    }
}
