//! Following changes to loose files.

use std::fs;
use std::process::Child;

use bevy::asset::LoadedFolder;
use bevy::prelude::*;
use bevy_lysa::LysaPlugin;

use crate::headless::{Game, unstarted, watching};
use crate::project::{COURTYARD, LIT_COURTYARD, Project};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn count<C: Component>(game: &mut Game) -> usize {
    game.world_mut().query::<&C>().iter(game.world()).count()
}

#[test]
fn a_spawned_scene_and_an_image_follow_a_watching_cook() {
    let project = Project::new();
    project.copy(COURTYARD, "assets/yard.glb").paint("assets/wall.png", [32, 32], [255; 4]);
    project.write("assets/asset-cook.json", r#"{"version":1,"textures":[{"match":"wall.png"}]}"#);
    let layers = LysaPlugin::new().mount(project.cook("cooked", &["--loose"]));
    let _cook = Running(project.cooking("cooked", &["--loose", "--watch"]).spawn().unwrap());
    let mut game = Game::start(unstarted(layers.mount(project.path("assets")), watching()));
    let (scene, wall) = (game.load("yard.glb#Scene0"), game.load::<Image>("wall.png"));
    game.spawn(scene);
    // Bevy passes over a change that comes within a few frames of the last.
    (0..5).for_each(|_| game.update());
    assert_eq!((count::<DirectionalLight>(&mut game), count::<Mesh3d>(&mut game)), (0, 28));

    project.copy(LIT_COURTYARD, "assets/yard.glb").paint("assets/wall.png", [64, 64], [255; 4]);
    game.until(|game| count::<DirectionalLight>(game) == 1 && game.asset(&wall).width() == 64);
    assert_eq!(count::<Mesh3d>(&mut game), 28);
    assert_eq!(game.asset(&wall).texture_descriptor.mip_level_count, 7);
}

#[test]
fn a_mod_that_comes_and_goes_covers_and_uncovers_the_pack() {
    let project = Project::new();
    project.paint("assets/icons/key.png", [1, 1], [255; 4]);
    let layers = LysaPlugin::new().optional(project.path("mods")).packs(project.cook("build", &[]));
    let mut game = Game::start(unstarted(layers, watching()));
    let key = game.load::<Image>("icons/key.png");
    let folder = game.outcome::<LoadedFolder>(game.server().load_folder("icons")).unwrap();

    project.paint("mods/icons/key.png", [2, 2], [255; 4]).paint(
        "mods/icons/map.png",
        [2, 2],
        [255; 4],
    );
    game.until(|game| game.asset(&key).width() == 2 && game.asset(&folder).handles.len() == 2);
    fs::remove_dir_all(project.path("mods")).unwrap();
    game.until(|game| game.asset(&key).width() == 1 && game.asset(&folder).handles.len() == 1);
}
