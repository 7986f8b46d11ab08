//! `rpack check`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lysa_cli_support::write_lines;
use lysa_cook::{Check, Fault, Target};

use crate::choice::Choice;
use crate::output;

/// Check a game's pack manifest, file names, links, models and settings
///
/// It follows atlases, MSDF fonts, Spine atlases, Tiled and LDtk maps, glTF and bundles, and reads
/// each model's JSON, and the header of each image that has a rule, as cook would.
/// It reports every fault at once, each with the files that lead
/// to it and a fix.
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
    /// Who will load the result; any target but lysa gets compressed packs
    #[arg(long, ignore_case = true, default_value = "lysa", value_parser = target())]
    pub target: Target,
    #[command(flatten)]
    pub choice: Choice,
    /// Take glTF models as they are
    #[arg(long)]
    pub no_convert: bool,
    /// Fail on any warning
    #[arg(long)]
    pub strict: bool,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

fn target() -> impl TypedValueParser<Value = Target> {
    let targets = Target::ALL.iter().map(|it| PossibleValue::new(it.name()).help(it.meaning()));
    PossibleValuesParser::new(targets).try_map(|name| name.parse::<Target>())
}

pub fn run(Arguments { game, lazy }: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let check = Check::new(&game.dir).lazy(*lazy).strict(game.strict).convert(!game.no_convert);
    let filter = game.choice.filter();
    let check = filter.include.into_iter().fold(check, Check::include);
    let check = filter.exclude.into_iter().fold(check, Check::exclude);
    let check = check.target(game.target).follow_links(game.choice.follow_links);
    let findings = game.settings.iter().fold(check, Check::settings).run()?;
    tell_faults(findings.notes.iter().chain(&findings.faults));
    if game.json {
        output::json(stdout, &findings)?;
    } else {
        writeln!(stdout, "{findings}")?;
    }
    ensure!(findings.passed(), "{} did not pass", game.dir.display());
    Ok(())
}

pub fn tell_faults<'a>(faults: impl IntoIterator<Item = &'a Fault>) {
    for fault in faults {
        let _ = write_lines(&mut io::stderr(), fault);
    }
}
