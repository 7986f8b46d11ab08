use std::io::Write;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lysa_decode::tiled::{
    BlendMode, Color, Gid, LayerContent, Map, Orientation, Property, Shape, TileLayer,
};
use lysa_decode::{AssetPathBuf, ErrorKind, Rect, Result, Vfs};
use serde_json::{Value, json};

use crate::support::*;

const TOWN: &str = "maps/town.tmj";

/// One map in JSON and in XML. Its template uses a tileset that it does not list.
pub fn game() -> Vfs {
    files([
        (TOWN, fixture("tiled/town.tmj")),
        ("maps/town.tmx", fixture("tiled/town.tmx")),
        ("sets/ground.tsx", fixture("tiled/ground.tsx")),
        (
            "sets/items.tsj",
            json(
                json!({"type": "tileset", "tilewidth": 8, "tileheight": 8, "tilecount": 1, "tiles": [
                    {"id": 5, "image": "key.png", "imagewidth": 8, "imageheight": 6}
                ]}),
            ),
        ),
        (
            "maps/parts/key.tj",
            json(json!({
                "type": "template",
                "tileset": {"firstgid": 1, "source": "../../sets/items.tsj"},
                "object": {"gid": 6 | 1u32 << 31, "name": "key", "type": "pickup", "width": 8, "height": 6, "properties": [
                    {"name": "worth", "type": "int", "value": 1},
                    {"name": "sound", "type": "file", "value": "clink.wav"}
                ]}
            })),
        ),
    ])
}

fn tiles<'a>(map: &'a Map, name: &str) -> &'a TileLayer {
    match &map.layer(name).unwrap().content {
        LayerContent::Tiles(tiles) => tiles,
        other => panic!("{other:?}"),
    }
}

#[test]
fn cells_lead_to_pixels() {
    let map = Map::load(&game(), TOWN).unwrap();
    assert_eq!((map.size, map.tile_size), ([3, 2], [16, 16]));
    assert_eq!(map.background_color, Some(Color([0x10, 0x20, 0x30, 0x80])));
    let floor = tiles(&map, "floor");
    assert_eq!(
        [floor.gid(0, 0), floor.gid(1, 0), floor.gid(3, 0), floor.gid(0, -1)],
        [1, 0, 0, 0].map(Gid)
    );

    let gid = floor.gid(2, 1);
    assert_eq!((gid.id(), gid.flipped_horizontally(), gid.flipped_vertically()), (4, true, false));
    let (tileset, id) = map.tile(gid).unwrap();
    let (image, rect) = tileset.region(id).unwrap();
    assert_eq!((image.path.as_str(), rect), ("art/ground 50%.png", Rect::new(19, 19, 16, 16)));
    let tile = &tileset.tiles[&id];
    assert_eq!(
        (tile.animation[1].tile, tile.animation[1].duration),
        (0, Duration::from_millis(250))
    );
    assert_eq!(tile.objects[0].shape, Shape::Ellipse);

    let images: Vec<_> = map.images().into_iter().map(|path| path.as_str()).collect();
    assert_eq!(images, ["art/ground 50%.png", "maps/ciel étoilé.png", "sets/key.png"]);
}

#[test]
fn an_instance_overrides_its_template_and_gains_its_tileset() {
    let map = Map::load(&game(), TOWN).unwrap();
    let key = map.objects().next().unwrap();
    assert_eq!(
        (&*key.name, &*key.class, key.position, key.size),
        ("gold key", "pickup", [4.5, 9.0], [8.0, 6.0])
    );
    assert_eq!(key.properties["worth"], Property::Int(50));
    let path = AssetPathBuf::new("maps/parts/clink.wav").ok();
    assert_eq!(key.properties["sound"], Property::File { written: "clink.wav".into(), path });

    let Shape::Tile(gid) = key.shape else { panic!("{key:?}") };
    let (tileset, id) = map.tile(gid).unwrap();
    assert_eq!((tileset.first_gid, id, gid.flipped_horizontally()), (5, 5, true));
    assert_eq!(tileset.region(id).unwrap().1, Rect::new(0, 0, 8, 6));
}

#[test]
fn keeps_shapes_groups_and_properties() {
    let map = Map::load(&game(), TOWN).unwrap();
    let layers: Vec<_> = map.all_layers().map(|layer| (&*layer.name, layer.visible)).collect();
    assert_eq!(layers, [("floor", true), ("12", false), ("sky", true), ("things", true)]);
    assert_eq!(map.layer("sky").map(|sky| (sky.opacity, sky.parallax)), Some((0.5, [0.25, 1.0])));
    let shapes: Vec<_> = map.objects().map(|object| &object.shape).collect();
    assert_eq!(
        shapes[1..3],
        [&Shape::Polygon(vec![[0.0, 0.0], [8.0, -2.5], [0.0, 4.0]]), &Shape::Point]
    );
    assert!(
        matches!(shapes[3], Shape::Text(text) if text.text == "Hi & bye" && text.style["wrap"] == true)
    );
    assert_eq!(map.properties["dark"], Property::Bool(true));
    assert_eq!(map.properties["gravity"], Property::Float(9.5));
    assert_eq!(map.properties["code"], Property::String("007".into()));
}

