//! The tests that every [`Source`] must pass, for people who write their own.
//!
//! ```
//! use lysa_vfs::{MemorySource, conformance};
//!
//! let source = MemorySource::from_files(conformance::files())?;
//! conformance::check(&source);
//! # Ok::<(), lysa_vfs::Error>(())
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek, SeekFrom};
use std::thread;

use crate::{AssetPath, Kind, Source, Stat, Stream};

const LARGE: &str = "models/large.bin";

/// The names and contents that a source must hold, and nothing else, to be [`check`]ed.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    // Longer than any likely buffer, compressible, and without a short period.
    let large = (0..70_001_u32).map(|i| (i % 251 + i / 1009) as u8).collect();
    vec![
        (".hidden", b"dot".to_vec()),
        ("Readme.TXT", b"mixed case".to_vec()),
        ("empty", Vec::new()),
        (LARGE, large),
        ("text.txt", b"sorts between the folder and its files".to_vec()),
        ("text/caf\u{e9} one.json", b"{}".to_vec()),
        ("text/deep/er/end.txt", b"The end".to_vec()),
        ("text/intro.txt", b"Once upon a time\r\n".to_vec()),
        ("textures/a..b", b"\0\xff".to_vec()),
    ]
}

/// Checks a source that holds exactly [`files`].
///
/// # Panics
///
/// At the first rule that the source breaks, with the rule and the path.
pub fn check(source: &dyn Source) {
    let files = files();
    check_files(source, &files);
    check_directories(source, &files);
    check_misses(source);
    for (name, content) in &files {
        check_stream(source, name, content);
    }
    check_independent_streams(source);
    if !cfg!(target_family = "wasm") {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| check_files(source, &files));
            }
        });
    }
}

fn check_files(source: &dyn Source, files: &[(&str, Vec<u8>)]) {
    for (name, content) in files {
        let stat = source.stat(path(name)).expect(name);
        assert_eq!(stat, Some(Stat::file(content.len() as u64)), "stat of the file {name}");
        let read = source.read(path(name)).expect(name);
        assert!(read.as_deref() == Some(content), "read must give the content of {name}");
        assert_eq!(children(source, name), [], "listing the file {name} must give nothing");
    }
}

fn check_directories(source: &dyn Source, files: &[(&str, Vec<u8>)]) {
    let mut expected: BTreeMap<&AssetPath, BTreeSet<(String, Kind)>> = BTreeMap::new();
    for (name, _) in files {
        let (mut child, mut kind) = (path(name), Kind::File);
        while let Some(parent) = child.parent() {
            expected.entry(parent).or_default().insert((child.file_name().into(), kind));
            (child, kind) = (parent, Kind::Directory);
        }
    }
    for (dir, expected) in expected {
        let name = dir.as_str();
        assert_eq!(
            source.stat(dir).expect(name),
            Some(Stat::directory()),
            "stat of the directory {dir:?}"
        );
        assert_eq!(
            children(source, name),
            Vec::from_iter(expected),
            "children of {dir:?}, each once"
        );
        assert_not_readable(source, name);
    }
}

fn check_misses(source: &dyn Source) {
    let absent = ["missing", "missing/file", "text/missing", "tex", "text/intro", "empty/beneath"];
    let misspelled =
        ["readme.txt", "TEXT", "Text/intro.txt", "text/cafe\u{301} one.json", "empty."];
    for name in absent.into_iter().chain(misspelled) {
        assert_eq!(source.stat(path(name)).expect(name), None, "{name} must not be found");
        assert_eq!(children(source, name), [], "listing the missing {name} must give nothing");
        assert_not_readable(source, name);
    }
}

fn check_stream(source: &dyn Source, name: &str, content: &[u8]) {
    let len = content.len() as u64;
    let mut stream = open(source, name);
    assert_eq!(stream.len(), len, "length of the stream of {name}");
    let seeks = [
        (SeekFrom::Current(0), 0),
        (SeekFrom::Start(len / 2), len / 2),
        (SeekFrom::Current(-((len / 3) as i64)), len - len / 3),
        (SeekFrom::End(-(len.min(5) as i64)), len - len.min(5)),
        (SeekFrom::End(100), len + 100),
        (SeekFrom::Start(0), 0),
    ];
    for (target, position) in seeks {
        assert_eq!(stream.seek(target).expect(name), position, "{name}: position after {target:?}");
        let mut rest = Vec::new();
        stream.read_to_end(&mut rest).expect(name);
        let expected = content.get(position as usize..).unwrap_or_default();
        assert!(
            rest == expected,
            "{name}: after {target:?}, the stream must give the rest of the file"
        );
        assert_eq!(
            stream.stream_position().expect(name),
            position.max(len),
            "{name}: final position"
        );
    }
    assert!(
        stream.seek(SeekFrom::End(-1 - len as i64)).is_err(),
        "{name}: seeking before the start must fail"
    );
}

fn check_independent_streams(source: &dyn Source) {
    let [mut first, mut second] = [(); 2].map(|()| open(source, LARGE));
    for _ in 0..3 {
        let (mut a, mut b) = ([0; 10_000], [0; 10_000]);
        first.read_exact(&mut a).and_then(|()| second.read_exact(&mut b)).expect(LARGE);
        assert!(a == b, "two streams of {LARGE} must not share a position");
    }
}

fn assert_not_readable(source: &dyn Source, name: &str) {
    assert!(source.read(path(name)).expect(name).is_none(), "reading {name:?} must give None");
    assert!(source.open(path(name)).expect(name).is_none(), "opening {name:?} must give None");
}

fn children(source: &dyn Source, dir: &str) -> Vec<(String, Kind)> {
    let mut children = Vec::new();
    source.list(path(dir), &mut |name, kind| children.push((name.into(), kind))).expect(dir);
    children.sort();
    children
}

fn open(source: &dyn Source, name: &str) -> Stream {
    source.open(path(name)).expect(name).unwrap_or_else(|| panic!("open must find {name}"))
}

fn path(name: &str) -> &AssetPath {
    AssetPath::new(name).expect("the suite's names are valid")
}
