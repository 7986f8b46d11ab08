//! Random data must decode as it does in an independent decoder.

use dds::{ColorFormat, Format, ImageViewMut, Size};
use lysa_texture_decode::{Decoder, Error, level_floats, level_rgba8};
use lysa_texture_format::{RowPitch, Shape, Texture, TextureFormat};

fn random(format: TextureFormat, width: u32, height: u32) -> Vec<u8> {
    let mut bytes = vec![0; Shape::flat(width, height).level_len(format, 0) as usize];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

#[test]
fn floats_equal_those_of_another_decoder() {
    for (format, theirs) in [
        (TextureFormat::BC6H, Format::BC6H_UF16),
        (TextureFormat::BC6H_SIGNED, Format::BC6H_SF16),
        (TextureFormat::RGB9E5, Format::R9G9B9E5_SHAREDEXP),
        (TextureFormat::RG11B10_FLOAT, Format::R11G11B10_FLOAT),
        (TextureFormat::RG16_FLOAT, Format::R16G16_FLOAT),
        (TextureFormat::RGBA16_FLOAT, Format::R16G16B16A16_FLOAT),
        (TextureFormat::RGBA32_FLOAT, Format::R32G32B32A32_FLOAT),
    ] {
        let (stored, mut wanted) = (random(format, 61, 30), vec![0; 16 * 61 * 30]);
        let view = ImageViewMut::new(&mut wanted, Size::new(61, 30), ColorFormat::RGBA_F32);
        dds::decode(&mut &stored[..], view.unwrap(), theirs, &Default::default()).unwrap();
        let floats = Decoder::of(format).unwrap().floats(&stored, 61, 30).unwrap();
        assert_eq!(4 * floats.len(), wanted.len());
        for (ours, &theirs) in floats.into_iter().zip(wanted.as_chunks().0) {
            let theirs = f32::from_ne_bytes(theirs);
            assert!(
                ours == theirs || ours.is_nan() && theirs.is_nan(),
                "{format}: {ours} {theirs}"
            );
        }
    }
}

#[test]
fn padded_rows_give_the_same_pixels_and_a_wrong_length_is_refused() {
    for format in [TextureFormat::BC7, TextureFormat::B5G6R5, TextureFormat::BC6H] {
        let decode = |decoder: Decoder, stored: &[u8]| match decoder.is_hdr() {
            true => decoder.halves(stored, 9, 7),
            false => decoder.rgba8(stored, 9, 7),
        };
        let (decoder, tight) = (Decoder::of(format).unwrap(), random(format, 9, 7));
        let rows = tight.chunks(RowPitch::Tight.layout(format, 9, 7, 0).row_bytes as usize);
        let row_len = rows.clone().next().unwrap().len();
        let (padded, pitched) = (rows.collect::<Vec<_>>().join(&0), decoder.row_pitch(row_len + 1));
        assert_eq!(decode(pitched, &padded).unwrap(), decode(decoder, &tight).unwrap());
        for (decoder, stored) in
            [(decoder, &padded[..]), (pitched, &padded[1..]), (decoder.row_pitch(0), &padded)]
        {
            assert!(matches!(decode(decoder, stored), Err(Error::Length { .. })), "{format}");
        }
    }
}

#[test]
fn astc_layers_follow_one_another_and_an_illegal_block_is_an_error() {
    let flat = |grey: u8| [&[0xfc, 0xfd][..], &[0xff; 6], &[grey; 6], &[0xff; 2]].concat();
    let (format, shape) =
        (TextureFormat::ASTC_6X6_SRGB, Shape { layers: Some(2), ..Shape::flat(5, 1) });
    let texture = Texture::new(format, shape, [[flat(7), flat(90)].concat()]).unwrap();
    let wanted = [[7, 7, 7, 255].repeat(5), [90, 90, 90, 255].repeat(5)].concat();
    assert_eq!(level_rgba8(&texture, 0), Ok(wanted));
    assert_eq!(level_floats(&texture, 0), Err(Error::NotFloats(format)));
    assert_eq!(level_rgba8(&texture, 1), Err(Error::NoSuchLevel { level: 1, count: 1 }));
    let damaged = [flat(7), vec![0; 16]].concat();
    assert_eq!(Decoder::of(format).unwrap().rgba8(&damaged, 6, 12), Err(Error::IllegalBlock(6)));
    assert!(Decoder::of(TextureFormat::ASTC_6X5).is_none());
}
