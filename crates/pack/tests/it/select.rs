use std::path::Path;

use lysa_pack::{Filter, Pattern, Reason, Selected, marks, pack_dir};
use lysa_vfs::DirSource;

use crate::{builder, folder, lines};

fn select(root: impl AsRef<Path>, exclude: &[&str], include: &[&str]) -> Selected {
    let patterns = |texts: &[&str]| texts.iter().map(|text| text.parse().unwrap()).collect();
    let mut filter = Filter::default();
    (filter.exclude, filter.include) = (patterns(exclude), patterns(include));
    filter.select(&DirSource::new(root).unwrap()).unwrap()
}

fn empty_files(names: &[&str]) -> tempfile::TempDir {
    folder(&names.iter().map(|&name| (name, "")).collect::<Vec<_>>())
}

#[test]
fn nothing_private_ships_and_all_of_it_is_counted() {
    let shipped = ["#1.png", "door.lock", "levels/.wh.old.tmj", "logo.png", "ship.blend"];
    let private = [
        (".env", Reason::Hidden),
        (".Trash-1000/old.png", Reason::Hidden),
        (".git/config", Reason::VersionControl),
        ("deep/.svn/wc.db", Reason::VersionControl),
        ("CVS/Root", Reason::VersionControl),
        (".main.lua.swp", Reason::Backup),
        ("notes.txt~", Reason::Backup),
        ("notes.txt.save", Reason::Backup),
        ("logo.psd.bak1", Reason::Backup),
        ("#notes.txt#", Reason::Backup),
        ("~$story.docx", Reason::Backup),
        ("ship.blend12", Reason::Backup),
        ("map.tmx.BAK", Reason::Backup),
        ("ui/Thumbs.db", Reason::Clutter),
        ("__MACOSX/._logo.png", Reason::Clutter),
    ];
    let root = empty_files(&[&shipped[..], &private.map(|(name, _)| name)].concat());
    let selected = select(&root, &[], &[]);
    assert_eq!(selected.files, shipped);
    for (name, reason) in private {
        assert_eq!(selected.left_out.reason(name), Some(reason), "{name}");
    }
    assert_eq!(
        selected.left_out.to_string(),
        "10 files and 5 folders left out \
         (hidden: 2, version control: 3, editor backup: 8, file manager clutter: 2)"
    );
}

#[cfg(unix)]
#[test]
fn an_editors_lock_link_is_no_warning() {
    let root = empty_files(&["level.tmj"]);
    std::os::unix::fs::symlink("user@host.123", root.path().join(".#level.tmj")).unwrap();
    let selected = select(&root, &[], &[]);
    assert_eq!(selected.warnings(), []);
    assert_eq!(selected.left_out.reason(".#level.tmj"), Some(Reason::Backup));
}

