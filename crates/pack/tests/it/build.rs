use std::fs::{self, File};
use std::io::{self, Cursor};
use std::time::SystemTime;

use lysa_pack::{Archive, Error, Format, PackBuilder, pack_dir};
use lysa_vfs::{PackSource, Vfs, conformance};

use crate::{builder, folder, lines};

fn bytes_of(builder: &PackBuilder) -> Vec<u8> {
    let mut output = Cursor::new(Vec::new());
    let report = builder.write_to(&mut output).unwrap();
    assert_eq!(report.len, output.get_ref().len() as u64);
    output.into_inner()
}

#[test]
fn files_and_bytes_in_any_order_give_the_same_pack() {
    let root = folder(&[]);
    let (mut from_memory, mut mixed) = (PackBuilder::new(), PackBuilder::new());
    for (name, content) in conformance::files() {
        from_memory.add_bytes(name, content);
    }
    for (number, (name, content)) in conformance::files().into_iter().enumerate().rev() {
        let path = root.path().join(number.to_string());
        fs::write(&path, &content).unwrap();
        if number % 2 == 0 {
            mixed.add_bytes(name, content)
        } else {
            mixed.add_file(name, path)
        };
    }
    assert!(bytes_of(&from_memory) == bytes_of(&mixed));
    conformance::check(&PackSource::from_bytes(bytes_of(&mixed)).unwrap());
}

#[test]
fn a_pack_is_sorted_and_stores_equal_content_once() {
    // "plumless" and "buckeroo" have the same length and the same CRC-32.
    let files = [("d", "whatever"), ("c", "plumless"), ("b", "buckeroo"), ("a", "plumless")];
    let archive = Archive::from_bytes("test", bytes_of(&builder(&files))).unwrap();
    let [a, b, c, d] = archive.entries()[..] else { panic!("four entries") };
    assert_eq!([a, b, c, d].map(|entry| entry.path), ["a", "b", "c", "d"]);
    assert!(a.offset == c.offset && a.crc32 == b.crc32 && a.offset != b.offset);
    assert!(files.iter().all(|(name, content)| archive.vfs().read(name).unwrap() == content));
    assert_eq!(archive.verify().unwrap().faults, [""; 0]);
}

#[test]
fn all_faults_are_reported_at_once_and_nothing_is_written() {
    let root = folder(&[("Hero.png", "")]);
    let long = "é".repeat(128);
    let mut builder =
        builder(&[("../up", ""), (&long, ""), ("twice", ""), ("twice", ""), ("twice/x", "")]);
    builder.add_file("hero", root.path().join("heor.png")).add_file("dir", root.path());
    let Err(Error::Faults(faults)) = builder.write(root.path().join("out")) else {
        panic!("faults")
    };
    let causes = [
        "..",
        "256 bytes",
        "did you mean Hero.png?",
        "a directory",
        "duplicate",
        "file and a folder",
    ];
    assert_eq!(faults.len(), causes.len(), "{faults:?}");
    assert!(
        faults.iter().zip(causes).all(|(fault, cause)| fault.message.contains(cause)),
        "{faults:?}"
    );
    assert!(!root.path().join("out").exists());
}

#[test]
fn names_that_differ_only_by_case_warn_or_under_strict_fail() {
    let mut builder = builder(&[("ui/A.png", ""), ("ui/a.png", "")]);
    let report = builder.write_to(Cursor::new(Vec::new())).unwrap();
    assert!(
        lines(&report.warnings)[0]
            .starts_with("ui/a.png: differs from ui/A.png only by letter case")
    );
    assert!(builder.strict(true).write_to(Cursor::new(Vec::new())).is_err());
}

#[test]
fn a_git_lfs_pointer_is_refused_unless_allowed() {
    let mut builder =
        builder(&[("ship.glb", "version https://git-lfs.github.com/spec/v1\nsize 9\n")]);
    let error = builder.write_to(Cursor::new(Vec::new())).unwrap_err();
    assert!(error.to_string().starts_with("ship.glb: it is a Git LFS pointer"), "{error}");
    assert!(builder.allow_lfs_pointers(true).write_to(Cursor::new(Vec::new())).is_ok());
}

