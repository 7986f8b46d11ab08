//! Cooking under the rules of Windows. Most of this runs on every system.

use std::fs;

use lysa_cook::{Cook, Output};
use lysa_vfs::Vfs;

use crate::game::{Game, MANIFEST, SHIP, assert_says, tree};

/// The output is as a first cook would make it.
#[track_caller]
fn assert_fresh(game: &Game, output: Output) {
    let fresh = tempfile::tempdir().unwrap();
    Cook::new(game.asset(""), fresh.path().join("out")).output(output).run().unwrap();
    assert!(game.output() == tree(&fresh.path().join("out")), "{:?}", game.output().keys());
}

/// Keeps a file from being renamed, as C's `fopen` does, or a folder, as a terminal in it does.
#[cfg(windows)]
fn hold(path: std::path::PathBuf) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_WRITE: u32 = 3;
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let mut options = fs::File::options();
    options.read(true).share_mode(SHARE_READ_AND_WRITE).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path).unwrap()
}

#[test]
fn a_running_game_keeps_its_pack_while_the_next_is_cooked() {
    let game = Game::new();
    let mount = || Vfs::mount([game.path("out/game.rpack")]).unwrap();
    game.cook(Output::Eager).run().unwrap();
    let running = mount();
    game.write("audio/theme.ogg", "tra la la");
    game.cook(Output::Eager).run().unwrap();
    assert_eq!(running.read("audio/theme.ogg").unwrap(), "la la la");
    assert_eq!(mount().read("audio/theme.ogg").unwrap(), "tra la la");
}

#[cfg(windows)]
#[test]
fn a_folder_that_cannot_be_renamed_takes_each_form() {
    let game = Game::new();
    fs::create_dir(game.path("out")).unwrap();
    let _terminal = hold(game.path("out"));
    for output in [Output::Lazy, Output::Lazy, Output::Loose, Output::Eager] {
        game.write("audio/theme.ogg", format!("{} files", game.output().len()));
        game.cook(output.clone()).run().unwrap();
        assert_fresh(&game, output);
    }
    assert_eq!(fs::read_dir(game.path("out")).unwrap().count(), 1);
}

#[cfg(windows)]
#[test]
fn a_file_that_cannot_be_renamed_is_named_and_the_previous_output_stays() {
    let game = Game::new();
    game.cook(Output::Lazy).run().unwrap();
    let before = game.output();
    let _engine = ["out", "out/packs.json"].map(|path| hold(game.path(path)));
    game.write("audio/theme.ogg", "tra la la");
    let message = game.cook(Output::Lazy).run().unwrap_err().to_string();
    assert_says(&message, &["packs.json", "close that program"]);
    assert!(!message.contains(r"\\?\") && game.output() == before, "{message}");
}

#[test]
fn a_loose_build_follows_a_change_of_letter_case() {
    let game = Game::new();
    game.remove(MANIFEST);
    game.cook(Output::Loose).run().unwrap();
    for (old, new) in [(SHIP, "models/Ship.gltf"), ("models", "Models")] {
        fs::rename(game.asset(old), game.asset("between")).unwrap();
        fs::rename(game.asset("between"), game.asset(new)).unwrap();
        game.cook(Output::Loose).run().unwrap();
        assert_fresh(&game, Output::Loose);
    }
}

#[test]
fn paths_past_260_characters_are_cooked() {
    let game = Game::new();
    let deep = ["a-long-folder-name"; 12].join("/");
    game.write(&format!("{deep}/empty.gltf"), r#"{"asset": {"version": "2.0"}}"#);
    // A pack holds names of up to 255 bytes, so the folders around them make up the rest.
    for output in [Output::Loose, Output::Eager] {
        let out = game.path(&format!("{deep}/out"));
        let cook = Cook::new(game.asset(""), &out).cache(game.path(&format!("{deep}/cache")));
        cook.output(output.clone()).run().unwrap();
        let place = if output == Output::Loose { out } else { out.join("game.rpack") };
        let model = Vfs::mount([place]).unwrap().read(format!("{deep}/empty.assets")).unwrap();
        assert!(model.starts_with(b"ASSETS"));
    }
}

#[test]
fn a_pack_that_is_named_like_a_device_is_a_warning_and_never_written_on_windows() {
    let game = Game::new();
    game.edit(MANIFEST, r#""audio":"#, r#""aux":"#);
    assert_says(&game.faults(true)[0], &["warning", "aux", "device"]);
    assert_eq!(game.cook(Output::Lazy).run().is_err(), cfg!(windows));
}

#[cfg(unix)]
#[test]
fn a_name_that_windows_refuses_is_one_warning() {
    let game = Game::new();
    ["aux/a.txt", "aux/b.txt", "ui/why?.txt"].iter().for_each(|path| game.write(path, "text"));
    let warnings = game.cook(Output::Eager).run().unwrap().warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|it| &it.file)), ["aux", "ui/why?.txt"]);
    assert_says(&warnings[0], &["Windows", "device", "rename it"]);
}
