//! The example game, set up as its README says.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use bevy::image::ImageType;
use bevy::prelude::*;

use crate::project::{COURTYARD, Project, in_repository};
use crate::stage::{Difference, Picture};

const EXAMPLE: &str = "integrations/bevy/examples/courtyard";

/// Drivers differ in edges and shadows. The packed banner in the mod's place, or a courtyard that
/// stands still, is further off.
const TOLERANCE: Difference = Difference { mean: 3.0, far: 0.005 };

fn open(file: &Path) -> Picture {
    let (bytes, kind) = (fs::read(file).unwrap(), ImageType::Extension("png"));
    Picture(Image::from_buffer(&bytes, kind, default(), true, default(), default()).unwrap())
}

#[test]
fn it_draws_the_picture_in_its_readme() {
    let project = Project::new();
    for file in [
        "assets/asset-packs.json",
        "assets/asset-cook.json",
        "assets/banner.png",
        "mods/banner.png",
    ] {
        project.copy(&format!("{EXAMPLE}/{file}"), file);
    }
    project.copy(COURTYARD, "assets/models/courtyard.glb");
    project.cook("build", &["--target", "desktop", "--lazy"]);

    let game = env::current_exe().unwrap().with_file_name("../examples/courtyard");
    let mut game = Command::new(game);
    game.env("BEVY_ASSET_ROOT", project.path("")).arg("--screenshot").arg(project.path("shot.png"));
    let run = game.output().expect("plain `cargo test` builds the example");
    let log = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !log.contains("ERROR"), "{log}");

    let picture = open(&project.path("shot.png"));
    picture.save("example");
    let difference = picture.difference(&open(&in_repository(EXAMPLE).join("picture.png")));
    assert!(difference.is_within(TOLERANCE), "{difference:?}; see target/tmp/example.png");
}
