use std::io::{self, Read};

use lysa_vfs::{
    AssetPath, DirSource, ErrorKind, Kind, MemorySource, NotLoaded, Source, Stat, Stream, Vfs,
};

use crate::{assert_says, folder, memory};

fn stack<const N: usize>(layers: [&[(&'static str, &'static str)]; N]) -> Vfs {
    let named = layers.into_iter().zip(["top", "middle", "bottom"]);
    named.fold(Vfs::builder(), |builder, (files, name)| builder.layer(name, memory(files))).build()
}

#[test]
fn the_earlier_layer_wins_and_says_so() {
    let vfs = stack([&[("a", "1")], &[("b", "2")], &[("a", "3"), ("b", "3")]]);
    assert_eq!((vfs.read("a").unwrap(), vfs.read("app://b").unwrap()), ("1".into(), "2".into()));
    let origin = vfs.origin("a").unwrap();
    assert_eq!((origin.layer.as_str(), origin.shadowed), ("top", vec!["bottom".into()]));
    assert!(vfs.exists("b").unwrap() && !vfs.exists("c").unwrap());
}

#[test]
fn directories_merge_sorted_and_without_duplicates() {
    let vfs = stack([
        &[("d/z", ""), ("d/s/y", "")],
        &[("d/a", ""), ("d/z", ""), ("d.txt", ""), ("dd/x", "")],
    ]);
    let children: Vec<_> =
        vfs.list("app://d/").unwrap().into_iter().map(|e| (e.path.to_string(), e.kind)).collect();
    assert_eq!(
        children,
        [("d/a".into(), Kind::File), ("d/s".into(), Kind::Directory), ("d/z".into(), Kind::File)]
    );
    assert_eq!(vfs.walk("d").unwrap(), ["d/a", "d/s/y", "d/z"]);
    assert_eq!(vfs.files(".\\d\\s"), ["d/s/y"]);
    assert_eq!(vfs.files(""), ["d.txt", "d/a", "d/s/y", "d/z", "dd/x"]);
    assert_eq!(vfs.list("d.txt").unwrap_err().kind(), ErrorKind::NotADirectory);
    assert!(vfs.walk("nothing").unwrap_err().is_not_found() && vfs.files("nothing").is_empty());
}

#[test]
fn a_file_hides_what_lower_layers_hold_beneath_its_name() {
    let vfs = stack([&[("x/above", "")], &[("x", "file")], &[("x/below", ""), ("x/d/below", "")]]);
    assert_eq!(vfs.walk("").unwrap(), ["x/above"]);
    assert!(!vfs.exists("x/below").unwrap() && !vfs.exists("x/d").unwrap());
    assert!(vfs.files("x/d").is_empty());
    assert_says(vfs.read("x/d/below").unwrap_err(), &["the file x hides it", "middle"]);
    assert_eq!(vfs.read("x").unwrap_err().kind(), ErrorKind::IsADirectory);
}

#[test]
fn a_directory_is_not_a_file_and_a_miss_is_the_standard_error() {
    let vfs = stack([&[("d/empty", "")]]);
    for name in ["d", ""] {
        assert_eq!(vfs.read(name).unwrap_err().kind(), ErrorKind::IsADirectory);
        assert_eq!(vfs.stat(name).unwrap(), Stat::directory());
    }
    assert_eq!(io::Error::from(vfs.open("d/missing").unwrap_err()).kind(), io::ErrorKind::NotFound);
    assert_eq!(vfs.read_if_exists("d/missing").unwrap(), None);
    assert_eq!(vfs.read_or_empty("d/missing").unwrap(), vfs.read("d/empty").unwrap());
}

#[test]
fn a_miss_suggests_the_near_match_from_any_layer() {
    let vfs = stack([&[("Sprites/tree.png", "")], &[("Sprites/h\u{e9}ro.png", "")]]);
    for wanted in ["sprites/H\u{c9}RO.png", "Sprites/he\u{301}ro.png", "Sprite/hero.png"] {
        assert_eq!(vfs.read(wanted).unwrap_err().suggestion(), Some("Sprites/h\u{e9}ro.png"));
    }
    assert_says(
        vfs.read("sprites/tree.png").unwrap_err(),
        &["did you mean Sprites/tree.png?", "case"],
    );
    assert_eq!(
        vfs.read("Sprites/villain.png").unwrap_err().to_string(),
        "Sprites/villain.png: not found"
    );
}

