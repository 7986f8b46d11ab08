use lysa_gltf_test_kit::{Gltf, fixture, flat_png, json};

use crate::{Folder, textured, translucent_png};

#[test]
fn the_blender_add_ons_command_lists_images_and_bytes() {
    let model = std::fs::read(fixture("demo/res/models/courtyard.glb")).unwrap();
    let folder = Folder::with(&[("yard.glb", &model)]);
    let run = folder
        .run("-v -t 0 -f bc3 yard.glb yard.assets")
        .expect(0, &["warning[skins]", "Tentacule"]);
    let sign = run.stdout.lines().find(|line| line.contains("enseigne")).unwrap();
    assert!(
        ["albedo", "BC3 sRGB", "252x132", " ms"].iter().all(|part| sign.contains(part)),
        "{sign}"
    );
    assert!(
        ["geometry", "animation", "Wrote yard.assets"].iter().all(|part| run.stdout.contains(part))
    );

    folder.run("-t 1 -f BC3 yard.glb one.assets").expect(0, &["more (-v lists all)"]);
    assert!(folder.read("one.assets") == folder.read("yard.assets"));
}

#[test]
fn a_clean_conversion_is_silent() {
    let folder = Folder::with(&[("QUAD.GLB", &Gltf::quad().glb())]);
    let run = folder.run("--strict QUAD.GLB quad.assets").expect(0, &[]);
    assert_eq!(run.stdout + &run.stderr, "");
    assert!(folder.read("quad.assets").starts_with(b"ASSETS"));
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn strict_passes_once_every_loss_is_allowed() {
    let lossy = Gltf::quad()
        .set("nodes.1", json!({ "name": "Eye\u{1b}[2J", "camera": 0, "extras": 1 }))
        .set(
            "cameras.0",
            json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }),
        );
    let folder = Folder::with(&[("a.glb", &lossy.glb())]);
    let command = "a.glb a.assets --strict --report a.json --allow extras";
    folder.run(command).expect(1, &["error[cameras]", "Eye\\u{1b}[2J", "with --allow cameras\n"]);
    let report = folder.json("a.json");
    assert_eq!(
        (&report["written"], &report["losses"][0]["items"]),
        (&json!(false), &json!(["Eye\u{1b}[2J"]))
    );
    assert_eq!(folder.file_count(), 2);

    assert_eq!(folder.run(&format!("{command},cameras")).expect(0, &[]).stderr, "");
    assert_eq!(folder.json("a.json")["bytes"]["total"], folder.read("a.assets").len());
}

#[test]
fn options_reach_the_output_and_their_effects_are_noted() {
    let gltf = textured("../veil.png").set("scenes", json!([{}, { "name": "Two", "nodes": [0] }]));
    let folder = Folder::with(&[("art/a.glb", &gltf.glb()), ("veil.png", &translucent_png())]);
    let command =
        "art/a.glb a.assets --scene Two -f bc1 -q fastest --max-size 8 --strict --report a.json";
    folder.run(command).expect(1, &["\"../veil.png\" (material Veil)", "--root"]);
    folder.run(&format!("{command} --root .")).expect(0, &["note: BC3", "--max-size: veil.png"]);
    let image = &folder.json("a.json")["images"][0];
    assert_eq!(
        (&image["format"], &image["width"], &image["source"]["width"]),
        (&json!("BC3 sRGB"), &json!(8), &json!(16))
    );
}

#[test]
fn the_format_is_bc7_unless_another_is_named() {
    let opaque = textured("a.png").set("materials.0.alphaMode", "OPAQUE");
    let folder = Folder::with(&[("a.glb", &opaque.glb()), ("a.png", &translucent_png())]);
    for (flag, format) in [("", "BC7"), ("-f bc1", "BC1"), ("-f bc2", "BC2"), ("-f bc3", "BC3")] {
        folder.run(&format!("{flag} a.glb a.assets --report a.json")).expect(0, &[]);
        assert_eq!(folder.json("a.json")["images"][0]["format"], format!("{format} sRGB"));
    }
}

