//! Sprite atlases, MSDF fonts and Spine atlases, and their links.

#![no_main]

use std::time::Duration;

use lysa_decode::atlas::Atlas;
use lysa_decode::font::Font;
use lysa_decode::links::{self, FileKind};
use lysa_fuzz::{bytes, linked_files, ok};

lysa_fuzz::target!(|data: &[u8]| {
    const NAME: &str = "art/main.json";
    for kind in [FileKind::Atlas, FileKind::MsdfFont, FileKind::SpineAtlas] {
        ok(links::list(kind, NAME, &bytes(data)));
    }
    let vfs = linked_files(NAME, data);
    ok(Font::load_msdf(&vfs, NAME));
    let Some(atlas) = ok(Atlas::load(&vfs, NAME, &Default::default())) else { return };
    for sprite in atlas.frames().iter().filter_map(|frame| ok(atlas.sprite(&frame.name))) {
        let [width, height] = sprite.size();
        std::hint::black_box((
            sprite.uvs(),
            sprite.pixel(0, 0),
            sprite.pixel(width / 2, height / 2),
        ));
    }
    for animation in atlas.tags().iter().filter_map(|tag| atlas.animation(&tag.name)) {
        assert!(animation.frame_at(Duration::from_secs(7)) < atlas.frames().len());
    }
});
