//! What only a folder on disk can hold.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::Path;

use lysa_vfs::{DirSource, SkipReason, Vfs};

use crate::{assert_says, folder};

#[test]
fn links_out_of_the_folder_are_followed_only_when_asked() {
    let outer = folder(&[("game/real", "inside"), ("game-private/note", "outside")]);
    let root = outer.path().join("game");
    symlink("real", root.join("alias")).unwrap();
    symlink("../game-private/note", root.join("file")).unwrap();
    symlink("../game-private", root.join("dir")).unwrap();

    let vfs = Vfs::new(DirSource::new(&root).unwrap());
    assert_eq!(vfs.read("alias").unwrap(), "inside");
    for name in ["file", "dir/note"] {
        assert_says(
            vfs.read(name).unwrap_err(),
            &[name, "leads out of the folder", "follow_links"],
        );
    }
    assert_eq!(vfs.walk("").unwrap(), ["alias", "real"]);

    let trusting = Vfs::new(DirSource::new(&root).unwrap().follow_links(true));
    assert_eq!(trusting.read("dir/note").unwrap(), "outside");
    assert_eq!(trusting.walk("").unwrap(), ["alias", "dir/note", "file", "real"]);
}

#[test]
fn the_root_itself_may_be_a_link() {
    let outer = folder(&[("real/a", "a")]);
    symlink("real", outer.path().join("link")).unwrap();
    symlink("a", outer.path().join("real/b")).unwrap();
    assert_eq!(Vfs::mount([outer.path().join("link")]).unwrap().read("b").unwrap(), "a");
}

#[test]
fn a_scan_ends_and_accounts_for_everything() {
    let root = folder(&[("a/f", ""), ("b/g", ""), ("back\\slash", "")]);
    for (link, target) in
        [("a/to-b", "../b"), ("b/to-a", "../a"), ("broken", "nothing"), ("self", ".")]
    {
        symlink(target, root.path().join(link)).unwrap();
    }
    let source = DirSource::new(&root).unwrap();
    let scan = source.scan().unwrap();
    assert_eq!(scan.files, ["a/f", "a/to-b/g", "b/g", "b/to-a/f"]);
    assert_eq!(Vfs::new(source).walk("").unwrap(), scan.files);
    let skipped: Vec<_> =
        scan.skipped.iter().map(|skipped| (&*skipped.path, skipped.reason)).collect();
    let expected = [
        ("a/to-b/to-a", SkipReason::LinkCycle),
        ("b/to-a/to-b", SkipReason::LinkCycle),
        ("back\\slash", SkipReason::BadName),
        ("broken", SkipReason::BrokenLink),
        ("self", SkipReason::LinkCycle),
    ];
    assert_eq!(skipped, expected.map(|(path, reason)| (Path::new(path), reason)));
}
