//! The sizes of framed packs and of patches, and the time to read one, each against its target.
//!
//! Usage: `bench-ship [DATA_FOLDER]`, a folder with `gltf/models`, `game/assets` and `kits`. It
//! fails if a required figure is missed.

mod edits;
mod game;
mod reading;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lysa_pack::patch::{self, Options};
use lysa_rpack::framed::{Directory, Plan};
use measure::table::{Table, Unit};

use crate::game::Game;

const DEFAULT_DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map_or_else(|| DEFAULT_DATA.into(), PathBuf::from);
    let copy = |folder: &str| Game::copy(&data.join(folder)).context("name the data folder");
    let mut table = Table::start();

    let models = copy("gltf/models")?;
    let (framed, zip) = (models.framed()?, models.zip()?);
    let over_zip = |framed: &[u8], zip: &[u8]| framed.len() as f64 / zip.len() as f64;
    table.row("Models, framed over zip", Unit::Ratio, over_zip(&framed, &zip), [0.82, 0.75]);
    let game = copy("game/assets")?;
    let ratio = over_zip(&game.framed()?, &game.zip()?);
    table.row("Game, framed over zip", Unit::Ratio, ratio, [0.90, 0.88]);
    for (kit, targets) in [("platformer", [150e3, 90e3]), ("adventurers", [600e3, 400e3])] {
        let len = copy(&format!("kits/{kit}"))?.framed()?.len();
        table.row(&format!("The {kit} kit, framed"), Unit::Bytes, len as f64, targets);
    }

    patches(&models, framed.clone(), &mut table)?;
    reading::measure(framed, zip, &mut table)?;
    table.finish()
}

/// Each edit is made to the sources on top of the last, and cooked.
fn patches(models: &Game, mut old: Vec<u8>, table: &mut Table) -> Result<()> {
    type Edit = fn(&Path) -> Result<()>;
    let edits: [(&str, Edit, [f64; 2]); 3] = [
        ("a 128x128 repaint", edits::repaint, [250e3, 30e3]),
        ("one moved vertex", edits::move_a_vertex, [250e3, 30e3]),
        ("100 removed triangles", edits::remove_triangles, [1e6, 100e3]),
    ];
    for (name, edit, targets) in edits {
        edit(&models.sources())?;
        let new = models.framed()?;
        let patch = patch::diff_bytes(&old, &new, &Options::default())?;
        ensure!(new != old, "{name} changed nothing");
        ensure!(
            patch::apply_bytes(&old, &patch, u64::MAX)? == new,
            "the patch for {name} is wrong"
        );
        table.row(&format!("Patch for {name}"), Unit::Bytes, patch.len() as f64, targets);

        let directory = Directory::parse(&new)?;
        let missing = Plan::new(Some(&Directory::parse(&old)?), &directory).missing_len();
        let fetched = directory.header().directory_end() + missing;
        table.note("The same update by HTTP ranges", Unit::Bytes, fetched as f64);
        old = new;
    }
    Ok(())
}
