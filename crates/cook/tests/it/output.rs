use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lysa_cook::{Cook, Error, FaultKind, Mode, Output};
use lysa_lazy_packs::{Packs, Status};
use lysa_vfs::{FileStamp, Vfs};

use crate::game::{Game, MANIFEST, MODEL, SHIP, assert_says, shipped, tree};

fn names(game: &Game) -> Vec<String> {
    game.output().into_keys().collect()
}

#[test]
fn without_conversion_every_file_reads_back_from_its_own_pack() {
    let game = Game::new();
    game.write("ui/.DS_Store", "clutter");
    game.cook(Output::Lazy).convert(false).run().unwrap();
    let packs =
        ["audio.data", "boot.data", "forest.data", "game.data", "packs.json", "world_3d.data"];
    assert_eq!(names(&game), packs);

    let mut packs: Packs = Packs::open_folder(game.path("out")).unwrap();
    let vfs = Vfs::new(packs.source());
    assert_eq!(vfs.read("bat/bat.png").unwrap_err().pending_pack(), Some("game"));
    assert_eq!(vfs.read("forest/clé.png").unwrap_err().pending_pack(), Some("forest"));
    for name in ["audio", "forest", "game", "world_3d"] {
        packs.request(name, |(), status| assert!(status.is_ready())).unwrap();
        while !matches!(packs.status(name), Some(Status::Ready)) {
            packs.update(&mut ());
        }
    }
    for (path, content) in tree(&game.asset("")) {
        let is_shipped = path != MANIFEST && path != "ui/.DS_Store";
        assert_eq!(
            vfs.read_if_exists(&path).unwrap(),
            is_shipped.then(|| content.into()),
            "{path}"
        );
    }
}

