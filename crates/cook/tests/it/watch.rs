use std::fs::{self, File};

use lysa_cook::{Cook, Error, Output, Report, Watch};
use lysa_vfs::{DirSource, Vfs};

use crate::game::{Game, MODEL, SHIP, assert_says};

/// A watch that has built once.
fn watch(game: &Game, output: Output) -> Watch {
    let mut watch = Cook::new(game.asset(""), game.path("out")).output(output).watch().unwrap();
    watch.wait().unwrap().unwrap();
    watch
}

/// Fails, where [`Watch::wait`] would hang, if the change goes unnoticed.
fn next(watch: &mut Watch) -> Result<Report, Error> {
    watch.poll().or_else(|| watch.poll()).expect("a build")
}

#[test]
fn a_watch_follows_links_and_outlives_a_bad_save() {
    let game = Game::new();
    game.write("models/raft.gltf", MODEL.replace("hull%20paint", "bumps"));
    let mut watch =
        Cook::new(game.asset(""), game.path("out")).output(Output::Loose).watch().unwrap();
    watch.poll().unwrap().unwrap();
    assert!(watch.poll().is_none());
    let vfs = Vfs::new(DirSource::new(game.path("out")).unwrap());
    let first = vfs.read("models/ship.assets").unwrap();

    game.write("models/hull paint.png", "half");
    assert!(watch.poll().is_none(), "a change must settle first");
    watch.poll().unwrap().unwrap_err();
    assert!(watch.poll().is_none());
    assert_eq!(vfs.read("models/ship.assets").unwrap(), first);

    game.paint("models/hull paint.png", 9);
    let report = watch.poll().or_else(|| watch.poll()).unwrap().unwrap();
    let rebuilt: Vec<_> = report.rebuilt.iter().map(|it| &it.what).collect();
    assert_eq!(rebuilt, ["models/ship.assets", "models/ship.assets, texture paint"]);
    assert_ne!(vfs.read("models/ship.assets").unwrap(), first);
}

#[test]
fn a_file_swapped_for_one_of_its_size_and_time_is_noticed() {
    let game = Game::new();
    let mut watch = watch(&game, Output::Loose);
    let (old, new) = (game.asset(SHIP), game.path("other"));
    fs::write(&new, MODEL.replace("Hull", "Keel")).unwrap();
    let time = fs::metadata(&old).unwrap().modified().unwrap();
    File::options().write(true).open(&new).unwrap().set_modified(time).unwrap();
    fs::rename(new, old).unwrap();
    next(&mut watch).unwrap();
    assert!(game.output()["models/ship.assets"].windows(4).any(|name| name == b"Keel"));
}

#[test]
fn an_output_that_is_deleted_or_damaged_is_written_again() {
    let game = Game::new();
    let mut watch = watch(&game, Output::Lazy);
    let whole = game.output();
    let harms: [fn(&Game); 3] = [
        |game| fs::remove_file(game.path("out/audio.data")).unwrap(),
        |game| game.write("../out/boot.data", "damaged"),
        |game| fs::remove_dir_all(game.path("out")).unwrap(),
    ];
    for harm in harms {
        harm(&game);
        next(&mut watch).unwrap();
        assert_eq!(game.output(), whole);
    }
}

#[test]
fn a_broken_model_keeps_its_last_form_and_blocks_no_other() {
    for output in [Output::Loose, Output::Eager] {
        let game = Game::new();
        let raft =
            |name| format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"name": "{name}"}}]}}"#);
        game.write("models/raft.gltf", raft("Old"));
        let is_loose = output == Output::Loose;
        let mut watch = watch(&game, output);
        let mount = || match is_loose {
            true => Vfs::mount([game.path("out"), game.asset("")]).unwrap(),
            false => Vfs::mount([game.path("out/game.rpack")]).unwrap(),
        };
        let ship = mount().read("models/ship.assets").unwrap();

        let cut_off = MODEL[..90].to_owned();
        let bad_index = MODEL.replace("\"mesh\": 0", "\"mesh\": 7");
        let bad_link = MODEL.replace("hull%20paint.png", "gone.png");
        for (broken, name) in [(cut_off, "One"), (bad_index, "Two"), (bad_link, "Three")] {
            game.write(SHIP, broken);
            game.write("models/raft.gltf", raft(name));
            let error = next(&mut watch).unwrap_err();
            assert!(matches!(error, Error::Incomplete(_)), "{error}");
            assert_says(error.faults().last().unwrap(), &[SHIP]);

            let vfs = mount();
            assert_eq!(vfs.read("models/ship.assets").unwrap(), ship);
            assert_says(String::from_utf8_lossy(&vfs.read("models/raft.assets").unwrap()), &[name]);
            assert_eq!(vfs.read_if_exists("models/ship.bin").unwrap(), None);
        }
    }
}

#[test]
fn an_error_that_would_reach_a_pack_keeps_the_whole_output() {
    let game = Game::new();
    let mut watch = watch(&game, Output::Eager);
    let before = game.output();
    game.remove("ui/hud.png");
    assert!(matches!(next(&mut watch), Err(Error::Faults(_))));
    assert_eq!(game.output(), before);
}

#[test]
fn what_editors_and_git_write_on_the_side_starts_no_build() {
    let game = Game::new();
    let mut watch = watch(&game, Output::Eager);
    for path in ["models/.ship.gltf.swp", "models/ship.blend1", ".git/index", "../out/.DS_Store"] {
        game.write(path, "busy");
    }
    assert!(watch.poll().is_none() && watch.poll().is_none());
}
