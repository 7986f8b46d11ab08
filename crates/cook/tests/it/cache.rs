use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use lysa_cook::{Cook, Output, Prune};
use lysa_vfs::{FileStamp, Vfs};
use rayon::ThreadPoolBuilder;

use crate::game::{Game, SHIP, assert_says, tree};

#[test]
fn cached_uncached_and_threaded_builds_are_the_same_bytes() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    for (threads, cached) in [(1, false), (2, false), (1, true), (2, true)] {
        let folder = game.path(&format!("{threads}-{cached}"));
        let cook = Cook::new(game.asset(""), &folder).output(Output::Lazy);
        let cook = if cached { cook.cache(game.path("cache")) } else { cook };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(
            pool.install(|| cook.run()).unwrap().textures_encoded,
            if cached { 0 } else { 2 }
        );
        assert_eq!(tree(&folder), game.output());
    }
}

#[test]
fn a_change_rebuilds_only_what_it_reaches_and_says_why() {
    let game = Game::new();
    game.paint_large("models/hull paint.png", 5);
    let rebuild = |expected: &[&str]| {
        let rebuilt = game.cook(Output::Lazy).run().unwrap().rebuilt;
        assert_eq!(rebuilt.len(), expected.len(), "{rebuilt:#?}");
        for (it, expected) in rebuilt.iter().zip(expected) {
            assert_says(format!("{}: {}", it.what, it.reason), &[expected]);
        }
    };
    game.cook(Output::Lazy).run().unwrap();
    rebuild(&[]);

    game.edit(SHIP, "[0, 0, 1]", "[0, 0, 2]");
    rebuild(&[
        "ship.assets: models/ship.gltf changed",
        "world_3d.data: models/ship.assets changed",
    ]);
    game.paint("models/bumps.png", 9);
    rebuild(&["models/bumps.png changed", "texture bumps", "world_3d.data"]);
    game.settings(r#""models": [{"match": "**", "format": "bc1"}]"#);
    rebuild(&["format changed from bc7 to bc1", "texture paint", "world_3d.data"]);
    game.write("audio/jump.wav", "boing");
    rebuild(&["audio.data: audio/jump.wav was added"]);
    fs::write(game.path("out/forest.data"), vec![0; game.output()["forest.data"].len()]).unwrap();
    rebuild(&["forest.data: the output lacks it, or has other bytes"]);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let game = Game::new();
    game.cook(Output::Eager).run().unwrap();
    let time = fs::metadata(game.asset("audio/theme.ogg")).unwrap().modified().unwrap();
    game.write("audio/theme.ogg", "do re mi");
    File::options()
        .write(true)
        .open(game.asset("audio/theme.ogg"))
        .unwrap()
        .set_modified(time)
        .unwrap();
    assert!(game.cook(Output::Eager).run().unwrap().changed);
}

#[test]
fn a_large_source_whose_hash_is_remembered_is_noticed_although_it_keeps_its_size_and_time() {
    let game = Game::new();
    let theme = game.asset("audio/theme.ogg");
    fs::write(&theme, [1; 50_000]).unwrap();
    let time = fs::metadata(&theme).unwrap().modified().unwrap();
    while !FileStamp::of(&theme).unwrap().is_settled() {
        std::thread::sleep(Duration::from_millis(10));
    }
    game.cook(Output::Eager).run().unwrap();
    assert!(!game.cook(Output::Eager).run().unwrap().changed);

    fs::write(&theme, [2; 50_000]).unwrap();
    File::options().write(true).open(&theme).unwrap().set_modified(time).unwrap();
    game.cook(Output::Eager).run().unwrap();
    let pack = Vfs::mount([game.path("out/game.rpack")]).unwrap();
    assert!(pack.read("audio/theme.ogg").unwrap() == [2; 50_000][..]);
}

#[test]
fn a_source_that_changes_during_a_build_stops_it() {
    let game = Game::new();
    let theme = game.asset("audio/theme.ogg");
    let cook = game
        .cook(Output::Eager)
        .on_progress(move |_, _| fs::write(&theme, "longer than before").unwrap());
    assert_says(cook.run().unwrap_err(), &["theme.ogg", "changed during the build"]);
}

#[test]
fn damaged_entries_are_rebuilt() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let sound = game.output();
    let flip = |entry: &mut Vec<u8>| *entry.last_mut().unwrap() ^= 1;
    let halve = |entry: &mut Vec<u8>| entry.truncate(entry.len() / 2);
    for (shelves, encoded) in [("models", 0), ("records", 0), ("models textures", 2)] {
        for damage in [flip, halve, Vec::clear] {
            for shelf in shelves.split(' ').map(|shelf| game.path("cache").join(shelf)) {
                for (name, mut entry) in tree(&shelf) {
                    damage(&mut entry);
                    fs::write(shelf.join(name), entry).unwrap();
                }
            }
            fs::remove_dir_all(game.path("out")).unwrap();
            let report = game.cook(Output::Lazy).run().unwrap();
            assert_eq!(
                (&*report.rebuilt[0].what, report.textures_encoded),
                ("models/ship.assets", encoded)
            );
            assert_eq!(game.output(), sound);
        }
    }
}

#[test]
fn builds_and_pruning_can_share_a_cache_at_once() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let prune = Prune::new(game.path("cache")).max_size(0);
    prune.run().unwrap();
    std::thread::scope(|scope| {
        for number in 0..4 {
            let (game, prune) = (&game, &prune);
            scope.spawn(move || {
                let folder = game.path(&format!("out{number}"));
                let cook = Cook::new(game.asset(""), &folder).cache(game.path("cache"));
                cook.output(Output::Lazy).run().unwrap();
                prune.run().unwrap();
                assert_eq!(tree(&folder), game.output());
            });
        }
    });
}

#[test]
fn pruning_keeps_what_the_latest_build_used_and_what_is_not_ours() {
    const DAY: Duration = Duration::from_secs(86_400);
    let (game, cache) = (Game::new(), "cache");
    game.cook(Output::Eager).run().unwrap();
    game.paint("models/bumps.png", 9);
    game.cook(Output::Eager).run().unwrap();
    fs::write(game.path("cache/models/notes.txt"), "precious").unwrap();
    for name in tree(&game.path(cache)).keys() {
        let entry = File::options().write(true).open(game.path(cache).join(name)).unwrap();
        entry.set_modified(SystemTime::now() - 9 * DAY).unwrap();
    }
    game.cook(Output::Eager).run().unwrap();

    // The first build's texture and model, and the records of that model and its pack.
    assert_eq!(Prune::new(game.path(cache)).max_age(DAY).run().unwrap().removed_entries, 4);
    game.edit(SHIP, "[0, 0, 1]", "[0, 0, 2]");
    assert_eq!(game.cook(Output::Eager).run().unwrap().textures_encoded, 0);

    assert!(
        (1..=3000).contains(&Prune::new(game.path(cache)).max_size(3000).run().unwrap().kept_bytes)
    );
    assert!(game.path("cache/models/notes.txt").exists());
    assert_says(Prune::new(game.asset("")).max_size(0).run().unwrap_err(), &["is not a cache"]);
}