#[test]
fn xml_gives_the_same_map() {
    assert_eq!(Map::load(&game(), "maps/town.tmx").unwrap(), Map::load(&game(), TOWN).unwrap());
}

fn with_layer(mut layer: Value) -> Result<Map> {
    (layer["type"], layer["name"]) = ("tilelayer".into(), "cells".into());
    let tileset = json!({"firstgid": 1, "tilewidth": 1, "tileheight": 1, "tilecount": 0x0400_0000, "image": "a.png"});
    let map = json!({"type": "map", "tilewidth": 1, "tileheight": 1, "tilesets": [tileset], "layers": [layer]});
    Map::load(&files([("m.tmj", json(map))]), "m.tmj")
}

#[test]
fn reads_every_encoding_and_infinite_maps() {
    let cells = words(&[1, 2, 3, 4]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&cells).unwrap();
    for (compression, data) in
        [("", cells.clone()), ("zlib", zlib(&cells)), ("gzip", gzip.finish().unwrap())]
    {
        let chunk =
            json!({"x": -2, "y": 16, "width": 2, "height": 2, "data": STANDARD.encode(data)});
        let map = with_layer(json!({"compression": compression, "chunks": [chunk]})).unwrap();
        assert_eq!(
            [(-2, 16), (-1, 17), (0, 16)].map(|(x, y)| tiles(&map, "cells").gid(x, y).0),
            [1, 4, 0]
        );
    }
    // The ramp's gids are past the tileset, which shows that they were inflated.
    let data = STANDARD.encode(fixture("ramp.zst"));
    let ramp = with_layer(json!({"compression": "zstd", "width": 8, "height": 8, "data": data}));
    assert_fails(ramp, ErrorKind::Invalid, &format!("tile {} is in none", 0x0706_0504));
}

#[test]
fn reads_exports_from_before_tiled_1() {
    let map = json!({"version": 1, "tilewidth": 8, "tileheight": 8, "layers": [], "properties": {"lives": 3}, "tilesets": [{
        "firstgid": 1, "image": "a.png", "imagewidth": 24, "imageheight": 16, "tilewidth": 8, "tileheight": 8,
        "tiles": {"4": {"probability": 0.5}}, "tileproperties": {"4": {"solid": true}}
    }]});
    let map = Map::load(&files([("old.json", json(map))]), "old.json").unwrap();
    let (tileset, tile) = (&map.tilesets[0], &map.tilesets[0].tiles[&4]);
    assert_eq!((tileset.columns, tileset.tile_count, tile.probability), (3, 6, 0.5));
    assert_eq!(
        (&map.properties["lives"], &tile.properties["solid"]),
        (&Property::Int(3), &Property::Bool(true))
    );
}

#[test]
fn a_missing_file_comes_with_the_chain_that_led_to_it() {
    let error =
        Map::load(&edited(&game(), "maps/parts/key.tj", "items", "gone"), TOWN).unwrap_err();
    assert_eq!((error.kind(), error.asset()), (ErrorKind::NotFound, Some("sets/gone.tsj")));
    assert_eq!(error.needed_by(), ["maps/parts/key.tj", TOWN]);
}

#[test]
fn names_what_is_wrong() {
    for (name, from, to, text) in [
        (TOWN, "[1, 0, 2,", "[1, 0, 9,", "at layers[0].data: tile 9 is in none"),
        (TOWN, "[1, 0, 2,", "[1, 0,", "there are 5 cells, not 3x2"),
        (TOWN, "4.5", "\"left\"", "line 31, at layers[1].layers[1].objects[0].x: invalid type"),
        (
            TOWN,
            "..\\/sets\\/",
            "..\\\\sets\\\\",
            "at tilesets[0].source: \"..\\sets\\ground.tsx\" cannot",
        ),
        (TOWN, "sets\\/ground.tsx", "maps\\/town.tmx", "this is a Tiled map, not a tileset"),
        ("sets/ground.tsx", "../art", "../../art", "sets/ground.tsx, layer \"edit\", at image"),
        ("sets/ground.tsx", "</animation>", "</tile>", "line 11: the XML is malformed"),
    ] {
        assert_fails(Map::load(&edited(&game(), name, from, to), TOWN), ErrorKind::Invalid, text);
    }
    let huge =
        with_layer(json!({"compression": "zlib", "width": 65_536, "height": 65_536, "data": ""}));
    assert_fails(huge, ErrorKind::Limit, "134217728 cells");
    let deep = with_file(&game(), TOWN, format!("<map>{}", "<group a='/>'>".repeat(100_000)));
    assert_fails(Map::load(&deep, TOWN), ErrorKind::Limit, "nested deeper");
}