#[test]
fn the_depfile_lists_what_was_read_as_plain_names() {
    let name = "a b#$(c)[1]%.png";
    let folder = Folder::with(&[
        ("art/a.glb", &textured(name).set("images.1.uri", "unused.png").glb()),
        (&format!("art/{name}"), &translucent_png()),
        ("b.glb", &textured("x;y.png").glb()),
        ("x;y.png", &translucent_png()),
    ]);
    folder.run("art/a.glb a.assets --depfile a.d").expect(0, &[]);
    let rule = String::from_utf8(folder.read("a.d")).unwrap();
    let lines = [
        r"a.assets: \",
        r"  art/a.glb \",
        r"  art/a\ b\#$$(c)\[1]%.png",
        // With this rule, Make goes on after the image is renamed.
        r"art/a\ b\#$$(c)\[1]\%.png:",
    ];
    assert_eq!(Vec::from_iter(rule.lines()), lines);
    folder.run("b.glb b.assets --depfile b.d").expect(1, &["x;y.png", "rename it"]);
}

#[test]
fn it_describes_itself() {
    let folder = Folder::with(&[]);
    assert!(folder.run("--help").expect(0, &[]).stdout.contains("morph-targets"));
    assert!(folder.run("--version").expect(0, &[]).stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(folder.run("--completions bash").expect(0, &[]).stdout.contains("--depfile"));
}

#[test]
fn the_target_decides_the_version_and_what_is_worth_a_word() {
    let tinted = textured("a.png").set("nodes.0.extras.hp", 3);
    let (material, primitive) =
        (&tinted.json["materials"][0], &tinted.json["meshes"][0]["primitives"][0]);
    let gltf = (tinted.clone().set("materials.1", material.clone()))
        .set("materials.1.pbrMetallicRoughness.baseColorFactor", [1, 0, 0, 1])
        .set("meshes.0.primitives.1", primitive.clone())
        .set("meshes.0.primitives.1.material", 1);
    let folder = Folder::with(&[("a.glb", &gltf.glb()), ("a.png", &translucent_png())]);
    let expected = ["warning[extras]: Lysa will not show", "note: a.png is stored 2 times"];
    folder.run("a.glb 1.assets").expect(0, &expected);
    assert_eq!(folder.run("a.glb 2.assets --target desktop --strict").expect(0, &[]).stderr, "");
    assert_eq!(["1.assets", "2.assets"].map(|name| folder.read(name)[8]), [1, 2]);
}

#[test]
fn mobile_takes_a_block_size_and_bounds() {
    let slide = [[0.0_f32; 3], [0.5, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let opaque = textured("a.png").set("materials.0.alphaMode", "OPAQUE");
    let gltf = opaque.channel((0, "translation"), "LINEAR", &[0.0, 1.0, 2.0], &slide);
    let folder =
        Folder::with(&[("a.glb", &gltf.glb()), ("a.png", &flat_png(160, [9, 99, 9, 255]))]);
    let run = |flags: &str| {
        let line = format!("a.glb a.assets --target mobile --strict --report r {flags}");
        folder.run(&line).expect(0, &[]);
        let report = folder.json("r");
        json!([
            report["images"][0]["width"],
            report["counts"]["keys"],
            report["rounding"]["motion"]
        ])
    };
    assert_eq!(run("--bound motion=0.5"), json!([162, 2, 0.5]));
    assert_eq!(run("--astc 8x8 --bound uv=0,motion=0"), json!([160, 3, 0.0]));
    folder.run("a.glb a.assets --bound size=1").expect(2, &["size", "position, motion"]);
    folder.run("a.glb a.assets --bound uv").expect(2, &["position=0.001"]);
    folder.run("a.glb a.assets --rdo=-1").expect(2, &["not a number from 0"]);
}
