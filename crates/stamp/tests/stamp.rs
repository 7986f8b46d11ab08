//! What a stamp notices.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use lysa_stamp::FileStamp;

#[test]
fn a_swap_for_a_file_of_the_same_size_and_time_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let [level, other] = ["red", "tan"].map(|content| {
        let path = folder.path().join(content);
        fs::write(&path, content).unwrap();
        let file = File::options().write(true).open(&path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000)).unwrap();
        path
    });
    let before = FileStamp::of(&level).unwrap();
    assert_eq!(FileStamp::of_open(&File::open(&level).unwrap()).unwrap(), before);
    while !before.is_settled() {
        std::thread::sleep(Duration::from_millis(5));
    }
    fs::rename(other, &level).unwrap();
    let after = FileStamp::of(&level).unwrap();
    assert_eq!(after.len(), before.len());
    assert_ne!(after, before);
}

#[test]
fn a_write_after_a_settled_stamp_is_noticed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for content in ["a", "b", "c"] {
        let before = FileStamp::of(&file).unwrap();
        while !before.is_settled() {
            std::thread::sleep(Duration::from_millis(5));
        }
        fs::write(&file, content).unwrap();
        assert_ne!(FileStamp::of(&file).unwrap(), before);
    }
}

#[test]
fn a_new_link_keeps_the_length_and_time_and_a_write_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level");
    fs::write(&file, "red").unwrap();
    let before = FileStamp::of(&file).unwrap();
    fs::hard_link(&file, folder.path().join("backup")).unwrap();
    assert!(FileStamp::of(&file).unwrap().has_length_and_time_of(&before));
    fs::write(&file, "green").unwrap();
    assert!(!FileStamp::of(&file).unwrap().has_length_and_time_of(&before));
}
