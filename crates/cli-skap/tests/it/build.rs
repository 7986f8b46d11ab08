use lysa_decode::Vfs;
use lysa_decode::skap::Assets;
use serde_json::{Value, json};
use skap::{Kind, Pack};

use crate::{Scratch, fixture, sparky_source};

fn stamp(scratch: &Scratch) -> u64 {
    Pack::parse(&scratch.read("out.skap")).unwrap().build_version().get()
}

#[test]
fn sparkys_sources_give_sparkys_blobs() {
    let scratch = Scratch::new();
    for file in Vfs::mount([fixture("sparky/assets")]).unwrap().walk("").unwrap() {
        scratch.write(&format!("in/{file}"), sparky_source(file.as_str()));
    }
    assert_eq!(scratch.skap("build in -o out.skap --prefix assets/").succeeds().stderr, "");
    let (ours, theirs) =
        (scratch.read("out.skap"), std::fs::read(fixture("sparky/assets.skap")).unwrap());
    let (ours, theirs) = (Pack::parse(&ours).unwrap(), Pack::parse(&theirs).unwrap());
    for expected in theirs.records().filter(|entry| !entry.name.ends_with(".mp3")) {
        let entry = ours.find(expected.kind(), expected.name).unwrap();
        assert_eq!((entry.info, ours.blob(&entry)), (expected.info, theirs.blob(&expected)));
    }
    let menu = ours.find(Kind::Music, "assets/music/menu.mp3").unwrap();
    assert_eq!(ours.blob(&menu).unwrap(), sparky_source("music/menu.mp3"));
}

#[test]
fn both_modes_give_the_same_assets() {
    let scratch = Scratch::with_game();
    scratch.skap("build in -o out.skap").succeeds();
    let release = Assets::open(scratch.path("out.skap")).unwrap();
    let debug =
        Assets::from_sources_with(Vfs::mount([scratch.path("in")]).unwrap(), |vfs, name| {
            lysa_cook::skap::convert_model(vfs, name, &Default::default())
        });
    let load = |assets: Assets| {
        (
            assets.image("icon.png").unwrap(),
            ["sfx/Shot.WAV", "sfx/hum.mp3"].map(|name| assets.sound(name).unwrap()),
            assets.music("music/menu.mp3").unwrap(),
            assets.model("models/triangle.gltf").unwrap(),
            assets.shader("flat.frag").unwrap(),
        )
    };
    assert_eq!(load(release), load(debug));
}

