use lysa_gltf_test_kit::Gltf;

use crate::{Folder, textured, translucent_png};

#[test]
fn bad_input_names_the_file_and_the_cause_and_leaves_the_old_output() {
    let (glb, png) = (Gltf::quad().glb(), translucent_png());
    let folder = Folder::with(&[
        ("old.assets", b"ASSETS old"),
        ("cut.glb", &glb[..glb.len() - 9]),
        ("lfs.glb", b"version https://git-lfs.github.com/spec/v1\n"),
        ("lonely.glb", &textured("gone.png").glb()),
        ("late.glb", &textured("cut.png").glb()),
        ("cut.png", &png[..png.len() - 30]),
    ]);
    let cases = [
        ("absent.glb", "cannot read"),
        (".", "a folder"),
        ("cut.glb", "cut off"),
        ("lfs.glb", "git lfs pull"),
        ("lonely.glb", "\"gone.png\" (material Veil): no such file"),
        ("late.glb", "images[0]: \"cut.png\""),
    ];
    for (input, cause) in cases {
        let verdict = format!("FAILED on {input}: old.assets is unchanged");
        folder
            .run(&format!("{input} old.assets --depfile d --report r"))
            .expect(1, &[cause, &verdict]);
        assert_eq!((folder.read("old.assets"), folder.file_count()), (b"ASSETS old".to_vec(), 6));
    }
}

#[test]
fn an_output_that_cannot_or_should_not_be_written_is_refused() {
    let (glb, png) = (textured("a.png").glb(), translucent_png());
    let folder = Folder::with(&[("a.glb", &glb), ("b.glb", &glb), ("a.png", &png)]);
    folder.run("a.glb nowhere/a.assets").expect(1, &["nowhere/a.assets", "does not exist"]);
    folder.run("a.glb a.assets --report nowhere/r").expect(1, &["nowhere/r"]);
    folder.run("a.glb ./a.png").expect(1, &["it is the input"]);
    folder.run("a.glb a.assets --depfile a.assets").expect(1, &["another output"]);
    folder.run("a.glb b.glb").expect(1, &["named like a model"]);
    assert_eq!((folder.read("b.glb"), folder.read("a.png"), folder.file_count()), (glb, png, 3));
}

#[test]
fn only_an_earlier_output_is_replaced_unless_forced_and_never_an_input() {
    let (glb, png) = (textured("a.png").glb(), translucent_png());
    let makefile = b"all: \\\n  a.assets\n\techo done\n";
    let folder = Folder::with(&[("a.glb", &glb), ("a.png", &png), ("Makefile", makefile)]);
    for outputs in ["{}", "a.assets --depfile {}", "a.assets --report {}"] {
        let command = |file| format!("a.glb {}", outputs.replace("{}", file));
        folder.run(&command("Makefile")).expect(1, &["Makefile", "--force"]);
        folder.run(&command("a.png --force")).expect(1, &["it is the input"]);
    }
    assert_eq!((folder.read("Makefile"), folder.read("a.png")), (makefile.to_vec(), png));

    for _ in 0..2 {
        folder.run("a.glb a.assets --depfile a.d --report a.json").expect(0, &[]);
    }
    folder.run("a.glb Makefile --force").expect(0, &[]);
    assert_eq!(folder.read("Makefile"), folder.read("a.assets"));
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with(&[]);
    for arguments in ["", "a.glb", "-f bc5 a.glb b", "-t many a.glb b", "--max-size 3 a.glb b"] {
        folder.run(arguments).expect(2, &["error"]);
    }
    folder.run("--allow camera a.glb b").expect(2, &["similar value exists: 'cameras'"]);
}
