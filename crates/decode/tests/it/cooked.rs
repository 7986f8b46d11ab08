//! A cooked image is KTX2 under its source's name, and every loader reads it as it reads the source.

use std::sync::Arc;

use lysa_decode::atlas::Atlas;
use lysa_decode::bundle::Bundle;
use lysa_decode::font::Font;
use lysa_decode::image::Image;
use lysa_decode::manager::AssetManager;
use lysa_decode::texture::{Shape, Texture, TextureFormat as F, TextureOptions};
use lysa_decode::{Bytes, ErrorKind, Vfs, gltf, links};
use lysa_texture_format::Meaning;
use serde_json::json;

use crate::support::*;

/// Whole blocks in no format.
const SIZE: (u32, u32) = (13, 7);
const LDR: [F; 7] = [
    F::RGBA8_SRGB,
    F::BC3,
    F::BC7_SRGB,
    F::ASTC_4X4_SRGB,
    F::ASTC_5X5,
    F::ASTC_6X6_SRGB,
    F::ASTC_8X8,
];
/// More than any of them loses of the ramp, and half of what one row of it adds.
const TOLERANCE: u8 = 10;

fn ramp(x: u32, y: u32) -> [u8; 4] {
    let step = (20 * y + x) as u8;
    [240 - step, 30 + step, 90, 80 + step]
}

fn ktx2(format: F, shape: Shape, levels: Vec<Vec<u8>>, source_size: (u32, u32)) -> Bytes {
    let (mut meaning, mut file) = (Meaning::default(), Vec::new());
    meaning.source_size = Some(source_size);
    let texture = lysa_texture_format::Texture::new(format, shape, levels).unwrap();
    texture.with_meaning(meaning).write_ktx2(&mut file).unwrap();
    file.into()
}

