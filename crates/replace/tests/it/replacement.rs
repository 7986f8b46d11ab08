use std::fs;
use std::io::{Seek, Write};

use lysa_replace::{Replacement, replace_file};
use tempfile::tempdir;

#[test]
fn the_target_changes_only_on_commit_and_nothing_is_left_behind() {
    let folder = tempdir().unwrap();
    let target = folder.path().join("out");
    replace_file(&target, "old").unwrap();

    let mut abandoned = Replacement::create(&target).unwrap();
    abandoned.write_all(b"never").unwrap();
    drop(abandoned);
    let mut file = Replacement::create(&target).unwrap();
    file.write_all(b"few").unwrap();
    file.rewind().unwrap();
    file.write_all(b"n").unwrap();
    file.flush().unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"old");

    file.commit().unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn writing_behind_changes_no_byte() {
    let folder = tempdir().unwrap();
    let target = folder.path().join("out");
    let mut bytes: Vec<u8> = (0..3_500_000_u32).map(|at| (at % 251) as u8).collect();

    let mut file = Replacement::create(&target).unwrap().write_behind();
    for part in [&bytes[..7], &bytes[7..2_400_000], &bytes[2_400_000..]] {
        file.write_all(part).unwrap();
    }
    file.rewind().unwrap();
    file.write_all(b"header").unwrap();
    assert!(!target.exists());
    file.commit().unwrap();

    bytes[..6].copy_from_slice(b"header");
    assert!(fs::read(&target).unwrap() == bytes);
}

#[test]
fn an_impossible_target_is_explained_before_any_work() {
    let folder = tempdir().unwrap();
    let locked = folder.path().join("locked");
    fs::write(&locked, "old").unwrap();
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    for (target, cause) in [
        (folder.path().join("missing/out"), "missing does not exist"),
        (folder.path().join("new/"), "not the name of a file"),
        (folder.path().into(), "it is a folder"),
        (locked, "it is read-only"),
    ] {
        let message = Replacement::create(&target).unwrap_err().to_string();
        assert!(message.contains(target.to_str().unwrap()) && message.contains(cause), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_links_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [plain, target, link] = ["plain", "out", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    symlink("out", &link).unwrap();

    replace_file(&link, "first").unwrap();
    assert_eq!(mode(&target), mode(&plain));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    replace_file(&link, "second").unwrap();
    assert_eq!(mode(&target), 0o640);
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"second");
}

#[test]
fn a_path_past_the_260_characters_of_windows_is_replaced() {
    let root = tempdir().unwrap();
    let folder = root.path().join(["a-long-folder-name"; 20].join("/"));
    fs::create_dir_all(&folder).unwrap();
    let target = folder.join("n".repeat(250));
    for content in ["first", "second"] {
        replace_file(&target, content).unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), content);
    }
}

#[test]
fn a_program_that_has_the_old_file_open_keeps_reading_it() {
    let folder = tempdir().unwrap();
    let target = folder.path().join("game.rpack");
    replace_file(&target, "old").unwrap();
    let game = fs::File::open(&target).unwrap();

    replace_file(&target, "new").unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(std::io::read_to_string(game).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_null_device_takes_a_file() {
    replace_file(if cfg!(windows) { "NUL" } else { "/dev/null" }, "gone").unwrap();
}

#[cfg(windows)]
#[test]
fn a_brief_lock_is_waited_for_and_a_lasting_one_is_explained() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let folder = tempdir().unwrap();
    let target = folder.path().join("out");
    replace_file(&target, "old").unwrap();
    let lock = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&target).unwrap();

    let message = replace_file(&target, "new").unwrap_err().to_string();
    assert!(message.contains("close that program"), "{message}");
    assert_eq!(fs::read(&target).unwrap(), b"old");

    let mut file = Replacement::create(&target).unwrap();
    file.write_all(b"new").unwrap();
    let commit = std::thread::spawn(|| file.commit_unsynced());
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(lock);
    commit.join().unwrap().unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
