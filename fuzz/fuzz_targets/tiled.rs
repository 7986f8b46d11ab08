//! Tiled maps, tilesets and templates, and their links.

#![no_main]

use lysa_decode::links::{self, FileKind};
use lysa_decode::tiled::{Map, Tileset};
use lysa_fuzz::{bytes, linked_files, ok};

lysa_fuzz::target!(|data: &[u8]| {
    const NAME: &str = "levels/one/main.tmj";
    for kind in [FileKind::TiledMap, FileKind::TiledTileset, FileKind::TiledTemplate] {
        ok(links::list(kind, NAME, &bytes(data)));
    }
    let vfs = linked_files(NAME, data);
    ok(Tileset::load(&vfs, NAME));
    if let Some(map) = ok(Map::load(&vfs, NAME)) {
        std::hint::black_box((map.images(), map.objects().count()));
    }
});