fn encode(format: F, (width, height): (u32, u32), pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let rgba: Vec<u8> = (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    let mut blocks = vec![0; Shape::flat(width, height).level_len(format, 0) as usize];
    let bcn = match format {
        F::RGBA8_SRGB => return rgba,
        F::BC3 => bcn_encode::Format::Bc3,
        F::BC5 => bcn_encode::Format::Bc5,
        F::BC7_SRGB => bcn_encode::Format::Bc7,
        _ => {
            use astc_encode::{Block, Quality, encode_into};
            let is_it = |block: &Block| block.side() as u32 == format.block().width;
            let block = Block::ALL.into_iter().find(is_it).unwrap();
            encode_into(&rgba, width, height, block, Quality::High, &mut blocks).unwrap();
            return blocks;
        }
    };
    bcn_encode::encode_into(&rgba, width, height, bcn, bcn_encode::Quality::High, &mut blocks)
        .unwrap();
    blocks
}

/// With one mip, whose rows are the source's even ones.
fn cook(format: F, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Bytes {
    let levels = vec![encode(format, SIZE, &pixel), encode(format, (6, 3), |x, y| pixel(x, 2 * y))];
    ktx2(format, Shape::flat(SIZE.0, SIZE.1), levels, SIZE)
}

fn source() -> Bytes {
    png(SIZE.0, SIZE.1, ramp)
}

#[track_caller]
fn assert_near(cooked: Option<[u8; 4]>, source: Option<[u8; 4]>, what: impl std::fmt::Debug) {
    let (cooked, source) = (cooked.unwrap(), source.unwrap());
    let is_near = cooked.iter().zip(source).all(|(a, b)| a.abs_diff(b) <= TOLERANCE);
    assert!(is_near, "{what:?}: {cooked:?} for {source:?}");
}

fn places((width, height): (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
    (0..width * height).map(move |at| (at % width, at / width))
}

#[track_caller]
fn assert_is_ramp(image: &Image) {
    assert_eq!((image.width(), image.height()), SIZE);
    places(SIZE).for_each(|(x, y)| assert_near(image.pixel(x, y), Some(ramp(x, y)), (x, y)));
}

#[test]
fn every_option_gives_what_it_gives_the_source() {
    for (format, bits) in LDR.into_iter().flat_map(|format| (0..8).map(move |bits| (format, bits)))
    {
        let options = (TextureOptions::default().srgb(bits & 1 != 0))
            .premultiply_alpha(bits & 2 != 0)
            .flip_vertically(bits & 4 != 0);
        let [cooked, source] =
            [cook(format, ramp), source()].map(|file| Texture::decode(file, &options).unwrap());
        let says = |t: &Texture| (t.shape(), t.is_srgb(), t.is_premultiplied(), t.is_flipped());
        assert_eq!((says(&cooked), cooked.levels().len()), (says(&source), 2));
        for (x, y) in places(SIZE) {
            assert_near(cooked.pixel(x, y), source.pixel(x, y), (format, options, x, y));
        }
        let lost_blocks = format.is_compressed() && bits >= 2;
        assert_eq!(cooked.block() != format.block(), lost_blocks);
        assert_eq!(cooked.warnings().len(), usize::from(lost_blocks));
    }
}

#[test]
fn mips_and_layers_are_flipped_each_in_its_place() {
    let shape = Shape { layers: Some(2), ..Shape::flat(1, 4) };
    let levels = [8, 4].map(|rows| (0..rows).flat_map(|row| [row; 4]).collect());
    let flip = TextureOptions::default().flip_vertically(true);
    let texture = Texture::decode(ktx2(F::RGB9E5, shape, levels.into(), (1, 4)), &flip).unwrap();
    let rows = |level: usize| texture.levels()[level].data.iter().copied().step_by(4);
    assert!(rows(0).eq([3, 2, 1, 0, 7, 6, 5, 4]) && rows(1).eq([1, 0, 3, 2]));
    assert_eq!(texture.format(), F::RGB9E5);
}

#[test]
fn premultiplying_an_opaque_image_keeps_its_blocks() {
    let file = cook(F::BC7_SRGB, |x, y| [x as u8, y as u8, 0, 255]);
    let options = TextureOptions::default().srgb(true).premultiply_alpha(true);
    let texture = Texture::decode(file.clone(), &options).unwrap();
    assert!(texture.format() == F::BC7_SRGB && texture.is_premultiplied());
    assert!(file.as_ptr_range().contains(&texture.levels()[0].data.as_ptr()));
}

#[test]
fn a_format_without_an_srgb_twin_is_decoded_for_one() {
    let texture = Texture::decode(cook(F::BC5, ramp), &TextureOptions::default().srgb(true));
    assert_eq!(texture.unwrap().format(), F::RGBA8_SRGB);
}

#[test]
fn the_name_decides_before_the_mark() {
    let flip = TextureOptions::default().flip_vertically(true);
    let unmarked = lysa_texture_format::Texture::new(F::RGBA8, Shape::flat(1, 1), [vec![0; 4]]);
    let mut file = Vec::new();
    unmarked.unwrap().write_ktx2(&mut file).unwrap();
    let vfs = files([("a.png", file.into()), ("b.ktx2", cook(F::BC3, ramp))]);
    let is_flipped = |name| Texture::load(&vfs, name, &flip).unwrap().is_flipped();
    assert!(is_flipped("a.png") && !is_flipped("b.ktx2"));
}

fn game(page: Bytes) -> Vfs {
    let (w, h) = SIZE;
    let atlas = json!({
        "frames": {"gem": {"frame": {"x": 8, "y": 2, "w": 5, "h": 4}}},
        "meta": {"image": "page.png", "size": {"w": w, "h": h}},
    });
    let font = json!({
        "atlas": {"type": "msdf", "distanceRange": 2, "size": 4, "width": w, "height": h},
        "metrics": {"emSize": 1, "lineHeight": 1, "ascender": 1, "descender": 0},
        "glyphs": [],
    });
    let material = json!({"material": {"texture": [{"name": "diffuse", "file": "page.png"}]}});
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "model.bin", "byteLength": 36}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "page.png", "mimeType": "image/png"}],
    });
    let corners = [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits);
    files([
        ("page.png", page.clone()),
        ("ui.json", json(atlas)),
        ("page.json", json(font)),
        ("rust.asset/material.asset", json(material)),
        ("rust.asset/page.png", page),
        ("model.gltf", json(model)),
        ("model.bin", words(&corners).into()),
    ])
}

