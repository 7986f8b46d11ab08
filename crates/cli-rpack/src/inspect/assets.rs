//! What an `.assets` file of any version holds.

mod looks;
mod report;
mod tables;
mod words;

use std::io::Write;

use anyhow::{Context, Result};
use lysa_assets_format::model::Container;

use crate::output;

/// Describes the whole model or, with `lysa`, what Lysa sees of it.
pub fn print(bytes: &[u8], lysa: bool, json: bool, stdout: &mut dyn Write) -> Result<()> {
    let file = Container::parse(bytes)?;
    let model = match lysa {
        true => file.lysa_view().context("it is version 2, which Lysa does not load")?.lysa_model(),
        false => file.model().clone(),
    };
    let scene = report::Scene::new(&file, &model, bytes.len())?;
    if json { output::json(stdout, &scene) } else { Ok(tables::print(&scene, stdout)?) }
}