#[cfg(unix)]
#[test]
fn a_link_ships_only_if_its_target_would() {
    let root = empty_files(&[
        ".env",
        ".git/config",
        "art/a.png",
        "art/raw/a.psd",
        "cache/CACHEDIR.TAG",
        "cache/1",
        "secret/key",
    ]);
    pack_dir(&root, root.path().join("old.rpack")).unwrap();
    let private = [
        ("env.txt", ".env"),
        ("twice.txt", "env.txt"),
        ("gd", ".git"),
        ("config.txt", "gd/config"),
        ("key.txt", "secret/key"),
        ("keys", "secret"),
        ("cached.txt", "cache/1"),
        ("old.png", "old.rpack"),
    ];
    for (link, target) in private.into_iter().chain([("b.png", "art/a.png"), ("skins", "art")]) {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let selected = select(&root, &["secret", "art/raw"], &[]);
    assert_eq!(selected.files, ["art/a.png", "b.png", "skins/a.png"]);
    assert_eq!(
        selected.left_out.to_string(),
        "10 files and 5 folders left out (excluded: 2, hidden: 1, version control: 1, \
         earlier output: 2, cache: 1, link to what is left out: 8)"
    );

    let with = |include| select(&root, &["secret", "art", "old.*"], include).files;
    assert_eq!(with(&["env.txt", "gd", "key*"]), ["env.txt", "gd/config"]);
    assert_eq!(with(&["key.txt"]), ["key.txt"]);
    assert_eq!(with(&[".env"]), [".env", "env.txt", "twice.txt"]);
}

#[cfg(unix)]
#[test]
fn a_followed_link_out_of_the_folder_goes_by_its_targets_own_name() {
    let root = empty_files(&[".env", ".store/a.png", "assets/b.png"]);
    for (link, target) in [("assets/a.png", "../.store/a.png"), ("assets/env.txt", "../.env")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let assets = DirSource::new(root.path().join("assets")).unwrap().follow_links(true);
    assert_eq!(Filter::default().select(&assets).unwrap().files, ["a.png", "b.png"]);
}

#[test]
fn an_earlier_pack_is_known_under_any_name() {
    let root = folder(&[("a.txt", "a"), ("mesh.bin", "LYPACK, but none"), ("data/b.json", "{}")]);
    for name in ["game", "game.bin", "game.assets", "game.PCK"] {
        pack_dir(&root, root.path().join(name)).unwrap();
    }
    std::fs::write(root.path().join("update.bin"), b"\x89PATCH").unwrap();
    assert_eq!(select(&root, &[], &[]).files, ["a.txt", "data/b.json", "mesh.bin"]);
}

#[test]
fn include_takes_what_it_names_and_no_more() {
    let all = [".config/game.ini", ".config/key", ".web/.env", ".web/a", "dlc/.env", "dlc/b"];
    let root = empty_files(&all);
    let selected = select(&root, &[], &[".config/game.ini", ".web", "dlc"]);
    assert_eq!(selected.files, [".config/game.ini", ".web/a", "dlc/b"]);
    assert_eq!(select(&root, &[], &["**"]).files, all);
    assert_eq!(select(&root, &[".*"], &["**"]).files, ["dlc/.env", "dlc/b"]);
}

#[test]
fn a_pattern_that_matches_nothing_is_reported() {
    let root = empty_files(&[".git/config", "art/a.psd", "concept-art/b.psd", "logo.png"]);
    let exclude = ["concept-art", "concept-art/*.psd", ".git/**", "**/.git/**", "*.psd", "Art"];
    let selected = select(&root, &exclude, &[]);
    assert_eq!(selected.files, ["art/a.psd", "logo.png"]);
    assert_eq!(
        lines(&selected.warnings()),
        [
            "*.psd: this pattern matches nothing; \
             patterns start at the top of the folder, so you may mean **/*.psd",
            "Art: this pattern matches nothing"
        ]
    );
}

#[test]
fn earlier_outputs_stay_out_but_a_pack_of_other_files_ships() {
    let page = format!("<body>{}game.rpack\">", marks::PAGE_BLOCK);
    let root = folder(&[
        ("index.html", "<title>Help</title>"),
        ("modes.json", r#"{"mode": "easy"}"#),
        ("res/ship.glb", ""),
        ("cache/lysa-cook.lock", ""),
        ("cooked/.cooked", "[]"),
        ("cooked/res/ship.assets", ""),
        ("report.html", marks::REPORT_TITLE),
        ("notes/sizes.json", r#"{ "mode": "eager", "textures_encoded": 0, "left_out": [] }"#),
        ("web/packs.json", "{}"),
        ("web/lysa-packs.wasm", ""),
        ("web/page.html", &page),
    ]);
    let at = |name| root.path().join(name);
    builder(&[("res/ship.assets", "")]).write(at("web/boot.data")).unwrap();
    builder(&[("levels/moon.tmj", "")]).write(at("dlc.rpack")).unwrap();
    pack_dir(at("res"), at("res.rpack")).unwrap();
    pack_dir(&root, at(if cfg!(feature = "zip") { "game.zip" } else { "game.pak" })).unwrap();

    let selected = select(&root, &[], &[]);
    assert_eq!(selected.files, ["dlc.rpack", "index.html", "modes.json", "res/ship.glb"]);
    assert_eq!(selected.left_out.reason("cache/models/1"), Some(Reason::Cache));
    assert!(select(&root, &[], &["res.rpack"]).files.iter().any(|file| file == "res.rpack"));
}

#[cfg(feature = "zip")]
#[test]
fn a_zipped_bundle_and_an_overriding_mod_ship_but_a_stale_output_does_not() {
    let root =
        folder(&[("wood/material.asset", "<m/>"), ("wood/a.png", "wood"), ("ui/b.png", "ui")]);
    let at = |name| root.path().join(name);
    pack_dir(&root, at("old.rpack")).unwrap();
    pack_dir(at("wood"), at("wood.zip")).unwrap();
    builder(&[("ui/b.png", "sharper")]).write(at("hd.rpack")).unwrap();
    for edited in ["wood/a.png", "ui/b.png"] {
        std::fs::write(at(edited), "edited").unwrap();
    }
    assert!(select(&root, &[], &[]).left_out.items().map(|item| item.path).eq(["old.rpack"]));
}

#[test]
fn a_mod_of_the_same_size_or_with_a_converted_model_ships() {
    let root = folder(&[("hero.ini", "hp=100"), ("hero.gltf", "{}"), ("a.png", ""), ("b.png", "")]);
    builder(&[("hero.ini", "hp=999")]).write(root.path().join("easy.rpack")).unwrap();
    builder(&[("hero.assets", "")]).write(root.path().join("hd.rpack")).unwrap();
    assert!(select(&root, &[], &[]).left_out.is_empty());
}

#[test]
fn an_excluded_file_does_not_ship_inside_an_earlier_pack() {
    let root = empty_files(&["a.txt", "secret/1.txt", "secret/2.txt", "secret/3.txt"]);
    pack_dir(&root, root.path().join("old.rpack")).unwrap();
    std::fs::write(root.path().join("v2.patch"), b"\x89PATCH").unwrap();
    assert_eq!(select(&root, &["secret"], &[]).files, ["a.txt"]);
}

#[test]
fn patterns_match_as_a_shell_user_expects_and_exact_ones_as_the_manifest_says() {
    for (pattern, path, matches, matches_exactly) in [
        ("**", "a/b/c.png", true, true),
        ("audio/**", "audio/music/theme.ogg", true, true),
        ("audio/**", "audiobook/one.ogg", false, false),
        ("audio", "audio/music/theme.ogg", true, false),
        ("audio", "audiobook/one.ogg", false, false),
        ("audio/*", "audio/music/theme.ogg", true, false),
        ("Audio/**", "audio/jump.wav", false, false),
        ("**/*.png", "top.png", true, true),
        ("**/src", "a/src/b.c", true, false),
        ("a/**/z.png", "a/z.png", true, true),
        ("*.png", "a/z.png", false, false),
        ("art [old]/*?.png", "art [old]/why?.png", true, true),
        ("art/?.png", "art/a.png", false, false),
        ("**/*.{import,tmp}", "a.import", true, false),
        ("{raw,**/*.psd}", "a/b.psd", true, false),
        ("{a,b{1,2}}/x", "b2/x", true, false),
        ("a.txt{,.old}", "a.txt", true, false),
        ("{1,2}.png", "{1,2}.png", true, true),
        ("{guid}.png", "guid.png", false, false),
    ] {
        let found = [pattern.parse(), Pattern::exact(pattern).or_else(|_| Pattern::exact("none"))];
        let found = found.map(|pattern| pattern.unwrap().matches(path));
        assert_eq!(found, [matches, matches_exactly], "{pattern} against {path}");
    }
    assert!("./audio/".parse::<Pattern>().unwrap().matches("audio/a.ogg"));
}

#[test]
fn patterns_that_can_never_match_are_refused() {
    for text in ["", "/a", "../a", "a//b", "a\\b", "**.png", "a/***"] {
        assert!(text.parse::<Pattern>().is_err() && Pattern::exact(text).is_err(), "{text}");
    }
    assert!(Pattern::exact("a/").is_err() && Pattern::exact("./a").is_err());
    assert!("*.{a,b".parse::<Pattern>().is_err());
}
