//! Runs a Rust block in the folder of a small game, which has the files that the pages name.

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use lysa_cook::{Cook, Output};
use lysa_skap_build::{BuildVersion, Input, Options};

use crate::compiled;
use crate::pages::{self, root};

type Files = Vec<(String, Vec<u8>)>;

pub fn runnable() -> Result<Vec<String>> {
    let mut places = Vec::new();
    for page in pages::all()?.iter().filter(|page| !page.needs_bevy()) {
        let blocks =
            page.rust_blocks().filter(|block| block.has_main() && !block.has_mark("no_run"));
        places.extend(blocks.map(|block| page.place_of(block)));
    }
    Ok(places)
}

pub fn run(place: &str) -> Result<()> {
    static GAME: OnceLock<Result<Files>> = OnceLock::new();
    let game = GAME.get_or_init(built_game).as_ref().map_err(|error| anyhow!("{error:#}"))?;
    let folder = tempfile::tempdir()?;
    write_all(folder.path(), game)?;
    let mut example = Command::new(env::current_exe()?);
    let output = example.env(compiled::VARIABLE, place).current_dir(folder.path()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// The sources, with an eager build in `build`, a lazy one in `packs`, `courtyard.assets` and `assets.skap`.
fn built_game() -> Result<Files> {
    let folder = tempfile::tempdir()?;
    let (game, assets) = (folder.path(), folder.path().join("assets"));
    let courtyard = fs::read(root().join("fixtures/demo/res/models/courtyard.glb"))?;
    let mut sources = read_all(&root().join("xtask/manual/game"))?;
    sources.push(("assets/models/courtyard.glb".into(), courtyard));
    write_all(game, &sources)?;

    Cook::new(&assets, game.join("build")).run()?;
    Cook::new(&assets, game.join("packs")).output(Output::Lazy).run()?;
    let model =
        lysa_vfs::Vfs::mount([game.join("build/game.rpack")])?.read("models/courtyard.assets")?;
    fs::write(game.join("courtyard.assets"), model)?;
    let mut options = Options::new(BuildVersion::current()?);
    options.prefix = lysa_vfs::AssetPath::new("assets")?.to_owned();
    lysa_skap_build::build(&Input::folder(&assets), &game.join("assets.skap"), &options, |_| ())?;
    read_all(game)
}

fn read_all(folder: &Path) -> Result<Files> {
    let read = |name: String| Ok((name.clone(), fs::read(folder.join(name))?));
    pages::files_in(folder)?.into_iter().map(read).collect()
}

fn write_all(folder: &Path, files: &Files) -> Result<()> {
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)?;
    }
    Ok(())
}
