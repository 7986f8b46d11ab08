//! `rpack check`, `cook`, `prune` and `web-module`. The rules themselves are tested in lysa-cook.

use std::fs;
use std::process::Stdio;

use lysa_cli_support::ByteSize;
use lysa_lazy_packs::JAVASCRIPT_MODULE;
use serde_json::Value;

use crate::{Project, RPACK};

const MANIFEST: &str = r#"{"version": 1, "boot": ["hud.*n"], "packs": {"art": ["*.png"]}}"#;
const MODEL: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "Origin"}]}"#;

/// Its atlas is in boot but the atlas's image is not, so only an eager build is sound.
fn game() -> Project {
    Project::new(&[
        ("assets/asset-packs.json", MANIFEST),
        ("assets/hud.json", r#"{"frames": {}, "meta": {"image": "hud.png"}}"#),
        ("assets/hud.png", "pixels"),
        ("assets/empty.gltf", MODEL),
    ])
}

fn entry_count(project: &Project) -> usize {
    fs::read_dir(project.path("")).unwrap().count()
}

#[test]
fn faults_go_to_stderr_and_fail_only_the_lazy_forms() {
    let game = game();
    let summary = "Checked 3 files and 1 link: 0 errors, 0 warnings\n";
    assert_eq!(game.rpack("check assets").succeeds(), summary);
    for line in ["check assets --lazy --json", "cook assets -o out --lazy --json"] {
        let run = game.rpack(line);
        run.fails_saying(&["error: hud.json: is in the pack boot", "\n  fix: "]);
        let json: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(json["faults"][0]["kind"], "cross-pack-link");
    }
    assert_eq!(entry_count(&game), 1);
}

#[test]
fn cook_says_what_it_did_and_its_cache_can_be_pruned() {
    let game = game();
    let [first, second] = [(); 2].map(|()| game.rpack("cook assets -o out --cache cache -v -t 1"));
    assert!(first.succeeds().contains("built empty.assets: it is not in the cache\n"), "{first:?}");
    assert!(first.succeeds().contains("game.rpack (eager build, 3 files"), "{first:?}");
    assert!(second.succeeds().contains("Up to date") && !second.stdout.contains("built"));
    game.rpack("verify out/game.rpack").succeeds();
    assert_eq!(game.rpack("prune cache --max-age 1 --json").json()["removed_entries"], 0);
    assert!(game.rpack("prune cache --max-size 0MB").succeeds().ends_with("kept 0 B\n"));
}

#[test]
fn a_page_build_prints_raw_and_base64_sizes() {
    let game = game();
    game.write("assets/hud.json", "{}");
    game.write("page.html", "<p>");
    let run = game.rpack("cook assets -o out --html page.html");
    let page = ByteSize(game.read("out/page.html").len() as u64);
    // A header, a record and the checksums, padded to 336 bytes, and then the 6 of the image.
    assert!(run.succeeds().contains("342 B raw        456 B base64"), "{run:?}");
    assert!(run.stdout.ends_with(&format!("page.html (lazy build, 3 files, {page})\n")), "{run:?}");
    assert_eq!(game.rpack("web-module").succeeds(), JAVASCRIPT_MODULE);
}

#[test]
fn forms_that_exclude_each_other_are_wrong_usage() {
    let game = game();
    for flags in [
        "--compress --lysa-zstd",
        "--compress --loose",
        "--target moon",
        "-q -v",
        "--lazy --loose",
        "--lazy --html a",
        "--loose --no-convert",
        "--eager",
        "-t 0",
        "-t 1025",
    ] {
        assert_eq!(game.rpack(&format!("cook assets -o out {flags}")).code, Some(2), "{flags}");
    }
    game.rpack("cook nowhere -o out").fails_saying(&["nowhere"]);
}

#[test]
fn a_watch_cooks_again_after_a_save() {
    use std::io::{BufRead, BufReader};

    let game = game();
    let mut command = game.command(RPACK, "cook assets -o out --loose --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut builds = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = builds.next();
    game.write("saving", MODEL);
    fs::rename(game.path("saving"), game.path("assets/new.gltf")).unwrap();
    let second = builds.next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().contains("1 file") && second.unwrap().contains("2 files"));
    assert_eq!(game.read("out/new.assets"), game.read("out/empty.assets"));

    game.rpack("cook assets -o out").succeeds();
    assert_eq!(entry_count(&game), 2, "the killed watch's folder is swept away");
}

/// Only there can two folders be exchanged in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
#[test]
fn a_kill_at_any_point_leaves_one_whole_build() {
    use lysa_lazy_packs::{Catalog, PackInfo};

    const KILLS: u8 = 30;
    let game = Project::new(&[("assets/asset-packs.json", MANIFEST)]);
    let save = |version| {
        for name in ["assets/hud.bin", "assets/art.png", "assets/other.txt"] {
            game.write(name, [version; 20_000]);
        }
    };
    let version_of = |pack: &PackInfo| {
        let bytes = game.read(&format!("out/{}", pack.file_name()));
        assert_eq!(&PackInfo::measure(&pack.name, &bytes[..], pack.paths.clone()).unwrap(), pack);
        lysa_rpack::Pack::parse(&bytes).unwrap().get(&pack.paths[0]).unwrap()[0]
    };
    let versions = || -> Vec<u8> {
        Catalog::parse(&game.read("out/packs.json"))
            .unwrap()
            .packs()
            .iter()
            .map(version_of)
            .collect()
    };

    let line = "cook assets -o out --lazy --cache cache";
    save(0);
    let start = std::time::Instant::now();
    game.rpack(line).succeeds();
    let (duration, mut shipped) = (start.elapsed(), 0);
    for version in 1..=KILLS {
        save(version);
        let mut child = game.command(RPACK, line).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration.mul_f32(1.2 * f32::from(version) / f32::from(KILLS)));
        child.kill().and_then(|()| child.wait()).unwrap();
        let found = versions();
        assert!(found == [shipped; 3] || found == [version; 3], "{found:?}");
        shipped = found[0];
    }
    game.rpack(line).succeeds();
    assert_eq!(versions(), [KILLS; 3]);
}

