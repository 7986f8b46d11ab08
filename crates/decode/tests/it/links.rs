use lysa_decode::links::{self, FileKind, LinkFault};
use lysa_decode::{Bytes, ErrorKind, Vfs};
use lysa_vfs::PathFault;
use serde_json::json;

use crate::support::*;

/// The kind, and each link as `field -> target`.
fn scan(name: &str, file: impl Into<Bytes>) -> (FileKind, Vec<String>) {
    let scan = links::scan(name, &file.into()).unwrap().unwrap();
    let describe = |link: &links::Link| match (&link.target, link.is_followed()) {
        (Ok(target), true) => format!("{} -> {target}", link.field),
        (Ok(target), false) => format!("{} -> ({target})", link.field),
        (Err(fault), _) => format!("{} -> {fault:?}", link.field),
    };
    (scan.kind, scan.links.iter().map(describe).collect())
}

fn scan_in(vfs: &Vfs, name: &str) -> Vec<String> {
    scan(name, vfs.read(name).unwrap()).1
}

#[test]
fn lists_the_tiled_graph_in_json_and_xml() {
    let game = crate::tiled::game();
    let expected = [
        "tilesets[0].source -> sets/ground.tsx",
        "layers[1].layers[0].image -> maps/ciel étoilé.png",
        "layers[1].layers[1].objects[0].template -> maps/parts/key.tj",
        "properties[3].value -> (theme.ogg)",
    ];
    assert_eq!([scan_in(&game, "maps/town.tmj"), scan_in(&game, "maps/town.tmx")], [expected; 2]);
    assert_eq!(
        scan("maps/town.JSON", fixture("tiled/town.tmj")),
        (FileKind::TiledMap, expected.map(String::from).into())
    );
    assert_eq!(scan_in(&game, "maps/parts/key.tj")[0], "tileset.source -> sets/items.tsj");
    assert_eq!(scan_in(&game, "sets/items.tsj"), ["tiles[0].image -> sets/key.png"]);
    assert_eq!(scan_in(&game, "sets/ground.tsx"), ["image -> art/ground 50%.png"]);
}

#[test]
fn reports_every_unportable_tiled_path_at_once() {
    use PathFault::{Absolute, Backslash, Drive, LeavesRoot, Uri};
    let paths = [
        "/a.png",
        "F:/a.png",
        "b\\a.png",
        "https://x/a.png",
        "qrc:/a.png",
        ":/a.png",
        "ext:a.png",
        "../../a.png",
        "",
    ];
    let layers = paths.map(|image| json!({"type": "imagelayer", "image": image}));
    let found =
        links::list(FileKind::TiledMap, "m/a.tmj", &json(json!({"type": "map", "layers": layers})))
            .unwrap();
    let faults: Vec<_> = found.into_iter().map(|link| link.target.unwrap_err()).collect();
    assert_eq!(
        faults,
        [Absolute, Drive, Backslash, Uri, Uri, Uri, Uri, LeavesRoot].map(LinkFault::Path)
    );
}

#[test]
fn tells_json_files_apart_by_content() {
    for (content, kind, expected) in [
        (
            json!({"frames": [], "meta": {"image": "a.png", "related_multi_packs": ["b.json"]}}),
            FileKind::Atlas,
            &["meta.image -> d/a.png", "meta.related_multi_packs[0] -> d/b.json"][..],
        ),
        (
            json!({"textures": [{"image": "a.png", "frames": {}}]}),
            FileKind::Atlas,
            &["textures[0].image -> d/a.png"],
        ),
        (
            json!({
                "atlas": {"type": "msdf", "size": 1, "width": 1, "height": 1}, "glyphs": [],
                "metrics": {"lineHeight": 1, "ascender": 1, "descender": 0}
            }),
            FileKind::MsdfFont,
            &["the font's own name -> d/x.v2.png"],
        ),
        (
            json!({"texture": "a.png", "rate": 1, "lifetime": 1}),
            FileKind::Emitter,
            &["texture -> d/a.png"],
        ),
        (json!({"tilewidth": 8, "image": "a.png"}), FileKind::TiledTileset, &["image -> d/a.png"]),
    ] {
        let (found_kind, found) = scan("d/x.v2.json", json(content));
        assert_eq!((found_kind, found), (kind, expected.iter().map(|&link| link.into()).collect()));
    }
}

