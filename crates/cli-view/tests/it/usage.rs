//! Mistakes, which are all found before a GPU is needed.

use crate::Folder;
use crate::shading::tiles;

#[test]
fn a_failure_names_its_cause_and_keeps_the_old_picture() {
    let folder = Folder::with(&tiles());
    folder.write("cut.assets", &tiles()[..500]);
    folder.write("old.png", b"old");
    for (arguments, status, message) in [
        ("none.assets -o old.png", 1, "cannot read none.assets"),
        ("cut.assets -o old.png", 1, "cut.assets: material 0, at byte 312: the file is cut short"),
        (
            "scene.assets -o old.png --clip slide",
            1,
            r#"no clip named "slide"; its clips are ["Slide"]"#,
        ),
        ("scene.assets -o scene.assets", 1, "must end in .png"),
        ("scene.assets -o missing/new.png", 1, "missing"),
        ("scene.assets -o old.png --size 0x9", 2, "from 1 to 8192"),
        ("scene.assets -o old.png --time NaN", 2, "expected a number"),
        ("scene.assets", 2, "--output"),
    ] {
        let output = folder.run(arguments);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && stderr.contains(message),
            "{arguments}: {stderr}"
        );
        assert_eq!((folder.read("old.png"), folder.read("scene.assets")), (b"old".into(), tiles()));
    }
}

#[test]
fn completions_need_no_other_argument() {
    let output = Folder::with(&[]).run("--completions bash");
    assert!(String::from_utf8_lossy(&output.stdout).contains("--clip"));
}
