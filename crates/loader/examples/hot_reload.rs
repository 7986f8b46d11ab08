//! Reloads a level, the file that it names and a tuning value while the "game" runs.
//!
//! `hot_reload FOLDER` runs until it is stopped, while you edit `level.txt`, `greeting.txt` and `speed.txt` there.
//! Without a folder it makes a few edits itself.

use std::fs;
use std::path::Path;
use std::time::Duration;

use lysa_loader::{BoxError, Bytes, Reloader};
use lysa_vfs::{AssetPath, Vfs};

const FRAME: Duration = Duration::from_millis(16);

struct Game {
    speed: f32,
}

fn main() -> Result<(), BoxError> {
    if let Some(folder) = std::env::args_os().nth(1) {
        return play(folder.as_ref(), std::iter::repeat(None));
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("level.txt"), "greeting.txt")?;
    fs::write(folder.path().join("greeting.txt"), "Hello")?;
    let edits = [("greeting.txt", "Good evening"), ("speed.txt", "fast"), ("speed.txt", "2.5")];
    play(
        folder.path(),
        edits.into_iter().flat_map(|edit| [Some(edit)].into_iter().chain([None; 20])),
    )
}

/// Runs one frame for each item of `frames`, which may hold a file to save first.
fn play(
    folder: &Path,
    frames: impl Iterator<Item = Option<(&'static str, &'static str)>>,
) -> Result<(), BoxError> {
    let mut game = Game { speed: 1.0 };
    let mut reloader = Reloader::new(Vfs::mount([folder])?, Duration::from_millis(100));
    let level = reloader.load_or("level.txt", String::from("(no level yet)"), load_level);
    reloader.watch("speed.txt", set_speed)?;
    println!("level: {}, speed: {}", level.get(), game.speed);

    for edit in frames {
        if let Some((name, text)) = edit {
            fs::write(folder.join(name), text)?;
        }
        let report = reloader.reload(&mut game);
        for error in &report.failed {
            println!("kept the old value; {error}");
        }
        for name in &report.reloaded {
            println!("reloaded {name}; level: {}, speed: {}", level.get(), game.speed);
        }
        std::thread::sleep(FRAME);
    }
    Ok(())
}

/// A level names a side file. Reading that through `vfs` is all it takes to have it watched too.
fn load_level(vfs: &Vfs, name: &str) -> Result<String, BoxError> {
    let greeting = AssetPath::new(name)?.resolve(vfs.read_to_string(name)?.trim())?;
    Ok(vfs.read_to_string(greeting)?.trim().to_owned())
}

fn set_speed(game: &mut Game, file: Bytes) -> Result<(), BoxError> {
    game.speed = lysa_vfs::text::decode(&file)?.trim().parse()?;
    Ok(())
}