fn assert_same_sprite(page: Bytes) {
    let [cooked, source] = [page, source()].map(|page| {
        let assets = AssetManager::default();
        assets.set_source(Some(Arc::new(game(page))));
        (assets.sprite_in("ui.json", "gem").unwrap(), assets.sprite("page.png").unwrap())
    });
    for (cooked, source) in [(cooked.0, source.0), (cooked.1, source.1)] {
        assert_eq!((cooked.frame(), cooked.uvs()), (source.frame(), source.uvs()));
        let alpha = |sprite: &lysa_decode::atlas::Sprite| sprite.pixel(4, 3).unwrap()[3];
        assert!(alpha(&cooked).abs_diff(alpha(&source)) <= TOLERANCE);
    }
}

#[test]
fn every_loader_reads_it() {
    for format in LDR {
        let vfs = game(cook(format, ramp));
        assert_is_ramp(&Image::load(&vfs, "page.png").unwrap());
        assert_is_ramp(&Font::load_msdf(&vfs, "page.json").unwrap().pages[0]);
        assert_is_ramp(
            &gltf::Model::load(&vfs, "model.gltf", &Default::default()).unwrap().images[0],
        );
        let bundle = Bundle::load(&vfs, "rust.asset", &Default::default()).unwrap();
        let texture = bundle.material.unwrap().textures.remove(0).texture.unwrap();
        assert_near(texture.pixel(12, 6), Some(ramp(12, 6)), format);
        assert_same_sprite(cook(format, ramp));
        assert_eq!(links::scan("page.png", &cook(format, ramp)).unwrap(), None);
    }
}

#[test]
fn an_image_that_was_scaled_down_keeps_its_coordinates() {
    let halved = encode(F::RGBA8_SRGB, (7, 7), |x, y| ramp(2 * x, y));
    let page = ktx2(F::RGBA8_SRGB, Shape::flat(7, 7), vec![halved], SIZE);
    let texture = Texture::decode(page.clone(), &Default::default()).unwrap();
    assert_eq!((texture.width(), texture.source_size()), (7, [13, 7]));
    assert_is_ramp(&Font::load_msdf(&game(page.clone()), "page.json").unwrap().pages[0]);
    assert_same_sprite(page);

    let black_and_white = vec![[[0; 4], [200; 4]].concat()];
    let file = ktx2(F::RGBA8, Shape::flat(2, 1), black_and_white.clone(), (4, 1));
    let image = Image::decode(&file).unwrap();
    assert!(image.pixels().iter().step_by(4).eq(&[0, 50, 150, 200]));
    let file = ktx2(F::RGBA8, Shape::flat(2, 1), black_and_white, (u32::MAX, 1));
    assert_fails(Image::decode(&file), ErrorKind::Limit, "32768");
}

