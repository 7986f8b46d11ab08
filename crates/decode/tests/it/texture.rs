use lysa_decode::image::Image;
use lysa_decode::texture::{Texture, TextureFormat, TextureOptions};
use lysa_decode::{Bytes, ErrorKind, Result};

use crate::support::*;

fn column() -> Bytes {
    png(1, 3, |_, y| [[200, 100, 50, 128], [1, 2, 3, 255], [9, 9, 9, 0]][y as usize])
}

fn decode(file: Bytes) -> Result<Texture> {
    Texture::decode(file, &TextureOptions::default())
}

/// A KTX2 file with an empty descriptor. `shape` is width, height, depth, layers and faces.
fn ktx2(format: u32, shape: [u32; 5], scheme: u32, levels: &[&[u8]]) -> Bytes {
    let descriptor = 80 + 24 * levels.len() as u32;
    let mut file = b"\xABKTX 20\xBB\r\n\x1A\n".to_vec();
    file.extend(words(&[format, 1]));
    file.extend(words(&shape));
    file.extend(words(&[levels.len() as u32, scheme, descriptor, 4, 0, 0, 0, 0, 0, 0]));
    let mut offset = descriptor + 4;
    for level in levels {
        file.extend(words(&[offset, 0, level.len() as u32, 0, 0, 0]));
        offset += level.len() as u32;
    }
    file.extend(words(&[4]));
    file.extend(levels.concat());
    file.into()
}

#[test]
fn the_default_options_change_nothing() {
    let texture = decode(column()).unwrap();
    assert_eq!(texture.levels()[0].data[..], [200, 100, 50, 128, 1, 2, 3, 255, 9, 9, 9, 0]);
    assert_eq!((texture.width(), texture.height()), (1, 3));
    assert_eq!(texture.format(), TextureFormat::RGBA8);
    assert!(!texture.is_srgb() && !texture.is_flipped() && !texture.is_premultiplied());
}

#[test]
fn flips_and_premultiplies() {
    let options = TextureOptions::default().flip_vertically(true).premultiply_alpha(true);
    let texture = Texture::decode(column(), &options).unwrap();
    assert_eq!(texture.levels()[0].data[..], [0, 0, 0, 0, 1, 2, 3, 255, 100, 50, 25, 128]);
    assert!(texture.is_flipped() && texture.is_premultiplied());
}

#[test]
fn premultiplies_srgb_in_linear_light() {
    let options = TextureOptions::default().srgb(true).premultiply_alpha(true);
    let texture = Texture::decode(column(), &options).unwrap();
    assert_eq!(texture.format(), TextureFormat::RGBA8_SRGB);
    assert_eq!(texture.pixel(0, 0), Some([147, 72, 34, 128]));
}

#[test]
fn decodes_jpeg_and_ignores_what_follows_it() {
    let file = [&fixture("halves.jpg")[..], b"\xFF\xDA trailer"].concat();
    let image = Image::decode(&file).unwrap();
    assert_eq!((image.width(), image.height(), image.pixel(32, 0)), (32, 16, None));
    for (x, expected) in [(3, [200, 40, 40, 255]), (28, [40, 40, 200, 255])] {
        let pixel = image.pixel(x, 8).unwrap();
        assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{pixel:?}");
    }
}

#[test]
fn ktx2_blocks_pass_through_whatever_the_options() {
    let levels: [&[u8]; 3] = [&[1; 32], &[2; 8], &[3; 8]];
    let file = ktx2(132, [6, 5, 0, 0, 1], 0, &levels);
    let options = TextureOptions::default().flip_vertically(true).premultiply_alpha(true);
    let texture = Texture::decode(file.clone(), &options).unwrap();
    assert_eq!(texture.format(), TextureFormat::BC1_RGB_SRGB);
    assert!(texture.is_srgb() && !texture.is_flipped() && !texture.is_premultiplied());
    let found: Vec<_> = texture.levels().iter().map(|l| (l.width, l.height, &l.data[..])).collect();
    assert_eq!(found, [(6, 5, levels[0]), (3, 2, levels[1]), (1, 1, levels[2])]);
    assert!(file.as_ptr_range().contains(&texture.levels()[0].data.as_ptr()), "it was copied");
}

