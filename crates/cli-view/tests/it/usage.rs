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
        ("scene.assets -o old.png", 1, "--force"),
        ("scene.assets -o old.png --camera", 1, "scene.assets: it has no camera"),
        ("scene.assets -o old.png --lights", 1, "scene.assets: it has no visible light"),
        ("scene.assets -o old.png --lysa --lights", 2, "cannot be used with"),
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

#[test]
fn the_input_is_never_replaced() {
    let folder = Folder::with(&[]);
    folder.write("scene.png", &tiles());
    assert!(!folder.run("scene.png -o ./scene.png --force").status.success());
    assert_eq!(folder.read("scene.png"), tiles());
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let stderr = Folder::with(&[]).run("a\u{1b}[31m.assets -o out.png").stderr;
    assert!(stderr.starts_with(b"error: cannot read a") && !stderr.contains(&0x1b));
}

#[test]
fn a_damaged_entry_of_a_pack_is_not_drawn() {
    let folder = Folder::with(&[]);
    let mut pack =
        lysa_rpack::to_vec(&[("tiles.assets", tiles())], lysa_rpack::Layout::Checked).unwrap();
    let in_the_pixels = pack.len() - 100;
    pack[in_the_pixels] ^= 1;
    folder.write("game.rpack", &pack);
    let output = folder.run("tiles.assets --from game.rpack -o out.png");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && stderr.contains("damaged"), "{stderr}");
}