#[test]
fn withstands_other_encodings_and_damage() {
    for name in [TOWN, "sets/ground.tsx", "maps/parts/key.tj"] {
        assert_sturdy_text(&game(), name, |vfs| Map::load(vfs, TOWN));
    }
    assert_sturdy_text(&game(), "maps/town.tmx", |vfs| Map::load(vfs, "maps/town.tmx"));
}

#[test]
fn an_oblique_map_has_its_skew() {
    let xml = r#"<map orientation="oblique" skewx="-4" skewy="2" tilewidth="8" tileheight="8"/>"#;
    let map = Map::load(&files([("m.tmx", xml.into())]), "m.tmx").unwrap();
    assert_eq!((map.orientation, map.skew), (Orientation::Oblique, [-4, 2]));
}

#[test]
fn repeating_a_side_file_cannot_fill_memory() {
    let note = json!({"name": "note", "value": "x".repeat(1 << 20)});
    let shapes = |count| vec![json!({"template": "big.tj"}); count];
    let load = |listings, objects| {
        let map = json!({
            "type": "map", "tilewidth": 1, "tileheight": 1,
            "tilesets": vec![json!({"firstgid": 1, "source": "set.tsj"}); listings],
            "layers": [{"type": "objectgroup", "objects": shapes(objects)}]
        });
        let tile = json!({"id": 0, "objectgroup": {"objects": shapes(1)}});
        let game = files([
            ("m.tmj", json(map)),
            ("set.tsj", json(json!({"type": "tileset", "tiles": [tile]}))),
            ("big.tj", json(json!({"type": "template", "object": {"properties": [note]}}))),
        ]);
        Map::load(&game, "m.tmj").map(|map| (map.tilesets.len(), map.objects().count()))
    };
    assert_eq!(load(16, 2).unwrap(), (16, 2));
    assert_fails(load(17, 0), ErrorKind::Limit, "set.tsj is listed more than the limit of 16");
    // The tilesets' collision shapes count too.
    assert_fails(load(16, 250), ErrorKind::Limit, "objects[239]: what the objects copy");
}

#[test]
fn reads_lists_blend_modes_and_object_opacity() {
    let xml = r#"<map tilewidth="16" tileheight="16">
     <properties>
      <property name="loot" type="list">
       <item value="rusty-key"/>
       <item type="int" value="77"/>
       <item type="list"><item type="file" value="chest.png"/></item>
      </property>
     </properties>
     <layer name="shade" width="1" height="1" mode="multiply"><data encoding="csv">0</data></layer>
     <objectgroup name="things"><object id="1" opacity="0.25"/><object id="2"/></objectgroup>
    </map>"#;
    let items = json!([
        {"type": "string", "value": "rusty-key"},
        {"type": "int", "value": 77},
        {"type": "list", "value": [{"type": "file", "value": "chest.png"}]}
    ]);
    let same = json!({"type": "map", "tilewidth": 16, "tileheight": 16,
        "properties": [{"name": "loot", "type": "list", "value": items}],
        "layers": [
            {"type": "tilelayer", "name": "shade", "width": 1, "height": 1, "mode": "multiply", "data": [0]},
            {"type": "objectgroup", "name": "things", "objects": [{"id": 1, "opacity": 0.25}, {"id": 2}]}
        ]
    });
    let vfs = files([("a.tmx", xml.into()), ("a.tmj", json(same))]);
    let path = AssetPathBuf::new("chest.png").ok();
    let chest = Property::List(vec![Property::File { written: "chest.png".into(), path }]);
    let loot = Property::List(vec![Property::String("rusty-key".into()), Property::Int(77), chest]);
    for name in ["a.tmx", "a.tmj"] {
        let map = Map::load(&vfs, name).unwrap();
        assert_eq!(map.properties["loot"], loot, "{name}");
        let modes: Vec<_> = map.layers.iter().map(|layer| layer.blend_mode).collect();
        assert_eq!(modes, [BlendMode::Multiply, BlendMode::Normal]);
        assert_eq!(map.objects().map(|object| object.opacity).collect::<Vec<_>>(), [0.25, 1.0]);
        let links =
            lysa_decode::links::scan(name, &vfs.read(name).unwrap()).unwrap().unwrap().links;
        assert_eq!(links[0].field, "properties[0].value[2].value[0].value");
    }
}

#[test]
fn a_decimal_comma_is_refused_and_never_split() {
    for inside in [
        r#"<object x="1,5"/>"#,
        r#"<object><polygon points="0,5,1,5 2,0,1,0"/></object>"#,
        r#"<properties><property name="speed" type="float" value="1,5"/></properties>"#,
    ] {
        let map = format!(
            r#"<map tilewidth="8" tileheight="8"><objectgroup>{inside}</objectgroup></map>"#
        );
        assert_fails(
            Map::load(&files([("a.tmx", map.into())]), "a.tmx"),
            ErrorKind::Invalid,
            "1,5",
        );
    }
}
