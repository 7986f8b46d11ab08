use std::fs;
use std::sync::Arc;

use lysa_vfs::{ActiveSource, AppConfig, DirSource, Vfs};

use crate::{assert_says, deflated, folder, memory, rpack, zipped};

#[test]
fn folders_packs_and_zips_mount_by_content_in_order() {
    let root = folder(&[
        ("loose/a", b"loose".to_vec()),
        ("patch.pak", zipped(&[("a", "zip"), ("b", "zip")], deflated())),
        ("base.zip", rpack(&[("b", "pack"), ("c", "pack")])),
    ]);
    let vfs =
        Vfs::mount(["loose", "patch.pak", "base.zip"].map(|name| root.path().join(name))).unwrap();
    assert_eq!(["a", "b", "c"].map(|name| vfs.read(name).unwrap()), ["loose", "zip", "pack"]);
    assert!(vfs.origin("b").unwrap().layer.ends_with("patch.pak"));
}

#[test]
fn what_cannot_be_mounted_is_named_with_the_cause() {
    let lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    let root = folder(&[("empty", ""), ("pointer", lfs), ("text", "hello")]);
    for (name, cause) in
        [("empty", "is empty"), ("pointer", "git lfs pull"), ("text", "not an .rpack")]
    {
        assert_says(Vfs::mount([root.path().join(name)]).unwrap_err(), &[name, cause]);
    }
    assert!(Vfs::mount([root.path().join("missing")]).unwrap_err().is_not_found());
    assert!(DirSource::new(root.path().join("missing")).unwrap_err().is_not_found());
    assert!(DirSource::new(root.path().join("text")).is_err());
}

#[test]
fn a_configured_pack_replaces_the_directory() {
    let root = folder(&[
        ("a", b"loose".to_vec()),
        ("only-loose", vec![]),
        ("p", rpack(&[("a", "packed")])),
    ]);
    let mut config = AppConfig::default();
    assert!(Vfs::from_config(&config).unwrap().exists("app://Cargo.toml").unwrap());
    config.directory = root.path().into();
    assert_eq!(Vfs::from_config(&config).unwrap().read("app://a").unwrap(), "loose");
    config.pack_file = root.path().join("p");
    let packed = Vfs::from_config(&config).unwrap();
    assert_eq!(packed.read("app://a").unwrap(), "packed");
    assert!(!packed.exists("app://only-loose").unwrap());
}

#[test]
fn an_installed_source_reaches_every_holder_until_it_is_removed() {
    let active = ActiveSource::default();
    assert_eq!(active.root(), std::path::absolute("assets").unwrap());
    let (textures, audio) = (Vfs::new(active.clone()), Vfs::new(active.clone()));
    active.install(Some(Arc::new(memory(&[("a", "installed")]))));
    let root = folder(&[("a", "on disk")]);
    active.set_root(&root);
    for vfs in [&textures, &audio, &Vfs::new(active.current())] {
        assert_eq!(vfs.read("a").unwrap(), "installed");
    }
    active.install(None);
    assert_eq!(audio.read("a").unwrap(), "on disk");
}

#[test]
fn embedded_files_lie_under_an_optional_folder() {
    let root = folder(&[("unrelated", "")]);
    let assets = root.path().join("assets");
    let vfs = Vfs::builder()
        .layer("assets", DirSource::optional(&assets))
        .layer(
            "embedded",
            memory(&[("text/intro.txt", "Once upon a time"), ("text/end.txt", "The end")]),
        )
        .build();
    assert_eq!(vfs.read("text/end.txt").unwrap(), "The end");
    assert_eq!(vfs.files("text"), ["text/end.txt", "text/intro.txt"]);
    assert_eq!(vfs.disk_path("text/end.txt"), None);

    fs::create_dir_all(assets.join("text")).unwrap();
    fs::write(assets.join("text/end.txt"), "Edited").unwrap();
    assert_eq!(vfs.read("text/end.txt").unwrap(), "Edited");
}

#[cfg(target_os = "linux")]
#[test]
fn dropping_the_file_system_closes_its_packs() {
    let root = folder(&[("p", rpack(&[("a", "kept")]))]);
    let pack = root.path().join("p").canonicalize().unwrap();
    let handles = || {
        let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
        descriptors.filter(|fd| fs::read_link(fd.path()).is_ok_and(|file| file == pack)).count()
    };
    let vfs = Vfs::mount([&pack]).unwrap();
    let (bytes, stream) = (vfs.read("a").unwrap(), vfs.open("a").unwrap());
    assert_eq!(handles(), 1);
    drop((vfs, stream));
    assert_eq!((handles(), bytes), (0, "kept".into()));
}
