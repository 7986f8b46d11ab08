//! `rpack cook`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use lysa_cli_support::{ProgressBar, catch_interrupts, count_bar, tell, write_lines};
use lysa_cook::{Compression, Cook, Error, Fault, Output, Report, Severity};
use serde_json::json;

use crate::check::{Game, tell_faults};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  rpack cook assets -o build --cache .cook-cache
  rpack cook assets -o build --target desktop --cache .cook-cache
  rpack cook assets -o phones --target mobile --cache .cook-cache
  rpack cook assets -o site/packs --lazy --compress --report sizes.html
  rpack cook assets -o converted --loose --watch";

/// Check a game, convert its glTF models and images, and pack it
///
/// Writes OUT/game.rpack, unless another form is chosen. OUT is replaced as a whole, in one step,
/// and only on success; a folder that holds anything else is refused. Dot files, backups and
/// earlier outputs are not shipped. DIR/asset-packs.json splits the game into packs.
/// DIR/asset-cook.json has rules for models and images, files to ignore and budgets, for all targets or
/// for one. An image is shipped as it is, unless a rule makes it a KTX2 texture.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    game: Game,
    /// The folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write NAME.data for each pack of the manifest, and their catalog, packs.json
    #[arg(long, group = "form")]
    lazy: bool,
    /// Write a copy of this web page with the packs inside it, each decoded on request
    #[arg(long, value_name = "PAGE", group = "form")]
    html: Option<PathBuf>,
    /// With --html, put everything in one pack that is decoded at the start
    #[arg(long, requires = "html", conflicts_with_all = ["lazy", "loose"])]
    eager: bool,
    /// Write a layer over the sources, for developing: it adds the converted files and hides what will not ship
    #[arg(long, group = "form", conflicts_with = "no_convert")]
    loose: bool,
    /// Write framed packs: compressed, with equal data stored once. Lysa cannot read them
    #[arg(long, conflicts_with_all = ["loose", "lysa_zstd"])]
    compress: bool,
    /// Write Lysa's later pack layout, with Zstandard for each file that shrinks
    #[arg(long, conflicts_with = "loose")]
    lysa_zstd: bool,
    /// Keep finished work in this folder, so that the next build redoes only what changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Keep running, and cook again whenever a source changes
    #[arg(long)]
    watch: bool,
    /// Write sizes and texture quality as a web page, or as JSON if FILE ends in .json; repeatable
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Let a report replace a file that is no earlier report. An input is never replaced
    #[arg(long)]
    force: bool,
    /// Work on this many threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Say why each thing was rebuilt, and what was left out
    #[arg(short, long)]
    verbose: bool,
    /// Print only errors, and what --json asks for
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let threads = arguments.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let bar = if arguments.quiet { ProgressBar::hidden() } else { count_bar() };
    let shown = bar.clone().with_message("converted");
    let cook = arguments.cook().stop_on(catch_interrupts()?).on_progress(move |done, total| {
        shown.set_length(total as u64);
        shown.set_position(done as u64);
    });
    let mut printer = Printer { arguments, stdout, bar, told: HashSet::new() };
    if !arguments.watch {
        return printer.conclude(cook.run());
    }
    let mut watch = cook.watch()?;
    printer.note(format!("watching {}; Ctrl-C stops", arguments.game.dir.display()));
    while let Some(outcome) = watch.wait() {
        tell("error", printer.conclude(outcome).err());
        printer.bar.reset();
    }
    Ok(())
}

impl Arguments {
    fn cook(&self) -> Cook {
        let game = &self.game;
        let form = match self.html.clone() {
            Some(page) if self.eager => Output::EagerPage(page),
            Some(page) => Output::LazyPage(page),
            None if self.lazy => Output::Lazy,
            None if self.loose => Output::Loose,
            None => Output::Eager,
        };
        let compression = (self.compress.then_some(Compression::Framed))
            .or(self.lysa_zstd.then_some(Compression::LysaZstd));
        let cook = Cook::new(&game.dir, &self.output)
            .output(form)
            .target(game.target)
            .convert(!game.no_convert)
            .strict(game.strict)
            .follow_links(game.choice.follow_links)
            .force(self.force);
        let filter = game.choice.filter();
        let cook = filter.include.into_iter().fold(cook, Cook::include);
        let cook = filter.exclude.into_iter().fold(cook, Cook::exclude);
        let cook = compression.into_iter().fold(cook, Cook::compression);
        let cook = game.settings.iter().fold(cook, Cook::settings);
        let cook = self.cache.iter().fold(cook, Cook::cache);
        self.report.iter().fold(cook, Cook::report)
    }
}

struct Printer<'a> {
    arguments: &'a Arguments,
    stdout: &'a mut dyn Write,
    bar: ProgressBar,
    /// The warnings and notes that a watch need not repeat.
    told: HashSet<String>,
}

impl Printer<'_> {
    fn conclude(&mut self, outcome: Result<Report, Error>) -> Result<()> {
        self.bar.finish_and_clear();
        match &outcome {
            Ok(report) => self.tell_news(report.notes.iter().chain(&report.warnings), true),
            Err(error) => self.tell_news(error.faults().iter(), false),
        }
        let Arguments { game, verbose, quiet, cache, watch, .. } = self.arguments;
        match &outcome {
            Ok(report) if game.json => output::json(self.stdout, report)?,
            Ok(report) if *verbose => write_lines(self.stdout, format_args!("{report:#}"))?,
            Ok(report) if !quiet => write_lines(self.stdout, report)?,
            Err(error) if game.json => {
                let failure = json!({ "error": error.to_string(), "faults": error.faults() });
                output::json(self.stdout, &failure)?;
            }
            _ => {}
        }
        self.stdout.flush()?;
        if outcome?.textures_encoded > 0 && cache.is_none() && !watch {
            self.note("with --cache DIR, the next build encodes only what changed".into());
        }
        Ok(())
    }

    /// Only a whole build shows that a warning has gone, and would be news if it came back.
    fn tell_news<'f>(&mut self, faults: impl Iterator<Item = &'f Fault> + Clone, is_whole: bool) {
        tell_faults(faults.clone().filter(|fault| {
            fault.severity == Severity::Error
                || !self.arguments.quiet && !self.told.contains(&fault.to_string())
        }));
        if is_whole {
            self.told.clear();
        }
        self.told.extend(faults.map(Fault::to_string));
    }

    fn note(&self, message: String) {
        tell("note", (!self.arguments.quiet).then_some(message));
    }
}
