//! `rpack export`, and `rpack inspect` of whole models.

use lysa_convert::{Options, Target};
use serde_json::json;

use crate::{Project, repository_file};

/// The courtyard as `in/1.assets` and, in version 2, as `in/2.assets`.
fn project() -> Project {
    let project = Project::new(&[]);
    for (name, target) in [("in/1.assets", Target::Lysa), ("in/2.assets", Target::Desktop)] {
        let mut options = Options::default();
        (options.target, options.max_size) = (target, Some(8));
        let glb = repository_file("fixtures/courtyard/camera-light-extras.glb");
        project.write(name, lysa_convert::convert(glb, |_| unreachable!(), &options).unwrap().0);
    }
    project
}

#[test]
fn an_export_is_the_same_loose_or_from_a_pack() {
    let project = project();
    project.rpack("build in -o game.rpack").succeeds();
    project.rpack("export in/1.assets -o loose.glb").succeeds();
    project.rpack("export game.rpack 1.assets -o packed.glb").succeeds();
    assert!(project.read("loose.glb").starts_with(b"glTF"));
    assert!(project.read("loose.glb") == project.read("packed.glb"));
    project.rpack("export game.rpack absent.assets -o x.glb").fails_saying(&["absent.assets"]);
    project.rpack("export game.rpack -o x.glb").fails_saying(&["game.rpack", "add the path"]);
    assert!(!project.path("x.glb").exists());
}

#[test]
fn an_export_replaces_an_earlier_one_but_a_source_only_by_force_and_its_input_never() {
    let project = Project::new(&[]);
    let sample = repository_file("crates/assets-format/tests/it/samples/layout-node160.assets");
    let source = repository_file("fixtures/demo/res/models/courtyard.glb");
    project.write("a.assets", &sample);
    project.write("a.glb", &source);
    project.rpack("export a.assets -o a.glb").fails_saying(&["a.glb", "--force"]);
    assert!(project.read("a.glb") == source);
    project.rpack("export a.assets -o a.glb --force").succeeds();
    project.rpack("export a.assets -o a.glb").succeeds();
    project.rpack("export a.assets -o a.assets --force").fails_saying(&["a.assets"]);
    assert!(project.read("a.assets") == sample);
}

#[test]
fn inspect_shows_the_whole_model_of_either_version_or_lysas_view() {
    let project = project();
    for version in [1, 2] {
        let scene = project.rpack(&format!("inspect in/{version}.assets --json")).json();
        assert_eq!(
            (&scene["version"], &scene["lights"][0]["kind"]),
            (&json!(version), &json!("directional"))
        );
        assert_eq!(scene["skins"][0]["joints"].as_array().unwrap().len(), 3);
        let tables = project.rpack(&format!("inspect in/{version}.assets"));
        for part in
            ["skin 0", "2 morph targets", "Cameras (1)", r#"{"gameplay_tag":"inn"}"#, "SKIN"]
        {
            assert!(tables.succeeds().contains(part), "{part}: {}", tables.stdout);
        }
    }
    assert_eq!(project.rpack("inspect in/1.assets --lysa --json").json()["skins"], json!([]));
    project.rpack("inspect in/2.assets --lysa").fails_saying(&["version 2"]);
}

#[test]
fn a_damaged_tail_is_an_error_with_its_offset() {
    let project = project();
    let chunks = &project.rpack("inspect in/1.assets --json").json()["chunks"];
    let mut file = project.read("in/1.assets");
    file[chunks[0]["offset"].as_u64().unwrap() as usize..][..4].fill(0xFF);
    project.write("bad.assets", file);
    project.rpack("inspect bad.assets").fails_saying(&["bad.assets", "byte"]);
    project.rpack("export bad.assets -o x.glb").fails_saying(&["bad.assets", "byte"]);
}
