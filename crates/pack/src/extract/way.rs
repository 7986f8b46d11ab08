//! Keeping a name from an archive inside the folder that it is written to.

use std::path::Path;
use std::{fs, io};

use lysa_vfs::AssetPath;

/// Creates the folders above `path`, and refuses a symbolic link or a device on the way.
pub(super) fn clear_the_way(folder: &Path, path: &AssetPath) -> io::Result<()> {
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
