use serde_json::{Value, json};

use crate::{Scratch, fixture};

fn with_copy(name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Scratch {
    let (scratch, mut bytes) = (Scratch::new(), std::fs::read(fixture(name)).unwrap());
    change(&mut bytes);
    scratch.write("a.skap", bytes);
    scratch
}

#[test]
fn sparkys_pack_is_listed_as_a_table_and_as_json() {
    let scratch = with_copy("sparky/assets.skap", |_| ());
    let table = scratch.skap("list a.skap").succeeds().stdout;
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(lines[0], "SKAP, build version 202612250523: 11 assets, 13.8 KiB");
    assert_eq!(
        lines[2],
        "image           60  5x3 RGBA8                  assets/images/loading-controls.png"
    );
    assert_eq!(lines[5], "sound        13824  0.08 s, 44100 Hz, 1 x f32  assets/music/menu.mp3");

    let listing: Value =
        serde_json::from_str(&scratch.skap("list a.skap --json").succeeds().stdout).unwrap();
    assert_eq!(listing["build_version"], 202612250523_u64);
    let icon = json!({
        "kind": "image", "name": "assets/icon.png", "offset": 6016, "size": 64,
        "width": 4, "height": 4, "mip_count": 1, "pixel_format": 7,
    });
    assert_eq!(listing["assets"][0], icon);
}

#[test]
fn a_bad_pack_is_refused_with_its_cause() {
    for (scratch, cause) in [
        (with_copy("carbon.skap", |_| ()), "Carbon"),
        (with_copy("sparky/assets.skap", |bytes| bytes.truncate(20_000)), "cut off"),
        (with_copy("sparky/assets.skap", |bytes| bytes[23] = 0x7f), "a count is wrong"),
        (with_copy("sparky/assets/icon.png", |_| ()), "not a .skap"),
    ] {
        scratch.skap("list a.skap").fails(1, &["a.skap", cause]);
        scratch.skap("extract a.skap -o out").fails(1, &["a.skap", cause]);
        assert!(!scratch.path("out").exists());
    }
}