#[test]
fn ktx2_states_its_own_alpha_and_orientation() {
    let mut file = ktx2(37, [1, 1, 0, 0, 1], 0, &[&[0; 4]]).to_vec();
    let end = file.len() as u32;
    file[48..64].copy_from_slice(&words(&[end, 16, end + 16, 24]));
    file.extend(words(&[16, 0, 0, 1 << 24, 18]));
    file.extend(b"KTXorientation\0ru\0\0\0");
    let texture = decode(file.into()).unwrap();
    assert!(texture.is_premultiplied() && texture.is_flipped());
}

#[test]
fn ktx2_cube_arrays_and_astc() {
    let texture = decode(ktx2(165, [12, 12, 0, 2, 6], 0, &[&[0; 4 * 16 * 12]])).unwrap();
    let block = texture.block();
    assert_eq!((block.width, block.height, block.bytes), (6, 6, 16));
    assert_eq!((texture.layers(), texture.faces(), texture.format().vulkan()), (2, 6, 165));
}

#[test]
fn an_array_of_one_layer_is_not_a_plain_texture() {
    let layers =
        |count| decode(ktx2(37, [1, 1, 0, count, 1], 0, &[&[0; 4]])).unwrap().shape().layers;
    assert_eq!([layers(0), layers(1)], [None, Some(1)]);
}

#[test]
fn dds_blocks_pass_through() {
    let mut file = [&b"DDS "[..], &words(&[124, 0, 4, 4]), &[0; 108], &[7; 16]].concat();
    file[80..88].copy_from_slice(b"\x04\0\0\0DXT5");
    let texture = decode(file.into()).unwrap();
    assert_eq!(
        (texture.format(), &texture.levels()[0].data[..]),
        (TextureFormat::BC3, &[7; 16][..])
    );
}

#[test]
fn ktx2_levels_are_inflated() {
    let ramp: Vec<u8> = (0..=255).map(|byte| byte % 64).collect();
    for (scheme, level) in [(2, fixture("ramp.zst").to_vec()), (3, zlib(&ramp))] {
        let texture = decode(ktx2(37, [8, 8, 0, 0, 1], scheme, &[&level])).unwrap();
        assert_eq!(texture.levels()[0].data, ramp);
        let claiming = |width| decode(ktx2(37, [width, 8, 0, 0, 1], scheme, &[&level]));
        assert_fails(claiming(9), ErrorKind::Invalid, "holds 256 bytes, not 288");
        assert_fails(claiming(7), ErrorKind::Invalid, "more than the 224 bytes");
    }
}

#[test]
fn names_what_is_wrong() {
    use ErrorKind::{Invalid, Limit, Unsupported};
    let block: &[u8] = &[0; 8];
    for (file, kind, text) in [
        (Bytes::new(), Invalid, "the file is empty"),
        (Bytes::from("version https://git-lfs.github.com/spec/v1\n"), Invalid, "git lfs pull"),
        (Bytes::from("GIF89a"), Invalid, "GIF"),
        (ktx2(131, [60_000, 4, 0, 0, 1], 0, &[block]), Limit, "32768"),
        (ktx2(131, [4, 4, 0, u32::MAX, 1], 2, &[block]), Limit, "1 GiB"),
        (ktx2(131, [8, 4, 0, 0, 1], 0, &[block]), Invalid, "level 0: it has 8 bytes"),
        (ktx2(131, [1, 1, 0, 0, 1], 0, &[block, block]), Invalid, "2 mip levels"),
        (ktx2(131, [4, 4, 0, 0, 5], 0, &[block]), Invalid, "cube map"),
        (ktx2(0, [4, 4, 0, 0, 1], 1, &[block]), Unsupported, "Basis Universal"),
    ] {
        assert_fails(decode(file), kind, text);
    }
    assert_fails(Image::new(2, 2, vec![0; 15]), Invalid, "16 bytes, not 15");
}

#[test]
fn a_small_file_cannot_claim_a_huge_image() {
    let mut file = fixture("halves.jpg").to_vec();
    let frame = file.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[0x3F, 0, 0x3F, 0]);
    assert_fails(
        Image::decode(&file),
        ErrorKind::Invalid,
        "16128x16128, but the file is too short",
    );
}

#[test]
fn withstands_bad_input() {
    let compressed = ktx2(37, [8, 8, 0, 0, 1], 2, &[&fixture("ramp.zst")]);
    for file in [column(), fixture("halves.jpg"), compressed] {
        assert_cuts_fail(&file, 1, decode);
        assert_survives_damage(&file, 150, decode);
        assert_any_alignment(&file, decode);
    }
}
