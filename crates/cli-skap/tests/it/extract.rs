use std::io::Cursor;

use skap::{Kind, Pack, WriteOptions, Writer};

use crate::{Scratch, sparky_source};

fn pack_of(assets: &[(Kind, &str)]) -> Vec<u8> {
    let options = WriteOptions::new("202405201829".parse().unwrap());
    let mut writer =
        Writer::new(Cursor::new(Vec::new()), assets.iter().copied(), &options).unwrap();
    for &(kind, name) in assets {
        if kind == Kind::Image {
            writer.write_image(name, 1, 1, b"rgba")
        } else {
            writer.write_bytes(name, b"text")
        }
        .unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn extracted_files_pack_to_the_same_content() {
    let scratch = Scratch::with_game();
    scratch.skap("build in -o first.skap").succeeds();
    scratch.skap("extract first.skap -o out").succeeds();
    let files = [
        "flat.frag",
        "icon.png",
        "models/triangle.assets",
        "music/menu.mp3",
        "sfx/Shot.WAV",
        "sfx/hum.wav",
    ];
    assert_eq!(scratch.files("out"), files);
    assert_eq!(scratch.read("out/sfx/Shot.WAV"), sparky_source("sounds/akm/shoot.wav"));

    scratch.skap("build out -o second.skap --strict").succeeds();
    let blobs = |file| {
        let bytes = scratch.read(file);
        let pack = Pack::parse(&bytes).unwrap();
        // The MP3's floats become integers once they come from a WAV.
        let comparable = pack.records().filter(|entry| !entry.name.contains("hum"));
        comparable
            .map(|entry| pack.blob(&entry).unwrap().to_vec())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(blobs("first.skap") == blobs("second.skap"));
}

#[test]
fn assets_that_would_share_a_file_each_get_one() {
    let scratch = Scratch::new();
    scratch.write(
        "a.skap",
        pack_of(&["a.jpg", "a.png", "b.jpg", "b.jpeg", "c"].map(|name| (Kind::Image, name))),
    );
    scratch.skap("extract a.skap -o out").succeeds();
    assert_eq!(scratch.files("out"), ["a.jpg.png", "a.png", "b.jpeg.png", "b.png", "c.png"]);
}

#[test]
fn nothing_is_written_outside_the_folder() {
    let scratch = Scratch::new();
    let absolute = scratch.path("absolute.frag").to_string_lossy().into_owned();
    let names = [
        "../up.frag",
        "a/../../up.frag",
        "..\\up.frag",
        &absolute,
        ".",
        "./good.frag",
        "good.frag",
    ];
    scratch.write("a.skap", pack_of(&names.map(|name| (Kind::Shader, name))));
    scratch
        .skap("extract a.skap -o out")
        .fails(1, &["leaves the asset root", "another asset was written as good.frag"]);
    assert_eq!(scratch.files(""), ["a.skap", "out/good.frag"]);
}

#[test]
fn a_small_pack_of_shared_blobs_cannot_fill_the_disk() {
    let names: Vec<String> = (0..4097).map(|number| format!("{number}.frag")).collect();
    let mut pack = pack_of(&names.iter().map(|name| (Kind::Shader, &**name)).collect::<Vec<_>>());
    let place = [pack.len() as u64, 4 << 20].map(u64::to_le_bytes).concat();
    for record in pack[64..].chunks_mut(544).take(names.len()) {
        record[528..].copy_from_slice(&place);
    }
    pack.resize(pack.len() + (4 << 20), 0);
    let scratch = Scratch::new();
    scratch.write("a.skap", pack);
    scratch.skap("extract a.skap -o out").fails(1, &["a.skap", "over the limit of 16.0 GiB"]);
    assert_eq!(scratch.files(""), ["a.skap"]);
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let scratch = Scratch::new();
    scratch.write("a.skap", pack_of(&[(Kind::Image, "a.png"), (Kind::Shader, "b.frag")]));
    for _ in 0..2 {
        scratch.skap("extract a.skap -o out").succeeds();
    }
    scratch.write("out/b.frag", "a day of edits");
    scratch.skap("extract a.skap -o out").fails(1, &["b.frag", "--force"]);
    assert_eq!(scratch.read("out/b.frag"), b"a day of edits");
    scratch.skap("extract a.skap -o out --force").succeeds();
    assert_eq!(scratch.read("out/b.frag"), b"text");
}