/// Fails for everything under `late`.
#[derive(Debug)]
struct Failing(fn() -> io::Error);

impl Source for Failing {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        match path.as_str() {
            "" | "late" => Ok(Some(Stat::directory())),
            _ => self.open(path).map(|_| None),
        }
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        if path.as_str().starts_with("late") { Err(self.0()) } else { Ok(None) }
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.open(dir).map(|_| visit("late", Kind::Directory))
    }
}

#[test]
fn only_a_miss_falls_through() {
    let vfs = Vfs::builder()
        .layer("disc", Failing(|| io::Error::other("scratched")))
        .layer("base", memory(&[("late/a", ""), ("early", "")]))
        .build();
    assert_eq!(vfs.read("early").unwrap(), "");
    assert_eq!(vfs.read("late/a").unwrap_err().to_string(), "late/a: scratched (in disc)");
    assert!(vfs.exists("late/a").is_err() && vfs.read_or_empty("late/a").is_err());
    assert_says(vfs.walk("").unwrap_err(), &["late: scratched"]);
    assert_eq!(vfs.files(""), ["early", "late/a"]);
}

#[test]
fn a_pack_that_is_not_loaded_is_named_even_through_nesting() {
    let vfs = Vfs::new(Vfs::new(Failing(|| NotLoaded::new("audio").into())));
    let error = vfs.read("late/theme.ogg").unwrap_err();
    assert_eq!((error.kind(), error.pending_pack()), (ErrorKind::NotLoaded, Some("audio")));
    assert!(
        error.to_string().starts_with("late/theme.ogg: it is in the pack \"audio\""),
        "{error}"
    );
}

#[test]
fn bytes_and_streams_outlive_the_file_system() {
    let vfs = stack([&[("a", "\u{feff}text")]]);
    let (bytes, mut stream) = (vfs.read("a").unwrap(), vfs.open("a").unwrap());
    let mut buffer = b"old content".to_vec();
    vfs.read_into("a", &mut buffer).unwrap();
    assert_eq!(vfs.read_to_string("a").unwrap(), "text");
    drop(vfs);
    let mut streamed = Vec::new();
    stream.read_to_end(&mut streamed).unwrap();
    assert!(bytes == streamed && bytes == buffer);
}

#[test]
fn disk_paths_go_down_to_the_layer_that_serves() {
    let [mods, base] = [folder(&[("modded", "")]), folder(&[("loose", ""), ("packed", "")])];
    let flat = Vfs::builder()
        .layer("mods", DirSource::new(&mods).unwrap())
        .layer("pack", memory(&[("packed", "")]))
        .layer("base", DirSource::new(&base).unwrap())
        .build();
    let (in_mods, in_base) = (|name| mods.path().join(name), |name| base.path().join(name));
    for vfs in [Vfs::new(flat.clone()), flat] {
        assert_eq!(vfs.disk_path("loose"), Some(in_base("loose")));
        assert_eq!((vfs.disk_path("packed"), vfs.disk_path("missing")), (None, None));
        assert_eq!(vfs.watch_paths("modded").unwrap(), [in_mods("modded")]);
        assert_eq!(vfs.watch_paths("packed").unwrap(), [in_mods("packed")]);
        assert_eq!(vfs.watch_paths("missing").unwrap(), [in_mods("missing"), in_base("missing")]);
    }
}

#[test]
fn a_memory_source_keeps_files_and_directories_apart() {
    let mut source = MemorySource::from_files([("d/f", "")]).unwrap();
    assert_eq!(source.insert("d", "").unwrap_err().kind(), ErrorKind::IsADirectory);
    assert_eq!(source.insert("d/f/g", "").unwrap_err().kind(), ErrorKind::NotADirectory);
}
