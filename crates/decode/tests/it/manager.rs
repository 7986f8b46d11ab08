use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use lysa_decode::atlas::Atlas;
use lysa_decode::manager::{AssetManager, Location};
use lysa_decode::texture::TextureOptions;
use lysa_decode::tiled::Map;
use lysa_decode::{Bytes, ErrorKind, Vfs};
use lysa_loader::{Cache, Loader, Reloader};
use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

fn atlas(sprites: &[(&str, u32)]) -> Bytes {
    let frame = |&(name, x): &(&str, u32)| json!({"filename": name, "frame": {"x": x, "y": 0, "w": 1, "h": 1}});
    json(
        json!({"frames": sprites.iter().map(frame).collect::<Vec<_>>(), "meta": {"image": "../page.png"}}),
    )
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("ui")).unwrap();
    for (name, file) in [
        ("page.png", crate::atlas::page()),
        ("logo.png", png(1, 2, |_, y| [[200, 200, 200, 51], [9, 9, 9, 255]][y as usize])),
        ("ui/a.json", atlas(&[("ok", 1), ("back", 2)])),
        ("ui/b.json", atlas(&[("ok", 3), ("logo.png", 4)])),
        ("notes.txt", "\u{FEFF}one\r\ntwo".into()),
    ] {
        std::fs::write(folder.path().join(name), file).unwrap();
    }
    folder
}

#[test]
fn textures_are_flipped_premultiplied_and_cached_by_options() {
    let folder = folder();
    let assets = AssetManager::new(&folder);
    let logo = assets.texture("logo.png").unwrap();
    assert_eq!(
        (&logo.levels()[0].data[..], logo.is_srgb()),
        (&[9, 9, 9, 255, 40, 40, 40, 51][..], false)
    );
    assert!(Arc::ptr_eq(&logo, &assets.texture("app://logo.png").unwrap()));
    let untouched = assets.texture_with("logo.png", TextureOptions::default()).unwrap();
    assert_eq!(untouched.pixel(0, 0), Some([200, 200, 200, 51]));

    assets.clear();
    let again = assets.texture("logo.png").unwrap();
    assert!(!Arc::ptr_eq(&logo, &again) && logo == again);
}

#[test]
fn sprites_come_from_loaded_atlases_before_files() {
    let folder = folder();
    let assets = AssetManager::new(&folder);
    assert_eq!(assets.sprite("logo.png").unwrap().size(), [1, 2]);
    assert_fails(assets.sprite("ok"), ErrorKind::NotFound, "no loaded atlas has such a sprite");

    assets.atlas("ui/a.json").unwrap();
    assert_eq!(assets.sprite_in("ui/b.json", "ok").unwrap().frame().rect.x, 3);
    assert_eq!(["ok", "logo.png"].map(|name| assets.sprite(name).unwrap().frame().rect.x), [1, 4]);
    assert_eq!(assets.sprite_names(), ["back", "logo.png", "ok"]);
    assert_fails(
        assets.sprite_in("ui/b.json", "back"),
        ErrorKind::NotFound,
        "ui/b.json: there is no sprite",
    );

    assets.clear();
    assert!(assets.sprite_names().is_empty());
}

#[test]
fn a_font_image_is_left_as_data() {
    let assets = AssetManager::default();
    assets.set_source(Some(Arc::new(crate::font::fonts())));
    assert_eq!(assets.font("f/ui.v2.json").unwrap().pages[0].pixel(0, 0), Some([200, 0, 0, 10]));
    assert!(assets.json_text("f/ui.v2.json").unwrap().contains("\"mtsdf\""));
}

#[test]
fn reads_text_bytes_and_streams() {
    let folder = folder();
    let assets = AssetManager::new(&folder);
    assert_eq!(*assets.text("notes.txt").unwrap(), "one\ntwo");
    assert_eq!(assets.bytes("notes.txt").unwrap().len(), 11);
    let (mut stream, mut end) = (assets.open("notes.txt").unwrap(), String::new());
    stream.seek(SeekFrom::End(-3)).unwrap();
    stream.read_to_string(&mut end).unwrap();
    assert_eq!(end, "two");

    assert_fails(assets.text("gone.txt"), ErrorKind::NotFound, "gone.txt");
    assert!(
        assets.text_or_empty("gone.txt").unwrap().is_empty()
            && assets.bytes_or_empty("gone").unwrap().is_empty()
    );
    assert_fails(assets.bytes_or_empty("../notes.txt"), ErrorKind::Read, "not a valid asset path");
}

#[test]
fn the_root_and_the_source_can_change() {
    let folder = folder();
    let assets = AssetManager::default();
    assert!(assets.root().ends_with("assets"));
    let shared = assets.vfs().clone();
    assets.set_root(&folder);
    assert_eq!(*assets.text("notes.txt").unwrap(), "one\ntwo");

    assets.set_source(Some(Arc::new(files([("notes.txt", "packed".into())]))));
    assert_eq!(*assets.text("notes.txt").unwrap(), "packed");
    assert_eq!(shared.read("notes.txt").unwrap(), "packed");
    assets.set_source(None);
    assert_eq!(*assets.text("notes.txt").unwrap(), "one\ntwo");
}

#[test]
fn rooted_loads_use_the_disk_whatever_the_source() {
    let folder = folder();
    let assets = AssetManager::default();
    assets.set_source(Some(Arc::new(files([("only-packed.txt", "a".into())]))));
    let path = folder.path().join("ui/../ui/a.json");
    let atlas = assets.atlas(Location::Rooted(&path)).unwrap();
    assert_eq!(assets.sprite("back").unwrap().pixel(0, 0), Some([2, 0, 0, 255]));
    assert!(Arc::ptr_eq(
        &atlas,
        &assets.atlas(Location::Rooted(&folder.path().join("ui/a.json"))).unwrap()
    ));

    let error = assets.text(Location::Rooted("only-packed.txt".as_ref())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(std::path::Path::new(error.asset().unwrap()).is_absolute(), "{error}");
}

#[test]
fn loaders_run_on_workers_and_in_a_cache() {
    let loader = Loader::new(crate::tiled::game(), 2);
    let (town, gone) =
        (loader.load_with("maps/town.tmj", Map::load), loader.load_with("gone.tmj", Map::load));
    let cached = Cache::new(crate::tiled::game()).load("maps/town.tmj", (), Map::load).unwrap();
    assert_eq!(town.wait().unwrap(), *cached);
    assert_eq!(
        gone.wait().unwrap_err().downcast_ref::<lysa_decode::Error>().unwrap().kind(),
        ErrorKind::NotFound
    );
}

#[test]
fn saving_a_side_file_reloads_its_owner_and_a_bad_save_keeps_it() {
    let folder = folder();
    let mut reloader = Reloader::manual(Vfs::mount([&folder]).unwrap());
    let live = reloader
        .load("ui/a.json", |vfs, name| Atlas::load(vfs, name, &Default::default()))
        .unwrap();
    let mut save = |file: Bytes| {
        std::fs::write(folder.path().join("page.png"), file).unwrap();
        reloader.scan();
        let _ = reloader.reload(&mut ());
        (live.generation(), live.get().sprite("ok").unwrap().pixel(0, 0))
    };
    let repainted = save(png(9, 9, |_, _| [7; 4]));
    assert_eq!(repainted.1, Some([7; 4]));
    assert_eq!(save("half a file".into()), repainted);
}
