use std::time::Duration;

use lysa_decode::aseprite::{Aseprite, AsepriteOptions, BlendMode, LayerKind};
use lysa_decode::atlas::Direction;
use lysa_decode::{Bytes, ErrorKind, Rect, Result};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

const HIDDEN: i16 = 0;
const SHOWN: i16 = 1;
const IMAGE: i16 = 0;
const GROUP: i16 = 1;

type Chunk = Vec<u8>;

fn shorts(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&shorts(&[text.len() as i16]), text.as_bytes()].concat()
}

fn block(parts: &[&[u8]]) -> Vec<u8> {
    [words(&[parts.concat().len() as u32 + 4]), parts.concat()].concat()
}

fn chunk(kind: i16, parts: &[&[u8]]) -> Chunk {
    block(&[&shorts(&[kind]), &parts.concat()])
}

/// The fields are flags, type, depth, blend mode and opacity.
fn layer(name: &str, [flags, kind, depth, mode, opacity]: [i16; 5]) -> Chunk {
    chunk(0x2004, &[&shorts(&[flags, kind, depth, 0, 0, mode, opacity, 0]), &string(name), &[0; 4]])
}

fn plain_layer() -> Chunk {
    layer("plain", [SHOWN, IMAGE, 0, 0, 255])
}

/// The fields are layer, x, opacity, type and z-index.
fn any_cel([layer, x, opacity, kind, z]: [i16; 5], body: &[&[u8]]) -> Chunk {
    chunk(
        0x2005,
        &[&shorts(&[layer, x, 0]), &[opacity as u8], &shorts(&[kind, z]), &[0; 5], &body.concat()],
    )
}

/// A compressed row of pixels.
fn cel<const N: usize>(layer: i16, x: i16, pixels: &[[u8; N]]) -> Chunk {
    any_cel(
        [layer, x, 255, 2, 0],
        &[&shorts(&[pixels.len() as i16, 1]), &zlib(pixels.as_flattened())],
    )
}

fn user_data(text: &str) -> Chunk {
    chunk(0x2020, &[&words(&[1]), &string(text)])
}

/// A sprite of 2x1 pixels. Frame `n` lasts `50 + n` milliseconds.
fn sprite(depth: i16, flags: u32, frames: &[&[Chunk]]) -> Bytes {
    let mut header =
        [shorts(&[0xA5E0u16 as i16, frames.len() as i16, 2, 1, depth]), words(&[flags])].concat();
    header.resize(124, 0);
    for (time, chunks) in (50..).zip(frames) {
        let fields = shorts(&[0xF1FAu16 as i16, chunks.len() as i16, time, 0, 0, 0]);
        header.extend(block(&[&fields, &chunks.concat()]));
    }
    block(&[&header]).into()
}

fn decode(file: Bytes) -> Result<Aseprite> {
    Aseprite::decode(&file, &AsepriteOptions::default())
}

fn pixels(sprite: &Aseprite, frame: &str) -> [[u8; 4]; 2] {
    let frame = sprite.atlas.sprite(frame).unwrap();
    [0, 1].map(|x| frame.pixel(x, 0).unwrap())
}

fn flatten(flags: u32, chunks: &[Chunk]) -> [[u8; 4]; 2] {
    pixels(&decode(sprite(32, flags, &[chunks])).unwrap(), "0")
}

fn walker() -> Bytes {
    let tag = |from, to, direction: u8, name| {
        [shorts(&[from, to]), vec![direction, 3], vec![0; 11], string(name)].concat()
    };
    let first = [
        chunk(0x2019, &[&words(&[2, 0, 1, 0, 0]), &[0, 0], &RED, &[0, 0], &BLUE]),
        plain_layer(),
        user_data("body"),
        layer("closed", [HIDDEN, GROUP, 0, 0, 0]),
        layer("inside", [SHOWN, IMAGE, 1, 1, 255]),
        layer("sketch", [SHOWN | 64, IMAGE, 0, 0, 255]),
        chunk(0x2018, &[&shorts(&[2, 0, 0, 0, 0]), &tag(0, 0, 0, "idle"), &tag(1, 2, 2, "walk")]),
        user_data("first"),
        user_data("second"),
        chunk(
            0x2022,
            &[&words(&[1, 3, 0]), &string("hit"), &words(&[0, 1, 0, 5, 6, 1, 1, 3, 4, 2, 5])],
        ),
        cel(0, 0, &[RED, GREEN]),
        cel(2, 0, &[BLUE]),
        cel(3, 1, &[BLUE]),
    ];
    sprite(
        32,
        1,
        &[&first, &[cel(0, -1, &[RED, BLUE])], &[any_cel([0, 0, 255, 1, 0], &[&shorts(&[0])])]],
    )
}

