//! `rpack cook`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use lysa_cook::{Cook, Error, Output, Report, Watch};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::check::{Game, tell_faults};
use crate::output::{self, write_lines};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Examples:
  rpack cook assets -o build --cache .cook-cache
  rpack cook assets -o site/packs --lazy --report sizes.html
  rpack cook assets -o converted --loose --watch";

/// Check a game, convert its glTF models and pack it
///
/// Writes OUT/game.rpack, unless another form is chosen. OUT is replaced as a whole, in one step,
/// and only on success; a folder that holds anything else is refused. DIR/asset-packs.json splits
/// the game into packs. DIR/asset-cook.json has settings for models, files to ignore and budgets.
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
    /// Write only the converted models, to be layered over the sources while developing
    #[arg(long, group = "form", conflicts_with = "no_convert")]
    loose: bool,
    /// Pack glTF models as they are
    #[arg(long)]
    no_convert: bool,
    /// Keep finished work in this folder, so that the next build redoes only what changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Keep running, and cook again whenever a source changes
    #[arg(long)]
    watch: bool,
    /// Write sizes and texture quality as a web page, or as JSON if FILE ends in .json; repeatable
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Work on this many threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Say why each thing was rebuilt, and what was left out
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let threads = arguments.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} models")?;
    let bar = ProgressBar::no_length().with_style(style);
    let shown = bar.clone();
    let cook = arguments.cook().on_progress(move |done, total| {
        shown.set_length(total as u64);
        shown.set_position(done as u64);
    });
    let mut conclude = |outcome| {
        bar.finish_and_clear();
        print(arguments, outcome, stdout)
    };
    if !arguments.watch {
        return conclude(cook.run());
    }
    let watch = cook.watch()?;
    output::tell("note", [format!("watching {}; Ctrl-C stops", arguments.game.dir.display())]);
    keep_fresh(watch, |outcome| {
        output::tell("error", conclude(outcome).err());
        bar.reset();
    })
}

/// A signal between builds ends the watch tidily, so that it can remove its temporary folder.
/// During a build it ends the process at once, which is just as safe for the output.
fn keep_fresh(mut watch: Watch, mut conclude: impl FnMut(Result<Report, Error>)) -> Result<()> {
    let [building, stopped] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&building))?;
        signal_hook::flag::register(signal, Arc::clone(&stopped))?;
    }
    while !stopped.load(SeqCst) {
        building.store(true, SeqCst);
        let outcome = watch.poll();
        building.store(false, SeqCst);
        outcome.into_iter().for_each(&mut conclude);
        thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}

impl Arguments {
    fn cook(&self) -> Cook {
        let form = match self.html.clone() {
            Some(page) if self.eager => Output::EagerPage(page),
            Some(page) => Output::LazyPage(page),
            None if self.lazy => Output::Lazy,
            None if self.loose => Output::Loose,
            None => Output::Eager,
        };
        let cook = Cook::new(&self.game.dir, &self.output).output(form).convert(!self.no_convert);
        let cook = cook.strict(self.game.strict).follow_links(self.game.follow_links);
        let cook = self.game.settings.iter().fold(cook, Cook::settings);
        let cook = self.cache.iter().fold(cook, Cook::cache);
        self.report.iter().fold(cook, Cook::report)
    }
}

fn print(
    arguments: &Arguments,
    outcome: Result<Report, Error>,
    stdout: &mut dyn Write,
) -> Result<()> {
    tell_faults(outcome.as_ref().map_or_else(Error::faults, |report| &report.warnings));
    match &outcome {
        Ok(report) if arguments.game.json => output::json(stdout, report)?,
        Ok(report) if arguments.verbose => write_lines(stdout, format_args!("{report:#}"))?,
        Ok(report) => write_lines(stdout, report)?,
        Err(error) if arguments.game.json => {
            output::json(stdout, &json!({ "error": error.to_string(), "faults": error.faults() }))?;
        }
        Err(_) => {}
    }
    stdout.flush()?;
    if outcome?.textures_encoded > 0 && arguments.cache.is_none() && !arguments.watch {
        output::tell("note", ["with --cache DIR, the next build encodes only what changed"]);
    }
    Ok(())
}
