use bcn_encode::{Channels, Decoder, Error, Format, decode_into, psnr};

use crate::{FORMATS, noise};

fn independently_decoded(format: Format, blocks: &[u8], width: u32, height: u32) -> Vec<u8> {
    let format = match format {
        Format::Bc1 => dds::Format::BC1_UNORM,
        Format::Bc2 => dds::Format::BC2_UNORM,
        Format::Bc3 => dds::Format::BC3_UNORM,
        Format::Bc4 => dds::Format::BC4_UNORM,
        Format::Bc5 => dds::Format::BC5_UNORM,
        _ => dds::Format::BC7_UNORM,
    };
    let mut rgba = vec![0; (width * height * 4) as usize];
    let size = dds::Size::new(width, height);
    let view = dds::ImageViewMut::new(&mut rgba, size, dds::ColorFormat::RGBA_U8).unwrap();
    dds::decode(&mut &*blocks, view, format, &dds::DecodeOptions::default()).unwrap();
    rgba
}

#[test]
fn arbitrary_blocks_decode_as_in_an_independent_decoder() {
    for format in FORMATS {
        for (width, height) in [(1, 1), (4, 4), (5, 3), (250, 130)] {
            let mut blocks = noise(format.encoded_len(width, height), 1);
            if format == Format::Bc3 {
                // That decoder gives BC3 a three-colour mode, which the format does not have.
                blocks.chunks_mut(16).for_each(|block| (block[9], block[11]) = (200, 100));
            }
            let ours = Decoder::new(format).decode(&blocks, width, height).unwrap();
            let mut theirs = independently_decoded(format, &blocks, width, height);
            if format == Format::Bc4 {
                // That decoder shows one channel as grey, where a GPU gives red.
                theirs.chunks_mut(4).for_each(|pixel| pixel[1..3].fill(0));
            }
            // Only BC7 defines its rounding.
            let tolerance = u8::from(format != Format::Bc7);
            let worst = ours.iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= tolerance, "{format:?} {width}x{height} is off by {worst}");
        }
    }
}

#[test]
fn bc3_has_four_colours_whatever_the_order_of_its_endpoints() {
    let block = [255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 0b1110_0100, 0, 0, 0];
    let greys = [0, 255, 85, 170].map(|grey| [grey, grey, grey, 255]);
    assert_eq!(Decoder::new(Format::Bc3).decode(&block, 4, 1).unwrap(), greys.as_flattened());
}

#[test]
fn padded_rows_give_the_same_pixels_with_or_without_the_last_padding() {
    for format in FORMATS {
        let (row, tight) = (format.row_bytes(10), noise(format.encoded_len(10, 9), 2));
        let padded: Vec<u8> =
            tight.chunks(row).flat_map(|blocks| [blocks, &[7; 256][row..]].concat()).collect();
        let mut wanted = [0; 10 * 9 * 4];
        decode_into(&tight, 10, 9, format, &mut wanted).unwrap();
        let decoder = Decoder::new(format).row_pitch(256);
        assert_eq!(decoder.decode(&padded, 10, 9).unwrap(), wanted);
        assert_eq!(decoder.decode(&padded[..512 + row], 10, 9).unwrap(), wanted);
        assert_eq!(
            decoder.decode(&padded[..511 + row], 10, 9),
            Err(Error::BlockLength { expected: 512 + row, actual: 511 + row })
        );
    }
}

#[test]
fn sizes_are_checked_before_anything_is_allocated() {
    let decoder = Decoder::new(Format::Bc7);
    assert!(matches!(decoder.decode(&[0; 16], u32::MAX, u32::MAX), Err(Error::BlockLength { .. })));
    assert!(matches!(decoder.decode(&[0; 32], 4, 4), Err(Error::BlockLength { .. })));
    assert!(matches!(decoder.row_pitch(8).decode(&[0; 16], 4, 4), Err(Error::RowPitch { .. })));
    let short = decoder.decode_into(&[0; 16], 4, 4, &mut [0; 60]);
    assert!(matches!(short, Err(Error::PixelLength { .. })));
    assert_eq!(decoder.decode(&[], 0, 8), Ok(Vec::new()));
}

#[test]
fn psnr_covers_the_channels_asked_for() {
    let (a, b) = ([10, 20, 30, 40], [10, 21, 30, 43]);
    let decibels = |channels| (psnr(&a, &b, channels).unwrap() * 100.0).round() / 100.0;
    assert_eq!(decibels(Channels::R), f64::INFINITY);
    assert_eq!(decibels(Channels::Rg), 51.14);
    assert_eq!(decibels(Channels::Rgb), 52.9);
    assert_eq!(decibels(Channels::Rgba), 44.15);
    assert_eq!(psnr(&a, &[0; 8], Channels::Rgb), None);
}
