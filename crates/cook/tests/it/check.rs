use lysa_cook::FaultKind::{self, *};
use lysa_cook::{Check, Output, Severity};

use crate::game::{Game, MANIFEST, SHIP, assert_says};

#[track_caller]
fn assert_one_error(game: &Game, lazy: bool, kind: FaultKind, phrases: &[&str]) {
    let faults = game.faults(lazy);
    let found: Vec<_> = faults.iter().map(|fault| (fault.severity, fault.kind)).collect();
    assert_eq!(found, [(Severity::Error, kind)], "{faults:#?}");
    assert_says(&faults[0], phrases);
}

#[test]
fn a_sound_game_passes_however_its_manifest_is_saved() {
    let game = Game::new();
    let text = std::fs::read_to_string(game.asset(MANIFEST)).unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let all_boot = r#"{"version": 1, "boot": ["**"], "packs": {}}"#;
    let with_point = text.replace("\"version\": 1", "\"version\": 1.0");
    for manifest in
        [text.as_bytes(), marked.as_bytes(), &utf16, all_boot.as_bytes(), with_point.as_bytes()]
    {
        game.write(MANIFEST, manifest);
        let findings = Check::new(game.asset("")).lazy(true).run().unwrap();
        assert_eq!(findings.to_string(), "Checked 19 files and 12 links: 0 errors, 0 warnings");
    }
}

#[test]
fn each_fault_of_the_manifest_is_named_with_its_fix() {
    for (from, to, kind, phrases) in [
        ("audio/**", "Audio/**", UnmatchedPattern, &["write \"audio/**\"", "case"][..]),
        ("audio/**", "audio/*.OGG", UnmatchedPattern, &["write \"audio/*.ogg\""]),
        ("audio/**", "audio", UnmatchedPattern, &["write \"audio/**\""]),
        ("audio/**", "audio/*.{ogg,wav}", UnmatchedPattern, &["only * and **"]),
        ("audio/**", "audio\\\\**", Manifest, &["backslash"]),
        (
            "\"fonts/**\"",
            "\"fonts/**\", \"audio/*\"",
            Overlap,
            &["\"audio/*\" in boot", "\"audio/**\" in audio", "theme.ogg"],
        ),
        ("world_3d", "World", PackName, &["\"World\"", "as in \"world\""]),
        ("world_3d", "game", PackName, &["reserved"]),
        ("\"audio\":", "\"boot\":", PackName, &["reserved"]),
        ("world_3d", "audio", PackName, &["twice"]),
        ("\"version\": 1", "\"version\": 2", Manifest, &["version 2"]),
        ("\"version\": 1,", "", Manifest, &["\"version\": 1"]),
        ("[\"audio/**\"]", "\"audio/**\"", Manifest, &["line 2"]),
        ("]}}", "],}}", Manifest, &["not valid JSON", "line 2"]),
    ] {
        let game = Game::new();
        game.edit(MANIFEST, from, to);
        assert_one_error(&game, true, kind, phrases);
        assert_one_error(&game, false, kind, phrases);
    }
}

#[test]
fn no_cut_or_changed_manifest_panics() {
    let game = Game::new();
    let text = std::fs::read(game.asset(MANIFEST)).unwrap();
    for at in 0..text.len() {
        game.write(MANIFEST, &text[..at]);
        assert_one_error(&game, true, Manifest, &[]);
        let mut changed = text.clone();
        changed[at] = b"*/.\"\xff"[at % 5];
        game.write(MANIFEST, changed);
        assert!(game.faults(true).iter().all(|fault| !fault.message.is_empty()));
    }
}

#[test]
fn only_a_lazy_build_needs_links_in_their_owners_pack_or_boot() {
    for (from, to, phrases) in [
        (", \"shared/**\"", "", ["forest/glade.tmj: is in the pack forest", "to forest or boot"]),
        ("ui/hud.*", "ui/hud.json", ["ui/hud.png, which is in the pack game", "hud.png to boot"]),
        ("*.asset/**", "*.asset/*.gltf", ["object.asset: is in the pack game", "world_3d"]),
    ] {
        let game = Game::new();
        game.edit(MANIFEST, from, to);
        assert_one_error(&game, true, CrossPackLink, &phrases);
        assert_eq!(game.faults(false), []);
    }
}