#[test]
fn draws_visible_layers_clipped_and_follows_links() {
    let sprite = decode(walker()).unwrap();
    assert_eq!(
        ["0", "1", "2"].map(|frame| pixels(&sprite, frame)),
        [[RED, GREEN], [BLUE, CLEAR], [RED, GREEN]]
    );

    let padded = Aseprite::decode(&walker(), &AsepriteOptions::default().padding(1)).unwrap();
    let places: Vec<_> =
        padded.atlas.frames().iter().map(|frame| (frame.rect.x, frame.rect.y)).collect();
    assert_eq!(places, [(0, 0), (3, 0), (0, 2)]);
    assert_eq!(pixels(&padded, "2"), [RED, GREEN]);
}

#[test]
fn keeps_layers_tags_slices_and_palette() {
    let Aseprite { atlas, layers, palette, .. } = decode(walker()).unwrap();
    assert_eq!(palette, [RED, BLUE]);
    assert_eq!(layers[0].user_data.as_deref(), Some("body"));
    assert_eq!(
        (layers[1].kind, layers[1].visible, layers[3].kind),
        (LayerKind::Group, false, LayerKind::Reference)
    );
    assert_eq!(
        (&*layers[2].name, layers[2].parent, layers[2].blend_mode),
        ("inside", Some(1), BlendMode::Multiply)
    );

    let walk = &atlas.tags()[1];
    assert_eq!(
        (walk.direction, walk.repeat, walk.user_data.as_deref()),
        (Direction::PingPong, Some(3), Some("second"))
    );
    assert_eq!(
        atlas.animation("walk").unwrap().steps(),
        [(1, 51), (2, 52)].map(|(n, ms)| (n, Duration::from_millis(ms)))
    );
    let key = &atlas.slices()[0].keys[0];
    assert_eq!(
        (key.bounds, key.center, key.pivot),
        (Rect::new(1, 0, 5, 6), Some(Rect::new(1, 1, 3, 4)), Some([2, 5]))
    );
}

#[test]
fn multiplies_cel_and_layer_opacity() {
    let faint = any_cel([1, 0, 128, 0, 0], &[&shorts(&[2, 1]), &BLUE, &BLUE]);
    let chunks =
        [plain_layer(), layer("half", [SHOWN, IMAGE, 0, 0, 128]), cel(0, 0, &[RED]), faint];
    assert_eq!(flatten(1, &chunks), [[191, 0, 64, 255], [0, 0, 255, 64]]);
}

#[test]
fn z_index_reorders_cels() {
    let raised = any_cel([0, 0, 255, 0, 1], &[&shorts(&[1, 1]), &RED]);
    assert_eq!(
        flatten(1, &[plain_layer(), plain_layer(), raised, cel(1, 0, &[BLUE, BLUE])]),
        [RED, BLUE]
    );
}

#[test]
fn a_group_has_opacity_only_if_the_header_says_so() {
    let inside = || layer("inside", [SHOWN, IMAGE, 1, 0, 255]);
    let chunks = [
        layer("group", [SHOWN, GROUP, 0, 0, 100]),
        inside(),
        inside(),
        cel(1, 0, &[RED]),
        cel(2, 0, &[BLUE]),
    ];
    assert_eq!([flatten(1, &chunks)[0], flatten(3, &chunks)[0]], [BLUE, [0, 0, 255, 100]]);
}

