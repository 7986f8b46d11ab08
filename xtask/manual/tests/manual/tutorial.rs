//! Follows the tutorial from an empty folder, by the marks on its blocks' fences.
//!
//! | Block | What is done |
//! |---|---|
//! | `sh` | It is run. The next one starts in the folder where it ended |
//! | `sh terminal=NAME` | Its one command is left running, until that terminal gets another block or the page ends |
//! | `text` | The last command must have printed it |
//! | `text terminal=NAME` | That terminal must print it soon |
//! | any with `file=PATH` | It is saved |
//!
//! `stand-ins/cargo` leaves out the compiling, which `cargo test` has done already.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::compiled;
use crate::pages::{Block, PLACEHOLDER, Page, root};
use crate::transcript::was_printed;

/// In the order in which a reader may take them.
const PAGES: [&str; 4] =
    ["docs/guide.md", "docs/guide/lysa.md", "docs/guide/web.md", "docs/guide/wgpu.md"];

/// How long a running program may take to print what the page shows.
const PATIENCE: Duration = Duration::from_secs(120);

struct Reader<'a> {
    scratch: &'a Path,
    folder: PathBuf,
    /// The place of the block that was last saved as `src/main.rs`.
    program: String,
    terminals: HashMap<String, Terminal>,
}

struct Terminal {
    shell: Child,
    log: PathBuf,
}

pub fn follow() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (scratch, folder) = (scratch.path(), scratch.path().join("home"));
    fs::create_dir(&folder)?;
    let mut reader = Reader { scratch, folder, program: String::new(), terminals: HashMap::new() };
    for path in PAGES {
        let page = Page::read(path)?;
        for block in &page.blocks {
            let place = page.place_of(block);
            reader.obey(block, &place).context(place)?;
        }
        reader.terminals.clear();
    }
    Ok(())
}

impl Reader<'_> {
    fn obey(&mut self, block: &Block, place: &str) -> Result<()> {
        let terminal = block.setting("terminal");
        match (&*block.language, block.setting("file")) {
            (language, Some(name)) => {
                if language == "rust" {
                    self.program = place.to_owned();
                }
                Ok(fs::write(self.folder.join(name), &block.text)?)
            }
            ("sh", None) => self.run(&block.text, terminal),
            ("text", None) => self.expect(&block.text, terminal),
            _ => Ok(()),
        }
    }

    fn run(&mut self, commands: &str, background: Option<&str>) -> Result<()> {
        let name = background.unwrap_or("main");
        self.terminals.remove(name);
        let (log, last_folder) = (self.scratch.join(name), self.scratch.join("last-folder"));
        let output = File::create(&log)?;
        let commands = commands.replace(PLACEHOLDER, "\"$CHECKOUT\"");
        let script = match background {
            Some(_) => format!("exec {commands}"),
            None => format!("set -euo pipefail\n{commands}pwd >\"$LAST_FOLDER\""),
        };
        let shell = Command::new("bash")
            .args(["-c", &script])
            .env("PATH", search_path()?)
            .env("CHECKOUT", root())
            .env("REAL_CARGO", env!("CARGO"))
            .env("EXAMPLES", env::current_exe()?)
            .env("LAST_FOLDER", &last_folder)
            .env(compiled::VARIABLE, &self.program)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()?;
        let terminal = self.terminals.entry(name.to_owned()).or_insert(Terminal { shell, log });
        if background.is_none() {
            ensure!(terminal.shell.wait()?.success(), "{}", fs::read_to_string(&terminal.log)?);
            self.folder = fs::read_to_string(last_folder)?.trim_end().into();
        }
        Ok(())
    }

    fn expect(&mut self, shown: &str, name: Option<&str>) -> Result<()> {
        let terminal = self.terminals.get_mut(name.unwrap_or("main")).context("nothing has run")?;
        let start = Instant::now();
        loop {
            let is_last_look = terminal.shell.try_wait()?.is_some() || start.elapsed() > PATIENCE;
            let printed = fs::read_to_string(&terminal.log)?;
            if was_printed(shown, &printed) {
                return Ok(());
            }
            ensure!(!is_last_look, "the page shows\n{shown}\nbut this was printed:\n{printed}");
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.shell.kill();
        _ = self.shell.wait();
    }
}

fn search_path() -> Result<OsString> {
    let ours = ["xtask/manual/stand-ins", "target/debug"].map(|folder| root().join(folder));
    let usual = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(ours.into_iter().chain(env::split_paths(&usual)))?)
}