#[test]
fn the_output_is_not_packed_into_itself_and_overwrites_no_input() {
    let root = folder(&[("a.txt", "text"), (".lysa-partial-killed", "litter")]);
    let output = root.path().join("game.pak");
    pack_dir(&root, &output).unwrap();
    let first = fs::read(&output).unwrap();
    pack_dir(&root, root.path().join(".").join("game.pak")).unwrap();
    assert_eq!(fs::read(&output).unwrap(), first);
    assert_eq!(Vfs::mount([output]).unwrap().files(""), ["a.txt"]);

    let error = pack_dir(&root, root.path().join("a.txt")).unwrap_err();
    assert!(error.to_string().contains("would overwrite this input"), "{error}");
}

#[test]
fn only_force_replaces_a_file_that_is_no_pack_and_never_an_input() {
    let root =
        folder(&[("assets/mod.zip", "PK by hand"), ("notes.txt", "mine"), ("old.zip", "PK")]);
    let mut builder = PackBuilder::new();
    builder.add_dir(&lysa_vfs::DirSource::new(root.path().join("assets")).unwrap()).unwrap();
    for (name, content) in [("notes.txt", "mine"), ("old.zip", "PK")] {
        let output = root.path().join(name);
        let error = builder.format(Format::Rpack).force(false).write(&output).unwrap_err();
        assert!(error.to_string().contains("--force"), "{error}");
        assert_eq!(fs::read_to_string(&output).unwrap(), content);
        builder.force(true).write(&output).unwrap();
        builder.force(false).write(&output).unwrap();
    }
    let input = root.path().join("assets/mod.zip");
    assert!(builder.force(true).write(&input).is_err());
    assert_eq!(fs::read_to_string(input).unwrap(), "PK by hand");
}

#[test]
fn a_file_that_changes_during_the_build_leaves_the_previous_pack() {
    let changes: [fn(&File) -> io::Result<()>; 3] = [
        |file| file.set_len(10),
        |file| file.set_len(700_000),
        |file| file.set_modified(SystemTime::UNIX_EPOCH),
    ];
    for (change, format) in
        changes.into_iter().zip([Format::Rpack, Format::ReferenceRpack, Format::Rpack])
    {
        let root = folder(&[("big", &"x".repeat(600_000)), ("out", "LYPACK previous")]);
        let [input, output] = ["big", "out"].map(|name| root.path().join(name));
        let file = File::options().write(true).open(&input).unwrap();
        let mut builder = PackBuilder::new();
        builder.add_file("big", &input).format(format);
        let error = builder.write_with_progress(&output, |_| change(&file).unwrap()).unwrap_err();
        assert!(error.to_string().contains("big: it changed while it was being packed"), "{error}");
        assert_eq!(fs::read(&output).unwrap(), b"LYPACK previous");
        assert_eq!(fs::read_dir(&root).unwrap().count(), 2);
    }
}

#[test]
fn running_out_of_space_anywhere_is_an_error() {
    let builder = builder(&[("a", "some data"), ("b", "more data")]);
    for space in 0..bytes_of(&builder).len() {
        let mut disk = vec![0; space];
        let mut output = io::BufWriter::new(Cursor::new(&mut disk[..]));
        assert!(matches!(builder.write_to(&mut output), Err(Error::Write { .. })), "{space}");
    }
}

#[cfg(unix)]
#[test]
fn what_a_folder_does_not_serve_is_a_warning() {
    let root = folder(&[("assets/kept", ""), ("elsewhere", "")]);
    std::os::unix::fs::symlink("../elsewhere", root.path().join("assets/link")).unwrap();
    let report = pack_dir(root.path().join("assets"), root.path().join("out")).unwrap();
    assert_eq!(report.files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["kept"]);
    assert!(lines(&report.warnings)[0].starts_with("link: left out, as it is a symbolic link"));
}