#[test]
fn blends_by_each_mode() {
    let expected = [
        [102, 204, 51],
        [20, 122, 41],
        [133, 235, 214],
        [41, 214, 173],
        [51, 153, 51],
        [102, 204, 204],
        [85, 255, 255],
        [0, 127, 0],
        [41, 214, 82],
        [43, 180, 180],
        [51, 51, 153],
        [112, 112, 173],
        [73, 175, 22],
        [51, 153, 204],
        [73, 175, 22],
        [80, 182, 233],
        [153, 255, 255],
        [0, 0, 153],
        [128, 191, 255],
    ];
    let over = [102, 204, 51, 255];
    for (mode, expected) in (0..).zip(expected) {
        let top = layer("top", [SHOWN, IMAGE, 0, mode, 255]);
        let [mixed, alone] = flatten(
            1,
            &[plain_layer(), top, cel(0, 0, &[[51, 153, 204, 255]]), cel(1, 0, &[over; 2])],
        );
        assert!(
            mixed.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "mode {mode}: {mixed:?}"
        );
        assert_eq!(alone, over);
    }
}

#[test]
fn reads_indexed_and_grey_sprites() {
    let palette = chunk(0x0004, &[&shorts(&[1]), &[0, 2], &RED[..3], &BLUE[..3]]);
    let indexed = |flags| {
        sprite(
            8,
            1,
            &[&[palette.clone(), layer("a", [flags, IMAGE, 0, 0, 255]), cel(0, 0, &[[0], [1]])]],
        )
    };
    assert_eq!(pixels(&decode(indexed(SHOWN)).unwrap(), "0"), [CLEAR, BLUE]);
    assert_eq!(pixels(&decode(indexed(SHOWN | 8)).unwrap(), "0"), [RED, BLUE]);
    let grey = sprite(16, 1, &[&[plain_layer(), cel(0, 1, &[[9, 200]])]]);
    assert_eq!(pixels(&decode(grey).unwrap(), "0"), [CLEAR, [9, 9, 9, 200]]);
}

fn tilemap(cell: u32) -> Bytes {
    let tiles = zlib([CLEAR, CLEAR, RED, GREEN].as_flattened());
    let size = shorts(&[2, 1, 1]);
    let tileset = chunk(
        0x2023,
        &[
            &words(&[0, 2, 2]),
            &size,
            &[0; 14],
            &string("set"),
            &words(&[tiles.len() as u32]),
            &tiles,
        ],
    );
    let masks = words(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
    let cel = any_cel(
        [0, 0, 255, 3, 0],
        &[&shorts(&[1, 1, 32]), &masks, &[0; 10], &zlib(&words(&[cell]))],
    );
    sprite(32, 1, &[&[tileset, layer("map", [SHOWN, 2, 0, 0, 255]), cel]])
}

#[test]
fn draws_tilemaps() {
    let drawn =
        [0, 1, 1 | 1 << 31, 1 | 1 << 30].map(|cell| pixels(&decode(tilemap(cell)).unwrap(), "0"));
    assert_eq!(drawn, [[CLEAR, CLEAR], [RED, GREEN], [GREEN, RED], [RED, GREEN]]);
}

#[test]
fn names_what_is_wrong() {
    use ErrorKind::{Invalid, Limit};
    let with = |cel: Chunk| decode(sprite(32, 1, &[&[plain_layer(), cel]]));
    let sized = |side, data: &[u8]| any_cel([0, 0, 255, 2, 0], &[&shorts(&[side, side]), data]);
    assert_fails(with(cel(4, 0, &[RED])), Invalid, "frames[0].chunks[1]: a cel is on layer 4");
    assert_fails(with(sized(20_000, &zlib(&RED))), Limit, "400000000 pixels");
    assert_fails(with(sized(1, b"not zlib")), Invalid, "frames[0].layers[0]: the compressed data");
    assert_fails(with(any_cel([0, 0, 255, 1, 0], &[&shorts(&[7])])), Invalid, "links to frame 7");
    let mut huge = walker().to_vec();
    huge[8..12].fill(0xFF);
    assert_fails(decode(huge.into()), Limit, "3 frames of 65535x65535");
}

#[test]
fn withstands_bad_input() {
    for file in [walker(), tilemap(1)] {
        assert_cuts_fail(&file, 1, decode);
        assert_survives_damage(&file, 300, decode);
        assert_any_alignment(&file, decode);
    }
}