#[test]
fn a_model_takes_the_place_of_what_only_it_used_and_bundles_stay() {
    let game = Game::new();
    game.write("models/icons.json", r#"{"frames": {}, "meta": {"image": "bumps.png"}}"#);
    let report = game.cook(Output::Eager).run().unwrap();
    assert_eq!(shipped(&report, "models/"), ["bumps.png", "icons.json", "ship.assets"]);
    assert_eq!(shipped(&report, "crate.asset/"), ["crate.gltf", "object.asset"]);

    let files = lysa_convert::DiskFiles::beside(game.asset(SHIP)).unwrap();
    let direct =
        lysa_convert::convert(MODEL.as_bytes(), |path| files.open(path), &Default::default());
    let packs: Packs = Packs::open_folder(game.path("out")).unwrap();
    assert_eq!(Vfs::new(packs.source()).read("models/ship.assets").unwrap(), direct.unwrap().0);
}

#[test]
fn two_sources_of_one_converted_name_are_refused() {
    for (other, content) in
        [("models/ship.glb", MODEL), ("models/ship.assets", ""), ("models/Ship.assets", "")]
    {
        let game = Game::new();
        game.write(other, content);
        let error = game.cook(Output::Eager).run().unwrap_err();
        assert_eq!(error.faults()[0].kind, FaultKind::NameClash);
        assert_says(&error.faults()[0], &[other]);
    }
}

#[test]
fn lazy_without_a_manifest_warns_and_is_eager() {
    let game = Game::new();
    game.remove(MANIFEST);
    let report = game.cook(Output::Lazy).run().unwrap();
    assert_eq!((report.mode, names(&game)), (Mode::Eager, vec!["game.rpack".to_owned()]));
    assert_says(&report.warnings[0], &[MANIFEST, "eager"]);
}

#[test]
fn each_form_replaces_any_other_and_leaves_no_litter() {
    let game = Game::new();
    let page = game.path("play.html");
    fs::write(&page, "<p>Hello").unwrap();
    for (output, first, count) in [
        (Output::Lazy, "audio.data", 6),
        (Output::Loose, ".cooked", 7),
        (Output::LazyPage(page), "play.html", 1),
        (Output::Eager, "game.rpack", 1),
        (Output::Lazy, "audio.data", 6),
    ] {
        let cook = game.cook(output);
        assert!(cook.run().unwrap().changed && !cook.run().unwrap().changed);
        assert_eq!((names(&game)[0].as_str(), names(&game).len()), (first, count));
        assert_eq!(fs::read_dir(game.path("")).unwrap().count(), 4);
    }
}

#[test]
fn a_folder_with_anything_else_in_it_is_refused_untouched() {
    for stranger in ["notes.txt", "saves.data", "game.rpack", "index.html", "mods/a.assets"] {
        let game = Game::new();
        game.cook(Output::Lazy).run().unwrap();
        game.write(&format!("../out/{stranger}"), "precious");
        let before = game.output();
        assert_says(game.cook(Output::Eager).run().unwrap_err(), &[stranger, "did not write"]);
        assert_eq!(game.output(), before);
    }
}

#[test]
fn places_that_would_destroy_something_are_refused() {
    let game = Game::new();
    let sources = tree(&game.asset(""));
    for cook in [
        Cook::new(game.asset(""), game.asset("")),
        Cook::new(game.asset(""), game.path("")),
        Cook::new(game.asset(""), game.asset("models")),
        Cook::new(game.asset(""), game.asset(SHIP)),
        game.cook(Output::Eager).cache(game.path("out/cache")),
        game.cook(Output::Eager).cache(game.asset("")),
        game.cook(Output::Eager).report(game.path("out/report.html")),
        game.cook(Output::Eager).report(game.asset("ui/hud.json")),
        game.cook(Output::Eager).report(game.asset("ui/../audio/theme.ogg")),
        game.cook(Output::Eager).report(game.asset(MANIFEST)),
    ] {
        cook.run().unwrap_err();
        assert_eq!(tree(&game.asset("")), sources, "{cook:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_report_replaces_no_input_that_lies_outside_the_assets() {
    let game = Game::new();
    game.write("../play.html", "<script src=game.js data-inline></script>");
    for name in ["game.js", "shared/notes.txt", "old.html"] {
        game.write(&format!("../{name}"), "precious");
    }
    std::os::unix::fs::symlink("../shared", game.asset("linked")).unwrap();
    let cook = game.cook(Output::LazyPage(game.path("play.html"))).follow_links(true);
    for input in [game.path("game.js"), game.asset("linked/notes.txt")] {
        assert_says(cook.clone().force(true).report(&input).run().unwrap_err(), &["name another"]);
        assert_eq!(fs::read(input).unwrap(), b"precious");
    }
    let cook = cook.report(game.asset("../old.html"));
    assert_says(cook.run().unwrap_err(), &["old.html", "--force"]);
    assert_eq!(fs::read(game.path("old.html")).unwrap(), b"precious");
    cook.force(true).run().unwrap();
    assert_says(fs::read_to_string(game.path("old.html")).unwrap(), &["Cook report"]);
}

#[test]
fn outputs_among_the_assets_are_not_packed() {
    let game = Game::new();
    let cook = Cook::new(game.asset(""), game.asset("build")).cache(game.asset("cache"));
    let cook = cook.report(game.asset("report.html")).report(game.asset("report.json"));
    assert_eq!(cook.run().unwrap().files.len(), 16);
    assert!(!cook.run().unwrap().changed);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_stays_one() {
    let game = Game::new();
    fs::create_dir(game.path("real")).unwrap();
    std::os::unix::fs::symlink("real", game.path("out")).unwrap();
    game.cook(Output::Eager).run().unwrap();
    assert!(game.path("out").is_symlink() && game.path("real/game.rpack").is_file());
}

#[test]
fn every_model_that_fails_is_named_and_the_previous_output_stays() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let before = game.output();
    game.write("models/bumps.png", "not a picture");
    game.write("models/wreck.gltf", MODEL.replace("\"count\": 3", "\"count\": 300"));
    let error = game.cook(Output::Lazy).run().unwrap_err();
    assert_says(&error.faults()[0], &[SHIP, "bumps.png"]);
    assert_says(&error.faults()[1], &["models/wreck.gltf", "\"convert\":false"]);
    assert_eq!(game.output(), before);
}

#[test]
fn a_cache_among_the_assets_may_not_hide_any() {
    let game = Game::new();
    game.write("art/textures/wood.txt", "in a folder that is named like one of the cache's");
    for folder in ["bat", "art"] {
        let refusal = game.cook(Output::Eager).cache(game.asset(folder)).run().unwrap_err();
        assert!(refusal.to_string().contains("holds assets"), "{refusal}");
    }
    for _ in 0..2 {
        let report = game.cook(Output::Eager).cache(game.asset("cache")).run().unwrap();
        assert!(shipped(&report, "cache/").is_empty());
    }
}

#[test]
fn the_shadow_that_macos_leaves_beside_a_model_is_no_model() {
    let game = Game::new();
    game.write("models/._ship.gltf", b"\0\x05\x16\x07");
    let report = game.cook(Output::Eager).run().unwrap();
    assert_eq!(shipped(&report, "models/"), ["ship.assets"]);
}

#[test]
fn a_game_without_files_is_a_warning() {
    let game = Game::new();
    game.write("../empty/.gitkeep", "");
    let report = Cook::new(game.path("empty"), game.path("out")).run().unwrap();
    assert_eq!(report.warnings.iter().map(|it| it.kind).collect::<Vec<_>>(), [FaultKind::NoAssets]);
}

#[test]
fn clutter_in_the_output_stops_nothing_and_a_dot_file_there_stays() {
    let game = Game::new();
    for form in [Output::Loose, Output::Lazy, Output::Eager] {
        game.cook(form.clone()).run().unwrap();
        for name in [".DS_Store", "._game.rpack", "models/Thumbs.db", ".gitignore"] {
            if game.path("out").join(name).parent().unwrap().is_dir() {
                game.write(&format!("../out/{name}"), "*");
            }
        }
        assert!(!game.cook(form).run().unwrap().changed);
    }
    game.write("audio/jump.wav", "boing");
    game.cook(Output::Eager).run().unwrap();
    assert_eq!(names(&game), [".gitignore", "game.rpack"]);
    assert_eq!(game.output()[".gitignore"], b"*");
}

#[test]
fn a_stopped_build_leaves_the_previous_output_and_nothing_else() {
    let game = Game::new();
    let cook = Cook::new(game.asset(""), game.path("out"));
    cook.run().unwrap();
    let before = game.output();
    game.paint("models/bumps.png", 9);
    for models_done in [0, 1] {
        let flag = Arc::new(AtomicBool::new(false));
        let cook = cook.clone().stop_on(flag.clone()).on_progress(move |done, _| {
            flag.fetch_or(done == models_done, Ordering::Relaxed);
        });
        assert!(matches!(cook.run(), Err(Error::Stopped)));
        assert_eq!(game.output(), before);
        assert_eq!(fs::read_dir(game.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_loose_build_touches_only_what_changed_and_ends_as_a_fresh_one() {
    let game = Game::new();
    let origin = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "Origin"}]}"#;
    for path in ["old/deep/a.gltf", "old/deep/b.gltf", "emptied/c.gltf", "models/d.gltf"] {
        game.write(path, origin);
    }
    game.cook(Output::Loose).run().unwrap();
    let stamp = || FileStamp::of(game.path("out/models/ship.assets")).unwrap();
    let before = stamp();

    game.write("../out/old/.DS_Store", "");
    game.remove("../out/emptied/c.assets");
    game.remove("../out/emptied/.wh.c.gltf");
    game.remove("models/d.gltf");
    ["old", "emptied"].iter().for_each(|folder| fs::remove_dir_all(game.asset(folder)).unwrap());
    game.write("new/deep/e.gltf", origin);
    assert!(game.cook(Output::Loose).run().unwrap().changed);
    assert_eq!(stamp(), before);
    assert!(!game.cook(Output::Loose).run().unwrap().changed);
    Cook::new(game.asset(""), game.path("fresh")).output(Output::Loose).run().unwrap();
    assert_eq!(game.output(), tree(&game.path("fresh")));
}