#[test]
fn passes_over_look_alikes() {
    for (name, content) in [
        ("settings.json", r#"{"image": "a.png", "source": "b", "frames": 60, "texture": "c.png"}"#),
        ("world.json", r#"{"type": "map", "name": "Earth"}"#),
        ("list.json", r#"["map", 1, 2, 3, 4, 5, 6]"#),
        ("button.tsx", "export const Button = () => <b/>;"),
        ("kivy.atlas", r#"{"a.png": {}}"#),
        ("unity.asset", "%YAML 1.1"),
    ] {
        assert_eq!(links::scan(name, &content.into()).unwrap(), None, "{name}");
    }
    assert!(!links::may_have_links("a.png") && links::may_have_links("a/b.GLB"));
    assert_fails(
        links::kind_of("a.json", &"{\n\"a\": ".into()),
        ErrorKind::Invalid,
        "a.json, line 2",
    );
}

#[test]
fn finds_spine_pages_in_both_layouts() {
    let newer =
        "hero.png\n\tsize: 8, 8\nshield.png\n\tbounds: 0, 0, 1, 1\n\nmore/two\n\tsize: 8, 8\n";
    assert_eq!(scan("c/h.atlas", newer).1, ["line 1 -> c/hero.png", "line 6 -> c/more/two"]);
    let older = "\u{FEFF}\r\nbat.png\r\nsize: 8,8\r\nwing\r\n  size: 1, 1\r\n \r\nC:\\b.png\r\nsize: 8,8\r\n";
    assert_eq!(scan("c/b.atlas.txt", older).1, ["line 2 -> c/bat.png", "line 7 -> Path(Drive)"]);
}

#[test]
fn lists_models_and_bundles() {
    let expected = ["buffers[0].uri -> ship/the sail.bin", "images[0].uri -> ship/cloth #1.png"];
    assert_eq!(scan_in(&files(crate::model::triangle()), "ship/sail.gltf"), expected);

    let game = crate::bundle::game();
    assert_eq!(scan_in(&game, "rock.asset/object.asset"), ["mesh_name -> rock.asset/rock.usdc"]);
    let archive = zip([
        ("material.asset", game.read("rust.asset/material.asset").unwrap()),
        ("colour.png", Bytes::new()),
    ]);
    assert_eq!(scan("a.zip", archive).1, ["material.asset: texture[1].file -> NotInArchive"]);
    assert_fails(
        links::scan("c.zip", &zip([("a.txt", Bytes::new())]).slice(..40)),
        ErrorKind::Invalid,
        "c.zip",
    );
    assert_eq!(links::scan("b.zip", &zip([("a.txt", Bytes::new())])).unwrap(), None);
}

#[test]
fn lists_an_ldtk_projects_images_levels_and_enums() {
    let project = json(json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "tilesets": [
                {"relPath": "../art/gone.png", "embedAtlas": null},
                {"relPath": "embed/icons.png", "embedAtlas": "LdtkIcons"},
                {"relPath": null}
            ],
            "externalEnums": [{"externalRelPath": "items.cdb"}]
        },
        "levels": [{"externalRelPath": "world/Cave.ldtkl", "layerInstances": null}],
        "worlds": [{"levels": [{"bgRelPath": "sky.png", "externalRelPath": null}]}]
    }));
    let expected = [
        "defs.tilesets[0].relPath -> art/gone.png",
        "defs.externalEnums[0].externalRelPath -> (maps/items.cdb)",
        "levels[0].externalRelPath -> maps/world/Cave.ldtkl",
        "worlds[0].levels[0].bgRelPath -> maps/sky.png",
    ];
    for name in ["maps/world.ldtk", "maps/world.json"] {
        let (kind, found) = scan(name, project.clone());
        assert_eq!((kind, found), (FileKind::LdtkProject, expected.map(String::from).into()));
    }
}

#[test]
fn an_ldtk_levels_paths_start_at_its_project() {
    let fields = json!([
        {"__type": "String", "__value": "not.png"},
        {"__type": "Array<FilePath>", "__value": ["drip.ogg", null]}
    ]);
    let level = json!({
        "bgRelPath": "rock.png",
        "layerInstances": [{"entityInstances": [{"fieldInstances": fields}]}]
    });
    let expected = [
        "bgRelPath -> maps/rock.png",
        "layerInstances[0].entityInstances[0].fieldInstances[1].__value -> (maps/drip.ogg)",
    ];
    assert_eq!(scan("maps/world/Cave.ldtkl", json(level)).1, expected);
}