#[test]
fn a_missing_file_is_shown_with_the_chain_that_needs_it() {
    for (file, chain) in [
        ("forest/clé.png", "forest/glade.tmj -> forest/chest.tj -> forest/items.tsj"),
        ("ui/hud.png", "ui/hud.json"),
        ("fonts/score.v2.png", "fonts/score.v2.json"),
        ("bat/bat.png", "bat/bat.atlas"),
        ("models/hull paint.png", SHIP),
        ("crate.asset/crate.gltf", "crate.asset/object.asset"),
    ] {
        let game = Game::new();
        game.remove(file);
        assert_one_error(&game, false, MissingLink, &[&format!("chain: {chain} -> {file}\n")]);
    }
}

#[test]
fn a_link_that_is_not_portable_gets_the_path_to_write() {
    for (written, problem) in [
        ("F:/art/ground.png", "drive"),
        ("/home/art/ground.png", "absolute"),
        ("..\\\\shared\\\\ground.png", "backslash"),
        ("https://example.com/ground.png", "URI"),
        ("../../ground.png", "leaves"),
    ] {
        let game = Game::new();
        game.edit("forest/items.tsj", "clé.png", written);
        assert_one_error(&game, false, UnportableLink, &[problem, "\"../shared/ground.png\""]);
    }
}

#[test]
fn a_near_miss_says_how_it_differs() {
    for (written, phrase) in [
        ("Clé.PNG", "differs from forest/clé.png by letter case"),
        ("cle\u{301}.png", "by Unicode form"),
        ("cle.png", "is forest/clé.png meant?"),
        ("old/clé.png", "is forest/clé.png meant?"),
    ] {
        let game = Game::new();
        game.edit("forest/items.tsj", "clé.png", written);
        assert_one_error(&game, false, MissingLink, &[phrase]);
    }
}

/// Other systems cannot hold these files at all.
#[cfg(target_os = "linux")]
#[test]
fn names_that_would_not_survive_are_refused() {
    let long = format!("{0}/{0}", "n".repeat(128));
    for (path, kind, phrase) in [
        ("audio/Theme.ogg", NameClash, "letter case"),
        ("Bat/wing.txt", NameClash, "from Bat only by letter case"),
        ("forest/cle\u{301}.png", NameClash, "Unicode form"),
        ("back\\slash.txt", FileName, "backslash"),
        (&long, FileName, "257 bytes"),
    ] {
        let game = Game::new();
        game.write(path, "");
        assert_one_error(&game, false, kind, &[phrase]);
    }
}

