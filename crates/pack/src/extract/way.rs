//! Keeping a name from an archive inside the folder that it is written to.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use lysa_vfs::AssetPath;

/// Creates the folders above `path`, and refuses a symbolic link or a device on the way.
pub(super) fn clear_the_way(folder: &Path, path: &AssetPath) -> io::Result<()> {
    if cfg!(windows) && path.segments().any(is_special_on_windows) {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "Windows does not allow this name"));
    }
    let mut step = folder.to_path_buf();
    let mut segments = path.segments().peekable();
    while let Some(segment) = segments.next() {
        step.push(segment);
        let needs_folder = segments.peek().is_some();
        let obstacle = match fs::symlink_metadata(&step) {
            Ok(found) if found.is_symlink() => "a symbolic link, which is not followed",
            Ok(found) if needs_folder && !found.is_dir() => "not a folder",
            Ok(found) if !needs_folder && !found.is_file() => "not a regular file",
            Err(_) if needs_folder => {
                fs::create_dir_all(&step)?;
                continue;
            }
            _ => continue,
        };
        return Err(io::Error::other(format!("{} is {obstacle}", step.display())));
    }
    Ok(())
}

/// Whether a regular file lies at `path`, with no symbolic link on the way.
pub(super) fn holds_file(folder: &Path, path: &AssetPath) -> bool {
    let mut step = folder.to_path_buf();
    let is_direct = path.segments().all(|segment| {
        step.push(segment);
        fs::symlink_metadata(&step).is_ok_and(|found| !found.is_symlink())
    });
    is_direct && step.is_file()
}

/// Names that Windows takes for a drive, a data stream, a device or another name.
fn is_special_on_windows(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or(segment).trim_end().to_ascii_uppercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    let is_device =
        is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str());
    is_device || segment.contains(':') || segment.ends_with(['.', ' '])
}

#[cfg(test)]
mod tests {
    use super::is_special_on_windows;

    #[test]
    fn windows_devices_drives_and_aliases_are_recognised() {
        assert!(
            ["con", "NUL.txt", "com1.a.b", "C:x", "a:stream", ".. ", "a."]
                .map(is_special_on_windows)
                == [true; 7]
        );
        assert!(["console", "com0", ".hidden", "a b.txt"].map(is_special_on_windows) == [false; 4]);
    }
}
