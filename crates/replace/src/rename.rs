//! Renaming on Windows, where other programs' open files stand in the way.
//!
//! A virus scanner or an indexer holds each new file for a moment, so a refusal is tried again. A
//! running game holds its pack for good. `fs::rename` replaces such a file only on NTFS, but any file
//! system lets it be moved aside, mapped or not, if the game opened it with `FILE_SHARE_DELETE` as
//! Rust does.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::unfinished::delay_exit;

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
const ASIDE_PREFIX: &str = ".lysa-replaced-";

/// Like [`fs::rename`] for a file, but on Windows it also replaces a file that is open or mapped,
/// and waits up to five seconds for a program that allows no renaming to let go.
///
/// The replaced file may then lie hidden beside `from` for as long as it is in use.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (from, to) = (from.as_ref(), to.as_ref());
    let outcome = retry_while_in_use(|| match fs::rename(from, to) {
        Err(error) if is_windows_error(&error, ERROR_ACCESS_DENIED) && to.is_file() => {
            replace_open_file(from, to)
        }
        outcome => outcome,
    });
    outcome.map_err(|error| match is_in_use(&error) {
        true => {
            let message = format!("{error}; if another program has it open, close that program");
            io::Error::new(error.kind(), message)
        }
        false => error,
    })
}

/// Repeats `action` for up to five seconds, while Windows says that a file is in use.
pub fn retry_while_in_use<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let (mut deadline, mut pause) = (None, Duration::from_millis(1));
    loop {
        match action() {
            Err(error) if is_in_use(&error) => {
                if *deadline.get_or_insert_with(|| Instant::now() + PATIENCE) < Instant::now() {
                    return Err(error);
                }
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
            outcome => return outcome,
        }
    }
}

fn is_in_use(error: &io::Error) -> bool {
    is_windows_error(error, ERROR_ACCESS_DENIED) || is_windows_error(error, ERROR_SHARING_VIOLATION)
}

fn is_windows_error(error: &io::Error, code: i32) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(code)
}

fn replace_open_file(from: &Path, to: &Path) -> io::Result<()> {
    let _uninterrupted = delay_exit();
    let folder = from.with_file_name(".");
    let mut names = tempfile::Builder::new();
    names.prefix(ASIDE_PREFIX).disable_cleanup(true);
    let aside = names.make_in(&folder, |aside| fs::rename(to, aside))?;
    if let Err(error) = fs::rename(from, to) {
        retry_while_in_use(|| fs::rename(aside.path(), to))?;
        return Err(error);
    }
    // A file that is mapped cannot be removed yet, so those of earlier runs are tried too.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(ASIDE_PREFIX) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
