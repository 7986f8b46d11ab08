use std::fs;

use lysa_pack::{Archive, ExtractOptions};
use lysa_rpack::{Layout, to_vec};
use lysa_vfs::{DirSource, Vfs, conformance};

use crate::{folder, lines};

fn archive(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Archive {
    Archive::from_bytes("test.rpack", to_vec(files, Layout::Checked).unwrap()).unwrap()
}

#[test]
fn extraction_gives_the_files_back() {
    let root = folder(&[("new/empty", "")]);
    let target = root.path().join("new");
    let extraction = archive(&conformance::files()).extract(&target, &Default::default()).unwrap();
    assert_eq!((extraction.files, extraction.failures), (conformance::files().len(), vec![]));
    conformance::check(&DirSource::new(target).unwrap());
}

#[test]
fn a_file_with_other_content_stops_everything_unless_forced() {
    let archive = archive(&[("a-new", "new"), ("level.txt", "level"), ("same", "same")]);
    for edited in ["LEVEL", "level and more", "lev", ""] {
        let root = folder(&[("level.txt", edited), ("same", "same")]);
        let level = || fs::read_to_string(root.path().join("level.txt")).unwrap();
        let error = archive.extract(&root, &Default::default()).unwrap_err().to_string();
        assert!(error.contains("level.txt: it exists with other content"), "{error}");
        assert!(
            level() == edited && !root.path().join("a-new").exists() && !error.contains("same")
        );

        let mut forced = ExtractOptions::default();
        forced.force = true;
        for options in [forced, ExtractOptions::default()] {
            let extraction = archive.extract(&root, &options).unwrap();
            assert_eq!((extraction.files, extraction.len, level()), (3, 12, "level".into()));
        }
    }
}

#[test]
fn even_force_spares_the_pack_itself() {
    let root = folder(&[]);
    let pack = root.path().join("game.rpack");
    crate::builder(&[("game.rpack", "inner")]).write(&pack).unwrap();
    let mut forced = ExtractOptions::default();
    forced.force = true;
    let error = Archive::open(&pack).unwrap().extract(&root, &forced).unwrap_err();
    assert!(error.to_string().contains("it is the input") && Archive::open(pack).is_ok());
}

#[test]
fn no_name_leaves_the_folder() {
    let root = folder(&[]);
    let absolute = root.path().join("absolute").to_str().unwrap().to_owned();
    let unsafe_names = ["../up", "a/../../up", "..\\up", &absolute, "C:\\drive", ".", "ok/beneath"];
    let files: Vec<_> =
        ["ok", "./ok", "x\\y"].iter().chain(&unsafe_names).map(|name| (name, name)).collect();
    let extraction =
        archive(&files).extract(root.path().join("deep/out"), &Default::default()).unwrap();

    assert!(
        extraction.failures.iter().map(|failure| &failure.path).eq(unsafe_names),
        "{extraction:?}"
    );
    assert_eq!(lines(&extraction.warnings), ["./ok: duplicate entry; only one ok is written"]);
    assert_eq!(Vfs::mount([&root]).unwrap().files(""), ["deep/out/ok", "deep/out/x/y"]);
}

#[cfg(unix)]
#[test]
fn links_in_the_folder_are_not_written_through() {
    let root = folder(&[("out/kept", ""), ("elsewhere/file", "untouched")]);
    for (link, target) in
        [("dir", "../elsewhere"), ("file", "../elsewhere/file"), ("new", "../new")]
    {
        std::os::unix::fs::symlink(target, root.path().join("out").join(link)).unwrap();
    }
    let files = ["dir/file", "dir/sub/new", "file", "new"].map(|name| (name, "overwritten"));
    let extraction = archive(&files).extract(root.path().join("out"), &Default::default()).unwrap();
    assert_eq!((extraction.files, extraction.failures.len()), (0, 4));
    assert_eq!(fs::read(root.path().join("elsewhere/file")).unwrap(), b"untouched");
    assert!(!root.path().join("new").exists() && !root.path().join("elsewhere/sub").exists());
}

#[test]
fn a_damaged_entry_is_named_and_not_written() {
    let mut bytes = to_vec(&[("good", "data"), ("bad", "data")], Layout::Checked).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    let root = folder(&[("bad", "previous")]);
    let extraction =
        Archive::from_bytes("p", bytes).unwrap().extract(&root, &Default::default()).unwrap();
    assert!(lines(&extraction.failures)[0].starts_with("bad: its data is damaged"));
    assert_eq!(
        ["good", "bad"].map(|name| fs::read_to_string(root.path().join(name)).unwrap()),
        ["data", "previous"]
    );
}

#[test]
fn the_total_is_capped_before_anything_is_written() {
    let root = folder(&[]);
    let mut options = ExtractOptions::default();
    options.max_len = Some(7);
    let error = archive(&[("a", "1234"), ("b", "5678")])
        .extract(root.path().join("out"), &options)
        .unwrap_err();
    assert!(error.to_string().contains("unpacks to 8 B, over the limit of 7 B"), "{error}");
    assert!(!root.path().join("out").exists());
}

#[test]
fn a_name_that_the_disk_takes_for_another_replaces_nothing() {
    let archive = archive(&[("Map.txt", "upper"), ("map.txt", "lower")]);
    for force in [false, true] {
        let root = folder(&[("probe", "")]);
        let mut options = ExtractOptions::default();
        options.force = force;
        if force {
            fs::write(root.path().join("map.txt"), "edited").unwrap();
        }
        let extraction = archive.extract(&root, &options).unwrap();
        let read = |name| fs::read_to_string(root.path().join(name)).unwrap();
        assert_eq!(read("Map.txt"), "upper");
        if root.path().join("PROBE").exists() {
            let failure = "map.txt: on this disk it is the same file as Map.txt, which is kept";
            assert_eq!(lines(&extraction.failures), [failure]);
        } else {
            assert_eq!((extraction.failures, read("map.txt")), (vec![], "lower".into()));
        }
    }
}

#[test]
fn names_that_windows_refuses_are_reported_there_and_written_elsewhere() {
    let odd = ["CON", "sfx/nul.wav", "com1/a", "note.", "note ", "note:stream", "what?", "a\tb"];
    let files: Vec<_> = ["note"].iter().chain(&odd).map(|name| (name, name)).collect();
    let root = folder(&[("note", "note")]);
    let extraction = archive(&files).extract(&root, &Default::default()).unwrap();

    let refused: &[&str] = if cfg!(windows) { &odd } else { &[] };
    assert!(extraction.failures.iter().map(|failure| &failure.path).eq(refused), "{extraction:?}");
    assert!(extraction.failures.iter().all(|failure| failure.message.starts_with("Windows")));
    let written = Vfs::mount([&root]).unwrap();
    assert_eq!(written.files("").len(), files.len() - refused.len());
    assert_eq!(written.read("note").unwrap(), "note");
}
