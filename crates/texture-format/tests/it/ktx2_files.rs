use std::io::Write;

use lysa_texture_format::{Meaning, Shape, Texture, TextureFormat};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::*;

fn file(texture: &Texture<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    texture.write_ktx2(&mut file).unwrap();
    file
}

#[test]
fn every_format_and_shape_reads_back_here_and_in_the_ktx2_crate() {
    let one_layer = Shape { layers: Some(1), ..SHAPES[0] };
    for &format in TextureFormat::ALL {
        for shape in SHAPES.into_iter().chain([one_layer]) {
            let texture = texture(format, shape);
            let file = file(&texture);
            assert_eq!(Texture::parse(&file).unwrap(), texture);

            let reader = ktx2::Reader::new(&file[..]).unwrap();
            assert_eq!(reader.header().layer_count, shape.layers.unwrap_or(0));
            assert!(reader.levels().map(|level| level.data).eq(texture.levels()));
            for level in reader.levels() {
                let offset = level.data.as_ptr().addr() - file.as_ptr().addr();
                assert_eq!((offset % 4, offset % format.block().bytes as usize), (0, 0));
            }
        }
    }
}

#[test]
fn alpha_orientation_and_swizzle_are_kept() {
    let mut meaning = Meaning::default();
    (meaning.premultiplied, meaning.flipped, meaning.swizzle) = (true, true, *b"rrr1");
    let file = file(&texture(TextureFormat::RGBA8, SHAPES[0]).with_meaning(meaning));
    assert_eq!(ktx2::Reader::new(&file[..]).unwrap().is_alpha_premultiplied(), Some(true));
    assert_eq!(Texture::parse(&file).unwrap().meaning(), meaning);
}

#[test]
fn a_format_outside_the_table_passes_through() {
    let integers = patched(&file(&texture(TextureFormat::R16, SHAPES[0])), 12, &[74]);
    let format = Texture::parse(&integers).unwrap().format();
    assert_eq!((format.to_string(), format.block().bytes), ("VkFormat 74".into(), 2));
}

/// An 8x8 R8 texture whose one level is `stored`.
fn supercompressed(scheme: u32, stored: &[u8]) -> Vec<u8> {
    let plain = file(&Texture::new(TextureFormat::R8, Shape::flat(8, 8), [&[0; 64][..]]).unwrap());
    let head = patched(&plain[..plain.len() - 64], 44, &[scheme]);
    [&patched(&head, 88, &[stored.len() as u32]), stored].concat()
}

#[test]
fn supercompressed_levels_are_inflated_measured_and_verified() {
    let ramp: Vec<u8> = (0..64).collect();
    let zstd = |bytes: &[u8]| compress_to_vec(bytes, CompressionLevel::Uncompressed);
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&ramp).unwrap();
    for file in [supercompressed(2, &zstd(&ramp)), supercompressed(3, &zlib.finish().unwrap())] {
        assert!(Texture::parse(&file).unwrap().levels().eq([&ramp[..]]));
        assert_withstands_damage(&file);
    }

    let refused = |frame: &[u8]| refusal(&supercompressed(2, frame));
    assert_eq!(refused(&zstd(&[1; 60])), "mip level 0: it holds 60 bytes, not 64");
    assert!(refused(&zstd(&[1; 65])).ends_with("more than the 64 bytes expected"));
    let mut changed = zstd(&ramp);
    changed[20] ^= 1;
    assert!(refused(&changed).ends_with("its checksum does not match"));
    let mut greedy = zstd(&ramp);
    greedy[5] = 16 << 3;
    assert!(refused(&greedy).contains("window"), "{}", refused(&greedy));
}

#[test]
fn each_refusal_names_its_cause() {
    let file = file(&texture(TextureFormat::BC7, SHAPES[0]));
    assert_withstands_damage(&file);
    for (offset, value, cause) in [
        (12, 0, "as with Basis Universal"),
        (12, 999, "the KTX2 format"),
        (20, 60_000, "a side of 60000 pixels is over the limit of 32768"),
        (20, 30, "mip level 0: it has 288 bytes, but its size needs 384"),
        (32, u32::MAX, "over the limit of 1 GiB"),
        (36, 6, "a cube map needs flat, square faces"),
        (40, 6, "21x10 pixels cannot have 6 mip levels"),
        (44, 1, "BasisLZ is not supported"),
    ] {
        let message = refusal(&patched(&file, offset, &[value]));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(refusal(b"\x89PNG"), "this is neither a KTX2 nor a DDS file");
}
