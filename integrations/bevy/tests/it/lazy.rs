//! Packs that arrive while the game runs.

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_lysa::packs::{Packs, Status};
use bevy_lysa::{LazyPacks, LysaPlugin, PackFailed, PackReady};

use crate::headless::{Game, unstarted};
use crate::project::{COURTYARD, Project};

#[derive(Resource, Default)]
struct Events(Vec<String>);

fn project() -> Project {
    let project = Project::new();
    let manifest = r#"{"version":1,"boot":["title.txt"],"packs":{"yard":["yard.glb"]}}"#;
    project.write("assets/asset-packs.json", manifest).write("assets/title.txt", "Yard");
    project.copy(COURTYARD, "assets/yard.glb");
    project
}

/// It takes in a pack over many frames.
fn slow_game(build: PathBuf) -> Game {
    let layers = LysaPlugin::new().packs_from(|| {
        let mut packs = Packs::open_folder(build)?;
        packs.set_bytes_per_update(NonZeroUsize::new(16 << 10).unwrap());
        Ok(packs)
    });
    let mut app = unstarted(layers, default());
    app.init_resource::<Events>()
        .add_observer(|pack: On<PackReady>, mut events: ResMut<Events>| {
            events.0.push(format!("{} is ready", pack.name));
        })
        .add_observer(|pack: On<PackFailed>, mut events: ResMut<Events>| {
            events.0.push(format!("{} failed: {}", pack.name, pack.error));
        });
    Game::start(app)
}

fn packs(game: &Game) -> &LazyPacks {
    game.world().resource()
}

fn next_event(game: &mut Game) -> String {
    game.until(|game| !game.world().resource::<Events>().0.is_empty());
    std::mem::take(&mut game.world_mut().resource_mut::<Events>().0).join("; ")
}

#[test]
fn a_request_gives_progress_and_then_one_event() {
    let project = project();
    let mut game = slow_game(project.cook("build", &["--lazy"]));
    game.update();
    assert!(packs(&game).status("boot").is_ready());
    assert!(matches!(packs(&game).status("yard"), Status::Idle));

    packs(&game).request("yard");
    packs(&game).request("yard");
    let mut shares = Vec::new();
    game.until(|game| {
        shares.push(packs(game).status("yard").progress());
        packs(game).status("yard").is_ready()
    });
    shares.dedup();
    assert!(shares.len() > 5 && shares.is_sorted() && shares.ends_with(&[1.0]), "{shares:?}");
    assert_eq!(next_event(&mut game), "yard is ready");

    packs(&game).request("yard");
    assert_eq!(next_event(&mut game), "yard is ready");
    packs(&game).request("moat");
    assert!(next_event(&mut game).starts_with("moat failed: no pack is named"));
}

#[test]
fn a_load_fetches_its_pack_and_fails_with_it() {
    let project = project();
    let build = project.cook("build", &["--lazy", "--target", "desktop"]);
    let pack = fs::read(build.join("yard.data")).unwrap();
    project.write("build/yard.data", vec![0; pack.len()]);
    let mut game = slow_game(build);
    let error = game.try_load::<WorldAsset>("yard.glb#Scene0").unwrap_err();
    assert!(error.contains("yard.data") && error.contains("SHA-256"), "{error}");
    assert!(next_event(&mut game).starts_with("yard failed"));

    project.write("build/yard.data", pack);
    game.load::<WorldAsset>("yard.glb#Scene0");
    assert_eq!(next_event(&mut game), "yard is ready");
}

#[test]
fn in_an_eager_build_every_pack_is_ready() {
    let project = project();
    let mut game = slow_game(project.cook("build", &[]));
    packs(&game).request("yard");
    assert_eq!(next_event(&mut game), "yard is ready");
    assert_eq!(packs(&game).status("yard").progress(), 1.0);
}
