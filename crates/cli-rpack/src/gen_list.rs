//! `rpack gen-list`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lysa_cli_support::{counted, tell};
use lysa_pack::list::{self, Selection};
use lysa_vfs::{AssetPath, AssetPathBuf};

use crate::choice::Choice;
use crate::output;

/// Print the file list that rpack_builder reads
///
/// Like Lysa's gen_pack_list.py, it walks lib, shaders and res for .lua, .spv, .dxil, .jpg, .png,
/// .json, .ttf and .assets files. What it leaves out there, dot files and backups too, is counted on stderr.
#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, which the paths are relative to
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Walk these folders instead; . is all of DIR
    #[arg(long, value_name = "FOLDER,...", value_delimiter = ',', value_parser = AssetPath::clean)]
    folders: Vec<AssetPathBuf>,
    /// Take these extensions instead
    #[arg(long, value_name = "EXT,...", value_delimiter = ',')]
    extensions: Vec<String>,
    /// Take files of every extension
    #[arg(long, conflicts_with = "extensions")]
    all: bool,
    #[command(flatten)]
    choice: Choice,
    /// Print the paths as a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, stdout: &mut dyn Write) -> Result<()> {
    let selection = selection(arguments);
    let generated = list::generate(&arguments.dir, &selection)?;
    for folder in arguments.folders.iter().map(|folder| folder.to_disk_path(&arguments.dir)) {
        ensure!(folder.is_dir(), "{}: no such folder", folder.display());
    }
    tell("warning", &generated.warnings);
    tell("note", describe_unselected(&generated.unselected));
    tell("note", Some(&generated.left_out).filter(|left_out| !left_out.is_empty()));
    if generated.paths.is_empty() && generated.unselected.is_empty() {
        let folders: Vec<&str> = selection.folders.iter().map(|folder| folder.as_str()).collect();
        let (dir, folders) = (arguments.dir.display(), folders.join(", "));
        tell(
            "warning",
            [format!("{dir} has no files under {folders}; name others with --folders")],
        );
    }

    let paths: Vec<&str> = generated.paths.iter().map(|path| path.as_str()).collect();
    if arguments.json {
        return output::json(stdout, &paths);
    }
    Ok(paths.iter().try_for_each(|path| writeln!(stdout, "{path}"))?)
}

fn selection(arguments: &Arguments) -> Selection {
    let mut selection = Selection::default();
    selection.follow_links = arguments.choice.follow_links;
    selection.filter = arguments.choice.filter();
    if !arguments.folders.is_empty() {
        selection.folders.clone_from(&arguments.folders);
    }
    if arguments.all {
        selection.extensions = None;
    } else if !arguments.extensions.is_empty() {
        let bare = arguments
            .extensions
            .iter()
            .map(|extension| extension.trim_start_matches(['*', '.']).into());
        selection.extensions = Some(bare.collect());
    }
    selection
}

fn describe_unselected(files: &[AssetPathBuf]) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for file in files {
        let kind =
            file.extension().map_or("without one".into(), |extension| format!(".{extension}"));
        *counts.entry(kind).or_default() += 1;
    }
    let kinds: Vec<String> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    (!files.is_empty()).then(|| {
        let (files, kinds) = (counted(files.len(), "file"), kinds.join(", "));
        format!("{files} left out by extension ({kinds}); see --extensions and --all")
    })
}
