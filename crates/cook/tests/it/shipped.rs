//! Which files of the asset folder reach the player.

use std::fs;

use lysa_cook::{Check, Cook, FaultKind, Output};
use lysa_vfs::Vfs;

use crate::game::{Game, SHIP, assert_says, shipped, tree};

const PRIVATE: [&str; 7] = [
    "x/.env",
    "x/.git/config",
    "x/.svn/wc.db",
    "x/.main.lua.swp",
    "x/notes.txt~",
    "x/ship.blend1",
    "x/.well-known/id",
];

#[test]
fn private_files_are_counted_and_ship_only_when_named() {
    let game = Game::new();
    PRIVATE.iter().for_each(|path| game.write(path, "made up"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("user@host.123:456", game.asset("x/.#level.tmj")).unwrap();
    #[cfg(not(unix))]
    game.write("x/.#level.tmj", "");
    let report = game.cook(Output::Eager).run().unwrap();
    assert!(shipped(&report, "x/").is_empty());
    assert_says(&report, &["; left out 5 private files, 3 private folders, 3 embedded files"]);

    game.settings(r#""include": ["x/.well-known"]"#);
    let report = game.cook(Output::Eager).include("x/*~".parse().unwrap()).run().unwrap();
    assert_eq!(shipped(&report, "x/"), [".well-known/id", "notes.txt~"]);
}

#[test]
fn a_link_to_a_hidden_file_says_how_to_ship_it() {
    let game = Game::new();
    game.paint("ui/.art/hud.png", 1);
    game.edit("ui/hud.json", "hud.png", ".art/hud.png");
    assert_says(&game.faults(false)[0], &["(hidden)", r#"add "ui/.art/hud.png" to "include""#]);
    game.settings(r#""include": ["ui/.art/hud.png"]"#);
    assert_eq!(game.faults(false), []);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_ships_nothing_hidden_by_itself_or_through_a_model_or_a_map() {
    use std::os::unix::fs::symlink;

    let game = Game::new();
    game.write(".env", "made up");
    symlink("../.env", game.asset("ui/env.txt")).unwrap();
    let report = game.cook(Output::Eager).run().unwrap();
    assert_eq!(shipped(&report, "ui/"), ["hud.json", "hud.png"]);
    assert_says(&report, &["left out 2 private files"]);

    for linked in ["models/ship.bin", "shared/ground.png"] {
        game.remove(linked);
        symlink("../.env", game.asset(linked)).unwrap();
    }
    let faults = game.faults(false);
    assert_eq!(Vec::from_iter(faults.iter().map(|it| &it.file)), [SHIP, "shared/ground.tsj"]);
    faults.iter().for_each(|fault| assert_says(fault, &["error", "a symbolic link to something"]));
    assert!(game.cook(Output::Eager).run().is_err());
}

#[test]
fn what_earlier_cooks_wrote_among_the_assets_is_not_shipped() {
    let game = Game::new();
    let cook = |folder, form| Cook::new(game.asset(""), game.asset(folder)).output(form);
    let clean = shipped(&game.cook(Output::Eager).run().unwrap(), "");
    game.write("../play.html", "<p>");
    for earlier in [
        cook("loose", Output::Loose).cache(game.asset("cache")),
        cook("build", Output::Eager).report(game.asset("r.html")).report(game.asset("r.json")),
        cook("site/packs", Output::Lazy),
        cook("single", Output::LazyPage(game.path("play.html"))),
    ] {
        earlier.run().unwrap();
    }
    let report = game.cook(Output::Eager).run().unwrap();
    assert_eq!(shipped(&report, ""), clean);
    assert_says(&report, &["10 cooked files, 2 cooked folders"]);
}

#[test]
fn ignore_takes_folders_and_braces_and_reports_what_matches_nothing() {
    let game = Game::new();
    for path in ["x/art/boss.png", "x/a.import", "x/b.uid", "x/[old].txt", "x/kept.txt"] {
        game.write(path, "");
    }
    game.settings(r#""ignore": ["x/art", "**/*.{import,uid}", "x/[old].txt", "**/*.psd"]"#);
    let report = game.cook(Output::Eager).strict(true).run().unwrap();
    assert_eq!(shipped(&report, "x/"), ["kept.txt"]);
    assert_says(&report.notes[0], &["note: asset-cook.json: \"**/*.psd\" matches no file"]);

    for (pattern, fix) in
        [("sketches", "remove it"), ("*.import", "\"**/*.import\""), ("**/*.UID", "\"**/*.uid\"")]
    {
        game.settings(&format!(r#""ignore": ["{pattern}"]"#));
        let findings = Check::new(game.asset("")).strict(true).run().unwrap();
        assert!(!findings.passed() && findings.faults[0].kind == FaultKind::UnmatchedPattern);
        assert_says(&findings.faults[0], &[pattern, fix]);
    }
}

#[test]
fn a_models_image_ships_if_shipped_text_names_it() {
    let utf16: Vec<u8> = "\u{feff}bumps.png".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (path, content, expected) in [
        ("menu.json", &br#"{"icon": "models/bumps.png"}"#[..], &["bumps.png", "ship.assets"][..]),
        ("main.lua", b"-- caf\xe9\nload('hull paint.png')", &["hull paint.png", "ship.assets"]),
        ("list.txt", &utf16, &["bumps.png", "ship.assets"]),
        ("level.json", br#"["models/ship.gltf", "goosebumps.png"]"#, &["ship.assets"]),
        ("ship.blend", b"\0\0 bumps.png", &["ship.assets"]),
        ("notes.txt~", b"bumps.png", &["ship.assets"]),
    ] {
        let game = Game::new();
        game.write(path, content);
        assert_eq!(
            shipped(&game.cook(Output::Eager).run().unwrap(), "models/"),
            expected,
            "{path}"
        );
    }
}

#[test]
fn a_loose_build_over_the_sources_shows_exactly_what_the_pack_holds() {
    let game = Game::new();
    PRIVATE.iter().chain(&["art/boss.png"]).for_each(|path| game.write(path, "made up"));
    game.settings(r#""ignore": ["art"]"#);
    Cook::new(game.asset(""), game.path("packed")).run().unwrap();
    game.cook(Output::Loose).run().unwrap();
    let packed = Vfs::mount([game.path("packed/game.rpack")]).unwrap();
    let loose = Vfs::mount([game.path("out"), game.asset("")]).unwrap();
    for path in tree(&game.asset("")).keys().map(String::as_str).chain(["models/ship.assets"]) {
        assert_eq!(
            loose.read_if_exists(path).unwrap(),
            packed.read_if_exists(path).unwrap(),
            "{path}"
        );
    }
    assert_eq!(loose.read_if_exists(SHIP).unwrap(), None);

    game.settings(r#""keep": ["models/bumps.png"]"#);
    game.cook(Output::Loose).run().unwrap();
    assert_eq!(
        loose.read("models/bumps.png").unwrap(),
        fs::read(game.asset("models/bumps.png")).unwrap()
    );
}