#[test]
fn all_faults_come_at_once() {
    let game = Game::new();
    game.write("shared/ground.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    game.write("forest/items.tsj", "{\"type\": \"tileset\",");
    game.edit(MANIFEST, "audio/**", "Audio/**");
    game.remove("bat/bat.png");
    let faults = game.faults(true);
    let kinds: Vec<_> = faults.iter().map(|fault| fault.kind).collect();
    assert_eq!(kinds, [Unreadable, LfsPointer, UnmatchedPattern, MissingLink]);
    assert_says(&faults[1], &["git lfs pull", "forest/glade.tmj -> shared/ground.tsj -> "]);
}

#[test]
fn what_may_be_harmless_is_a_warning_unless_strict() {
    let game = Game::new();
    game.write("audio/other.ogg", "");
    game.remove("audio/theme.ogg");
    game.write("config.json", "// A comment.\n{}");
    std::fs::rename(game.asset(MANIFEST), game.asset("ui/Asset-Packs.json")).unwrap();
    let check = Check::new(game.asset("")).lazy(true);
    let findings = check.run().unwrap();
    let files: Vec<_> = findings.faults.iter().map(|fault| &fault.file).collect();
    assert_eq!(files, ["config.json", "ui/Asset-Packs.json", MANIFEST, "forest/glade.tmj"]);
    assert!(findings.passed() && !check.strict(true).run().unwrap().passed());
}

#[test]
fn a_tileset_is_followed_whatever_its_name_and_circles_end() {
    let game = Game::new();
    game.edit("forest/chest.tj", "items.tsj", "items.dat");
    game.write("forest/items.dat", r#"{"type": "tileset", "image": "gone.png"}"#);
    assert_one_error(&game, false, MissingLink, &["forest/items.dat -> forest/gone.png"]);

    let game = Game::new();
    let atlas = r#"{"frames": {}, "meta": {"image": "IMAGE", "related_multi_packs": ["OTHER"]}}"#;
    game.write("ui/a.json", atlas.replace("IMAGE", "hud.png").replace("OTHER", "b.json"));
    game.write("ui/b.json", atlas.replace("IMAGE", "gone.png").replace("OTHER", "a.json"));
    assert_one_error(&game, false, MissingLink, &["chain: ui/b.json -> ui/gone.png"]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_leads_out_of_the_folder_only_if_allowed() {
    let game = Game::new();
    std::fs::write(game.path("elsewhere.txt"), "").unwrap();
    std::os::unix::fs::symlink("../elsewhere.txt", game.asset("linked.txt")).unwrap();
    assert_one_error(&game, false, FileName, &["linked.txt", "--follow-links"]);
    assert_eq!(Check::new(game.asset("")).follow_links(true).run().unwrap().files, 20);
}

#[test]
fn what_cook_would_refuse_from_a_models_json_fails_the_check() {
    type Harm = fn(&Game);
    let harms: [(Harm, FaultKind, &str); 3] = [
        (|game| game.edit(SHIP, "\"mesh\": 0", "\"mesh\": 7"), Conversion, "nodes[0]"),
        (|game| game.settings(r#""models": [{"match": "**", "scene": "Bay"}]"#), Conversion, "Bay"),
        (|game| game.write("models/ship.assets", ""), NameClash, "also gives"),
    ];
    for (harm, kind, phrase) in harms {
        let game = Game::new();
        harm(&game);
        assert_one_error(&game, false, kind, &[SHIP, phrase]);
        assert_eq!(game.cook(Output::Eager).run().unwrap_err().faults(), game.faults(false));
        assert!(Check::new(game.asset("")).convert(false).run().unwrap().passed());
    }
}

#[test]
fn every_broken_link_is_reported_but_only_the_first_are_searched_for_slips() {
    const LINKS: usize = 200;
    let game = Game::new();
    let tiles: Vec<String> = (0..LINKS)
        .inspect(|id| game.write(&format!("x/tile_{id}.pnj"), ""))
        .map(|id| format!(r#"{{"id": {id}, "image": "tile_{id}.png"}}"#))
        .collect();
    game.write("x/set.tsj", format!(r#"{{"type": "tileset", "tiles": [{}]}}"#, tiles.join(",")));
    let faults = game.faults(false);
    assert_eq!(faults.len(), LINKS);
    assert_says(&faults[0], &["is x/tile_0.pnj meant?"]);
    assert_eq!(faults.iter().filter(|fault| fault.to_string().contains("meant?")).count(), 20);
}

#[test]
fn a_side_file_that_the_model_does_not_use_may_be_missing() {
    let game = Game::new();
    game.cook(Output::Eager).run().unwrap();
    let whole = game.output();
    game.edit(
        SHIP,
        r#""bumps.png"}"#,
        r#""bumps.png"}, {"uri": "gone.png"}, {"uri": "C:/old.png"}"#,
    );
    game.edit(
        SHIP,
        r#""byteLength": 60}]}"#,
        r#""byteLength": 60}, {"uri": "gone.bin", "byteLength": 4}]}"#,
    );
    let faults = game.faults(true);
    assert_eq!(faults.len(), 3);
    for fault in faults {
        assert_eq!(fault.severity, Severity::Warning);
        assert_says(fault, &[SHIP, "the model does not use it"]);
    }
    game.cook(Output::Eager).run().unwrap();
    assert!(game.output() == whole);

    game.edit(SHIP, r#"{"source": 1}"#, r#"{"source": 2}"#);
    let errors = game.faults(true).into_iter().filter(|fault| fault.severity == Severity::Error);
    assert_eq!(Vec::from_iter(errors.map(|fault| fault.kind)), [MissingLink]);
}

#[test]
fn a_fallback_image_is_needed_only_by_a_model_that_ships_unconverted() {
    let game = Game::new();
    let texture = r#"{"source": 2, "extensions": {"EXT_texture_webp": {"source": 1}}}"#;
    game.edit(SHIP, r#"{"source": 1}"#, texture);
    game.edit(SHIP, r#""bumps.png"}"#, r#""bumps.png"}, {"uri": "fallback.png"}"#);
    assert!(Check::new(game.asset("")).run().unwrap().passed());
    assert!(!Check::new(game.asset("")).convert(false).run().unwrap().passed());
}

#[test]
fn an_ldtk_project_needs_its_tilesets() {
    let game = Game::new();
    game.write(
        "forest/world.ldtk",
        r#"{"jsonVersion": "1.5.3", "levels": [],
            "defs": {"tilesets": [{"identifier": "Cave", "relPath": "cave.png"}]}}"#,
    );
    assert_one_error(&game, true, MissingLink, &["forest/world.ldtk", "forest/cave.png"]);
    assert!(game.cook(Output::Eager).run().is_err());
    game.paint("forest/cave.png", 1);
    assert_eq!(game.faults(true), []);
}