#[test]
fn what_is_no_picture_is_refused_with_the_setting_to_change() {
    let cube = Shape { cube: true, ..Shape::flat(4, 4) };
    let vfs = game(ktx2(F::BC7, cube, vec![vec![64; 6 * 16]], SIZE));
    assert_fails(Image::load(&vfs, "page.png"), ErrorKind::Unsupported, r#"take "cube" from"#);
    let atlas = Atlas::load(&vfs, "ui.json", &Default::default());
    assert_fails(atlas, ErrorKind::Unsupported, r#"take "cube" from"#);
    let sky =
        Texture::load(&vfs, "page.png", &AssetManager::TEXTURE_OPTIONS.premultiply_alpha(false));
    assert!(sky.is_ok_and(|sky| sky.format() == F::BC7 && !sky.is_flipped()));

    let file = ktx2(F::BC6H, Shape::flat(4, 4), vec![vec![0; 16]], (4, 4));
    assert_fails(Image::decode(&file), ErrorKind::Unsupported, r#"change "format""#);
    let file = ktx2(F::ETC2_RGB, Shape::flat(4, 4), vec![vec![0; 8]], (4, 4));
    let flipped = Texture::decode(file, &AssetManager::TEXTURE_OPTIONS);
    assert_fails(flipped, ErrorKind::Unsupported, r#"another "format""#);
}

fn halves(texture: &Texture) -> Vec<u16> {
    assert_eq!(texture.format(), F::RGBA16_FLOAT);
    texture.levels()[0].data.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect()
}

const HALF: u16 = 0x3800;
const ONE: u16 = 0x3c00;
const TWO: u16 = 0x4000;
const FOUR: u16 = 0x4400;
const LARGEST: u16 = 0x7bff;

#[test]
fn radiance_becomes_finite_half_floats() {
    let file = [
        &b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n"[..],
        &[128, 64, 0, 131, 128, 0, 0, 160],
    ];
    let file = Bytes::from(file.concat());
    let load = |options| Texture::decode(file.clone(), &options).unwrap();
    let rows = [[FOUR, TWO, 0, ONE], [LARGEST, 0, 0, ONE]];
    assert_eq!(halves(&load(TextureOptions::default())), rows.concat());
    assert_eq!(halves(&load(AssetManager::TEXTURE_OPTIONS)), [rows[1], rows[0]].concat());
    assert_fails(Image::decode(&file), ErrorKind::Unsupported, "load it as a Texture");
    assert_cuts_fail(&file, 1, |file| Texture::decode(file, &Default::default()));
}

#[test]
fn cooked_floats_are_flipped_and_premultiplied() {
    let pixel = [FOUR, TWO, 0, HALF].map(u16::to_le_bytes).concat();
    let file = ktx2(F::RGBA16_FLOAT, Shape::flat(1, 1), vec![pixel], (1, 1));
    let texture = Texture::decode(file, &AssetManager::TEXTURE_OPTIONS.srgb(true)).unwrap();
    assert_eq!(halves(&texture), [TWO, ONE, 0, HALF]);

    // Mode 11: black to white, with only the last row white.
    let block = (3_u128 | ((1 << 30) - 1) << 35 | 0xffff << 112).to_le_bytes();
    let file = ktx2(F::BC6H, Shape::flat(1, 4), vec![block.into()], (1, 4));
    let texture = Texture::decode(file, &AssetManager::TEXTURE_OPTIONS).unwrap();
    assert!(halves(&texture).into_iter().step_by(4).eq([LARGEST, 0, 0, 0]));
}

#[test]
fn a_harmless_flaw_is_a_warning() {
    let whole = Texture::decode(source(), &Default::default()).unwrap();
    let endless = source().slice(..source().len() - 12);
    let texture = Texture::decode(endless.clone(), &Default::default()).unwrap();
    assert!(whole.warnings().is_empty() && texture == whole);
    assert_eq!(texture.warnings(), ["the PNG file lacks its end, but has all its pixels"]);
    assert_eq!(Image::decode(&endless).unwrap().warnings(), texture.warnings());
}

#[test]
fn withstands_bad_input() {
    for format in [F::BC7_SRGB, F::ASTC_6X6_SRGB] {
        let file = cook(format, ramp);
        assert_survives_damage(&file, 300, |file| Image::decode(&file));
        assert_survives_damage(&file, 300, |file| {
            Texture::decode(file, &AssetManager::TEXTURE_OPTIONS)
        });
    }
}