#[test]
fn what_is_left_out_or_lost_is_named_and_the_rest_is_summed() {
    let scratch = Scratch::with_game();
    let run = scratch.skap("build in -o out.skap --json").succeeds();
    let warnings: Vec<&str> = run.stderr.lines().collect();
    assert!(
        matches!(warnings[..], [model, other] if model.contains("Lookout") && other.contains("notes.txt: left out"))
    );

    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(report["file_bytes"], scratch.read("out.skap").len());
    assert_eq!(
        report["kinds"][0],
        json!({ "kind": "image", "files": 1, "source_bytes": 119, "packed_bytes": 64 })
    );
    assert_eq!(report["kinds"][3]["source_bytes"], crate::TRIANGLE.len() + 36 + 119);
    let table = scratch.skap("build in -o out.skap").succeeds().stdout;
    assert!(table.contains("music       1    312 B     312 B\n"), "{table}");

    scratch
        .skap("build in -o strict.skap --strict")
        .fails(1, &["error: notes.txt", "nothing was written"]);
    assert!(!scratch.path("strict.skap").exists());
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_on_an_earlier_output() {
    let scratch = Scratch::with_game();
    let first = scratch.skap("build in -o in/out.skap -t 1").succeeds();
    let bytes = scratch.read("in/out.skap");
    assert_eq!(scratch.skap("build in -o in/out.skap -t 4").succeeds().stderr, first.stderr);
    assert!(scratch.read("in/out.skap") == bytes);
}

#[test]
fn the_stamp_comes_from_the_flag_the_environment_or_the_local_clock() {
    let scratch = Scratch::new();
    scratch.write("in/a.frag", "");
    let build = |flag: &str, environment: &[_]| {
        scratch.skap_with(&format!("build in -o out.skap {flag}"), environment)
    };
    let midnight = [("SOURCE_DATE_EPOCH", "1735689600"), ("TZ", "AHEAD-14")];
    build("", &midnight).succeeds();
    assert_eq!(stamp(&scratch), 202501010000);
    assert!(
        build("--build-version 202405200009", &midnight).succeeds().stdout.contains("202405200009")
    );
    assert_eq!(stamp(&scratch), 202405200009);

    // These clocks are 26 hours apart, so the later run has the earlier date.
    let dates = ["AHEAD-14", "BEHIND12"]
        .map(|zone| (build("", &[("TZ", zone)]).succeeds(), stamp(&scratch) / 10_000).1);
    assert!(dates[0] > dates[1], "{dates:?}");

    build("--build-version 202413010000", &[]).fails(2, &["real date"]);
    build("", &[("SOURCE_DATE_EPOCH", "yesterday")]).fails(1, &["SOURCE_DATE_EPOCH"]);
}

#[test]
fn a_list_chooses_and_orders_the_files_however_it_was_saved() {
    let scratch = Scratch::with_game();
    let list = "# Shipped\nsfx/hum.mp3\n\nsfx/Shot.WAV\n./icon.png\n";
    scratch.write("list.txt", list);
    scratch.skap("build in -l list.txt -o clean.skap --strict").succeeds();
    assert_eq!(
        scratch.assets("clean.skap"),
        ["image icon.png", "sound sfx/hum.mp3", "sound sfx/Shot.WAV"]
    );

    let windows = format!("\u{feff}{list}icon.png").replace('\n', "\r\n").replace('/', "\\");
    scratch
        .write("list.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(
        scratch
            .skap("build in -l list.txt -o windows.skap")
            .succeeds()
            .stderr
            .contains("line 6: icon.png is listed again")
    );
    assert!(scratch.read("clean.skap") == scratch.read("windows.skap"));

    scratch.write("list.txt", "in/Icon.png\n../secret.png\nin/sfx\n");
    scratch
        .skap("build -l list.txt -o bad.skap")
        .fails(1, &["did you mean in/icon.png?", "line 2", "line 3"]);
}

#[test]
fn a_glob_chooses_the_music() {
    let scratch = Scratch::with_game();
    let run = scratch.skap("build in -o out.skap --music sfx/h* --music songs/**").succeeds();
    assert!(run.stderr.contains("songs/**: this music pattern matches no audio file"));
    assert_eq!(
        scratch.assets("out.skap")[1..4],
        ["sound music/menu.mp3", "sound sfx/Shot.WAV", "music sfx/hum.mp3"]
    );
}

#[test]
fn the_index_is_padded_up_to_the_cap() {
    let scratch = Scratch::new();
    // Their slots differ first among three records.
    ["in/a.png", "in/c.png"].iter().for_each(|file| scratch.write(file, sparky_source("icon.png")));
    for (flags, records, warns) in
        [("", 3, false), ("--padding-cap 2", 2, true), ("--no-padding", 2, false)]
    {
        let stderr = scratch.skap(&format!("build in -o out.skap {flags}")).succeeds().stderr;
        assert_eq!(
            (scratch.read("out.skap")[16], stderr.contains("wrong asset for 1 name: a.png")),
            (records, warns)
        );
    }
}

#[test]
fn every_bad_source_is_named_and_the_previous_pack_stays_whole() {
    let scratch = Scratch::with_game();
    scratch.write("out/assets.skap", "SKAP, previous");
    scratch.write("in/cut.png", &sparky_source("icon.png")[..60]);
    scratch.write("in/empty.wav", "");
    scratch.write("in/music/text.ogg", "not audio");
    scratch.write(
        "in/pointer.vert",
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    );
    scratch.write("in/source.spv", "void main() {}");
    scratch.write("in/old.assets", "ASSETS");
    std::fs::remove_file(scratch.path("in/models/tri angle.bin")).unwrap();
    scratch.skap("build in -o out/assets.skap").fails(
        1,
        &[
            "error: cut.png",
            "error: empty.wav",
            "error: music/text.ogg",
            "git lfs pull",
            "error: source.spv",
            "error: old.assets",
            "tri angle.bin",
            "7 errors",
        ],
    );
    assert_eq!(
        (scratch.files("out"), scratch.read("out/assets.skap")),
        (vec!["assets.skap".into()], b"SKAP, previous".into())
    );
}

#[test]
fn a_name_may_have_511_bytes() {
    let scratch = Scratch::new();
    scratch.write("in/a.frag", "");
    let build = |length| {
        scratch.skap(&format!(
            "build in -o out.skap --prefix {}",
            "p".repeat(length - "/a.frag".len())
        ))
    };
    build(511).succeeds();
    build(512).fails(1, &["error: a.frag", "has 512 bytes", "at most 511"]);
}

#[test]
fn wrong_places_are_refused() {
    let scratch = Scratch::with_game();
    scratch.write("text/notes.txt", "");
    scratch.skap("build absent -o out.skap").fails(1, &["absent"]);
    scratch.skap("build in/notes.txt -o out.skap").fails(1, &["--list"]);
    scratch
        .skap("build text -o out.skap")
        .fails(1, &["notes.txt", "no image, audio, model or shader"]);
    scratch.skap("build in -o in").fails(1, &["cannot write in"]);
    scratch.write("list.txt", "icon.png");
    for output in ["in/icon.png", "list.txt -l list.txt"] {
        scratch.skap(&format!("build in --force -o {output}")).fails(1, &["it is the input"]);
    }
    for output in ["in/notes.txt", "in/flat.frag -l list.txt", "text/../list.txt"] {
        scratch.skap(&format!("build in -o {output}")).fails(1, &["is not a .skap", "--force"]);
    }
    scratch.write("in/models/angle.bin", scratch.read("in/models/tri angle.bin"));
    scratch.write("in/models/triangle.gltf", crate::TRIANGLE.replace("tri%20", ""));
    scratch.skap("build in --force -o in/models/angle.bin").fails(1, &["it is the input"]);
    scratch.skap("build in --force -o list.txt").succeeds();
    assert_eq!(scratch.read("in/notes.txt"), b"to do");
    assert_eq!(scratch.read("in/icon.png"), sparky_source("icon.png"));
}

#[cfg(unix)]
#[test]
fn links_out_of_the_folder_are_followed_only_on_request() {
    let scratch = Scratch::new();
    ["in/a.frag", "outside.frag"].iter().for_each(|file| scratch.write(file, ""));
    std::os::unix::fs::symlink("../outside.frag", scratch.path("in/b.frag")).unwrap();
    scratch.skap("build in -o out.skap --strict").fails(1, &["b.frag", "--follow-links"]);
    scratch.skap("build in -o out.skap --strict --follow-links").succeeds();
    assert_eq!(scratch.assets("out.skap"), ["shader a.frag", "shader b.frag"]);
}

#[test]
fn private_files_are_counted_and_ship_only_on_request() {
    let scratch = Scratch::new();
    for file in ["icon.png", ".Trash-1000/old.png", "concept-art/boss.png"] {
        scratch.write(&format!("in/{file}"), sparky_source("icon.png"));
    }
    scratch.write("in/._icon.png", b"\0\x05\x16\x07");
    let run = scratch.skap("build in -o out.skap --exclude concept-art --strict").succeeds();
    assert!(run.stdout.contains("2 files and 1 folder left out"), "{}", run.stdout);
    assert_eq!(scratch.assets("out.skap"), ["image icon.png"]);

    let run = scratch.skap("build in -o out.skap --include .Trash-1000 --exclude art").succeeds();
    assert!(run.stderr.contains("art: this pattern matches nothing"), "{}", run.stderr);
    assert_eq!(scratch.assets("out.skap")[0], "image .Trash-1000/old.png");
}

#[test]
fn music_that_sparky_cannot_play_is_named_unless_sparky_will_not_read_the_pack() {
    let scratch = Scratch::new();
    scratch.write("in/music/menu.mp3", sparky_source("music/menu.mp3"));
    scratch.write("in/music/boss.wav", sparky_source("sounds/akm/shoot.wav"));
    let stderr = scratch.skap("build in -o out.skap").succeeds().stderr;
    assert!(stderr.starts_with("warning: music/boss.wav: Sparky plays only MP3"), "{stderr}");
    assert!(!stderr.contains("menu.mp3"), "{stderr}");
    scratch.skap("build in -o out.skap --no-padding --strict").succeeds();
}

#[test]
fn a_mended_sound_is_packed_whole_and_named() {
    let scratch = Scratch::new();
    let mut wav = sparky_source("sounds/akm/shoot.wav");
    scratch.write("clean/shot.wav", &wav);
    // A recorder that was stopped never wrote the lengths.
    let data = wav.windows(4).position(|tag| tag == b"data").unwrap();
    for length in [4, data + 4] {
        wav[length..length + 4].fill(0);
    }
    scratch.write("in/shot.wav", wav);
    scratch.skap("build clean -o clean.skap --strict").succeeds();
    let stderr = scratch.skap("build in -o out.skap").succeeds().stderr;
    assert!(stderr.starts_with("warning: shot.wav: "), "{stderr}");
    assert!(scratch.read("out.skap") == scratch.read("clean.skap"));
}

#[test]
fn a_model_holds_a_file_that_is_left_out_only_on_request() {
    let scratch = Scratch::with_game();
    let without_icon = "build in -o game.skap --exclude icon.png";
    scratch.skap(without_icon).fails(1, &["triangle.gltf", "icon.png, which is left out"]);
    scratch.skap(&format!("{without_icon} --include icon.png")).succeeds();
    assert!(!scratch.assets("game.skap").iter().any(|asset| asset.contains("icon.png")));

    #[cfg(unix)]
    {
        std::fs::rename(scratch.path("in/icon.png"), scratch.path("in/.draft")).unwrap();
        std::os::unix::fs::symlink(".draft", scratch.path("in/icon.png")).unwrap();
        scratch.skap("build in -o game.skap").fails(1, &["icon.png", "link to what is left out"]);
    }
}
