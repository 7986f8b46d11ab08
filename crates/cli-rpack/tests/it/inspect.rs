//! `rpack inspect`.

use serde_json::json;

use crate::{Project, repository_file};

/// The sample scene under a misleading name, loose and in both kinds of pack.
fn project() -> Project {
    let project = Project::new(&[]);
    project.write(
        "in/scene.bin",
        repository_file("crates/assets-format/tests/it/samples/layout-node160.assets"),
    );
    project.write("in/basic.rpack", repository_file("fixtures/rpack/basic.rpack"));
    project.rpack("build in -o game.rpack").succeeds();
    project.rpack("build in -o game.zip").succeeds();
    project
}

#[test]
fn a_scene_prints_as_tables_loose_or_packed() {
    let project = project();
    let loose = project.rpack("inspect in/scene.bin");
    insta::assert_snapshot!(loose.succeeds());
    for pack in ["game.rpack", "game.zip"] {
        assert_eq!(project.rpack(&format!("inspect {pack} scene.bin")).succeeds(), loose.stdout);
    }
}

#[test]
fn a_scene_prints_as_json() {
    let scene = project().rpack("inspect game.rpack app://scene.bin --json").json();
    assert_eq!((&scene["format"], &scene["roots"]), (&json!("assets"), &json!([0])));
    assert_eq!(scene["nodes"][1]["transform"][3], json!([1.0, 2.0, 3.0, 1.0]));
    assert_eq!(scene["materials"][0]["albedo"], json!([0.25, 0.5, 0.75, 1.0]));
    assert_eq!(scene["textures"][0]["address_u"], "clamp_to_edge");
    // Four 16-byte blocks at 8x8, and one at 4x4.
    assert_eq!(scene["images"][0]["gpu_bytes"], 80);
    assert_eq!(scene["clips"][0]["tracks"][0]["keys"], 2);
}

#[test]
fn a_pack_prints_its_kinds_and_entries_even_from_inside_another() {
    let project = project();
    let loose = project.rpack("inspect in/basic.rpack");
    insta::assert_snapshot!(loose.succeeds());
    assert_eq!(project.rpack("inspect game.zip basic.rpack").succeeds(), loose.stdout);
    assert_eq!(project.rpack("inspect game.zip --json").json()["format"], "zip");
}

#[test]
fn other_files_are_explained() {
    let project = project();
    let cut = &project.read("in/scene.bin")[..100];
    for (content, cause) in [
        (&b""[..], "empty"),
        (b"glTF\x02\0\0\0", "gltf2lysa"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"hello", "not an .assets"),
        (cut, "cut short"),
    ] {
        project.write("thing", content);
        project.rpack("inspect thing").fails_saying(&["thing", cause]);
    }
    project.rpack("inspect absent").fails_saying(&["absent"]);
}

#[test]
fn a_skap_is_listed_loose_or_packed() {
    let project = Project::new(&[]);
    project.write("in/sparky.bin", repository_file("fixtures/skap/sparky/assets.skap"));
    project.write("carbon.skap", repository_file("fixtures/skap/carbon.skap"));
    project.rpack("build in -o game.zip").succeeds();
    assert!(project.rpack("inspect in/sparky.bin").succeeds().contains("202612250523: 11 assets"));
    let listing = project.rpack("inspect game.zip sparky.bin --json").json();
    assert_eq!((&listing["format"], &listing["assets"][1]["width"]), (&json!("skap"), &json!(5)));
    project.rpack("inspect carbon.skap").fails_saying(&["carbon.skap", "Carbon"]);
}

#[test]
fn a_catalog_prints_its_packs() {
    let manifest = r#"{"version": 1, "boot": ["*.txt"], "packs": {}}"#;
    let project = Project::new(&[("in/asset-packs.json", manifest), ("in/a.txt", "text")]);
    project.rpack("cook in -o out --lazy").succeeds();
    assert!(project.rpack("inspect out/packs.json").succeeds().contains("\nboot      1  340 B  "));
    let catalog = project.rpack("inspect out/packs.json --json").json();
    assert_eq!(catalog["packs"][0]["paths"], json!(["a.txt"]));
    project.rpack("inspect in/asset-packs.json").fails_saying(&["not a valid packs.json"]);
}