#[test]
fn a_quiet_cook_prints_only_errors() {
    let game = game();
    game.write("assets/comments.json", "// Not JSON.");
    assert!(game.rpack("cook assets -o out").stderr.contains("warning: comments.json"));
    let run = game.rpack("cook assets -o out -q");
    assert_eq!((run.succeeds(), run.stderr.as_str()), ("", ""));
    game.rpack("cook assets -o out -q --lazy").fails_saying(&["error: hud.json"]);
}

#[test]
fn flags_choose_what_ships_and_what_a_report_may_replace() {
    let game = game();
    game.write("assets/.env", "made up");
    game.write("notes.txt", "precious");
    assert!(game.rpack("cook assets -o out").succeeds().ends_with("; left out 1 private file\n"));
    let line = "cook assets -o out --include .env --exclude hud.* --report notes.txt";
    game.rpack(line).fails_saying(&["notes.txt", "--force"]);
    assert_eq!(game.read("notes.txt"), b"precious");
    game.rpack(&format!("{line} --force")).succeeds();
    assert_eq!(game.rpack("list out/game.rpack").succeeds(), ".env\nempty.assets\n");
}

#[cfg(unix)]
#[test]
fn a_watch_tells_each_warning_once_and_ctrl_c_leaves_no_work_folder() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    const SIGINT: i32 = 2;
    let game = game();
    game.write("assets/comments.json", "// Not JSON.");
    let mut command = game.command(RPACK, "cook assets -o out --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut builds = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    builds.next();
    fs::remove_file(game.path("out/game.rpack")).unwrap();
    builds.next();
    game.command("kill", &format!("-{SIGINT} {}", child.id())).status().unwrap();

    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(SIGINT));
    assert_eq!(String::from_utf8(ended.stderr).unwrap().matches("comments.json").count(), 1);
    assert!(game.path("out/game.rpack").is_file());
    assert_eq!(entry_count(&game), 2);
}

#[test]
fn the_decoder_is_written_on_request_and_stays_beside_an_eager_pack() {
    let game = game();
    game.rpack("cook assets -o out --target mobile").succeeds();
    game.rpack("web-module --decoder out").succeeds();
    game.write("assets/more.txt", "more");
    game.rpack("cook assets -o out --target mobile").succeeds();
    assert_eq!(game.read("out/lysa-packs.wasm"), lysa_lazy_packs::WASM_READER);
    game.rpack("cook assets -o out").succeeds();
    assert!(!game.path("out/lysa-packs.wasm").exists());
}

#[test]
fn each_kind_of_pack_replaces_the_others_and_verifies() {
    let game = game();
    for (flags, magic) in [
        ("--compress", lysa_rpack::FRAMED_MAGIC),
        ("--lysa-zstd", lysa_rpack::MAGIC),
        ("--target desktop", lysa_rpack::FRAMED_MAGIC),
        ("", lysa_rpack::MAGIC),
    ] {
        let run = game.rpack(&format!("cook assets -o out {flags}"));
        assert!(run.succeeds().starts_with("Cooked") && run.stdout.contains("game.rpack (eager"));
        assert!(game.read("out/game.rpack").starts_with(&magic), "{flags}");
        assert_eq!(std::fs::read_dir(game.path("out")).unwrap().count(), 1, "{flags}");
        game.rpack("verify out/game.rpack").succeeds();
    }
}
