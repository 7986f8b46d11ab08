use std::path::Path;

use lysa_vfs::{AssetPath, ErrorKind, PathFault, Vfs, names, text};

use crate::memory;

#[test]
fn strict_paths_name_the_rule_that_they_break() {
    let vfs = Vfs::new(memory(&[("a/b", "")]));
    for (name, fault) in [
        ("/a/b", PathFault::Absolute),
        ("app:///a/b", PathFault::Absolute),
        ("C:/a", PathFault::Drive),
        ("c:a", PathFault::Drive),
        ("https://example.invalid/a", PathFault::Uri),
        ("a\\b", PathFault::Backslash),
        ("./a/b", PathFault::DotSegment),
        ("a/../a/b", PathFault::DotSegment),
        ("a/..", PathFault::DotSegment),
        ("a//b", PathFault::EmptySegment),
        ("a/b/", PathFault::EmptySegment),
        ("a\0", PathFault::Nul),
    ] {
        assert_eq!(AssetPath::new(name).unwrap_err().fault, fault, "{name}");
        assert_eq!(vfs.read(name).unwrap_err().kind(), ErrorKind::InvalidPath);
        assert_eq!(vfs.open(name).unwrap_err().kind(), ErrorKind::InvalidPath);
    }
    for name in ["", ".git/x", "a..b/...", "12:30.png", "a/b:c", " é "] {
        assert_eq!(AssetPath::new(name).unwrap(), name);
    }
}

#[test]
fn cleaning_resolves_dots_and_backslashes_but_stays_inside() {
    let vfs = Vfs::new(memory(&[("a/b", "found")]));
    for name in [".\\a\\b", "a//./b/", "app://x/../a/b"] {
        assert_eq!(vfs.read(AssetPath::clean(name).unwrap()).unwrap(), "found");
    }
    for name in ["../a", "a/../../a", "/a", "\\\\server\\a", "C:\\a", "./C:/a"] {
        assert!(AssetPath::clean(name).is_err(), "{name}");
    }
}

#[test]
fn references_resolve_against_their_file() {
    let map = AssetPath::new("maps/town/a.tmj").unwrap();
    assert_eq!(map.resolve("./b.tsj").unwrap(), "maps/town/b.tsj");
    assert_eq!(map.resolve("../../tiles.png").unwrap(), "tiles.png");
    assert_eq!(map.resolve("../../../x").unwrap_err().fault, PathFault::LeavesRoot);
    assert_eq!(map.resolve("..\\x").unwrap_err().fault, PathFault::Backslash);
    assert_eq!(map.resolve("file:///x").unwrap_err().fault, PathFault::Uri);
}

#[test]
fn a_path_comes_apart() {
    let path = AssetPath::new("res/ui/Logo.v2.PNG").unwrap();
    assert_eq!((path.file_name(), path.extension()), ("Logo.v2.PNG", Some("PNG")));
    assert!(path.has_extension("png"));
    assert_eq!(path.strip_prefix(AssetPath::new("res").unwrap()).unwrap(), "ui/Logo.v2.PNG");
    assert_eq!(path.strip_prefix(AssetPath::new("res/u").unwrap()), None);
    assert_eq!(path.parent().unwrap().join("x").unwrap(), "res/ui/x");
    assert_eq!(AssetPath::new(".gitignore").unwrap().extension(), None);
    assert_eq!(AssetPath::root().parent(), None);
}

#[test]
fn whatever_is_accepted_is_clean_and_stays_under_its_folder() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["a", "é", ".", "..", "/", "/", "\\", ":", "C:", "app://", "\0"];
    for _ in 0..20_000 {
        let name: String = (0..rng.usize(..7)).map(|_| rng.choice(pieces).unwrap()).collect();
        let cleaned = AssetPath::clean(&name);
        if let Ok(strict) = AssetPath::new(&name) {
            assert_eq!(cleaned.as_deref(), Ok(strict), "{name:?}");
        }
        if let Ok(path) = cleaned {
            assert_eq!(AssetPath::new(path.as_str()), Ok(&*path), "{name:?}");
            assert!(path.segments().all(|segment| !matches!(segment, "" | "." | "..")), "{name:?}");
            assert!(path.to_disk_path(Path::new("root")).starts_with("root"), "{name:?}");
        }
    }
}

#[test]
fn names_collide_by_case_and_unicode_form() {
    let paths = ["caf\u{e9}", "cafe\u{301}", "\u{c9}/a", "\u{e9}/a", "same", "same"];
    assert_eq!(names::collisions(paths), [("caf\u{e9}", "cafe\u{301}"), ("\u{c9}", "\u{e9}")]);
}

#[test]
fn text_decodes_however_it_was_saved() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        "\u{feff}é😀\n".encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let little = utf16(u16::to_le_bytes);
    for bytes in ["é😀\n".into(), "\u{feff}é😀\n".into(), utf16(u16::to_be_bytes), little.clone()]
    {
        assert_eq!(text::decode(&bytes).unwrap(), "é😀\n");
    }
    assert!(text::decode(&little[..5]).is_err() && text::decode(&little[..6]).is_err());
    assert_eq!(text::decode(b"a\nb\n\xe9").unwrap_err().line, 3);
}

#[test]
fn a_very_long_name_is_matched_only_by_letter_case() {
    let name = "a".repeat(100_000);
    let candidates = [name.replacen('a', "b", 1), name.to_uppercase()];
    assert_eq!(lysa_vfs::names::near_match(&name, &candidates), Some(&candidates[1]));
    assert_eq!(lysa_vfs::names::near_match(&name, &candidates[..1]), None);
}

#[test]
fn no_call_derives_a_path_that_starts_like_a_drive_or_a_uri() {
    assert_eq!(AssetPath::new("web:").unwrap_err().fault, PathFault::Uri);
    assert_eq!(AssetPath::clean("./web:").unwrap_err().fault, PathFault::Uri);
    assert_eq!(AssetPath::new("we:b").unwrap().join("a").unwrap(), "we:b/a");
    let folder = AssetPath::new("a").unwrap();
    for name in ["a/web:/b", "a/C:b"] {
        assert_eq!(AssetPath::new(name).unwrap().strip_prefix(folder), None);
    }
}
