use image::ExtendedColorType::Rgba8;
use image::codecs::bmp::BmpEncoder;
use image::codecs::webp::WebPEncoder;
use lysa_pixels::{Error, Flaw, Kind, Reader, decode};

use crate::{assert_robust, pixels};

#[test]
fn lossless_webp_keeps_every_value() {
    let rgba: Vec<u8> = (0..2 * 5 * 4).collect();
    let mut file = Vec::new();
    WebPEncoder::new_lossless(&mut file).encode(&rgba, 2, 5, Rgba8).unwrap();
    assert_eq!(pixels(&file).as_flattened(), rgba);
    let padding = usize::from(file[16] % 2);
    assert_robust(&file, padding);
    assert_eq!(decode(&file[..file.len() - padding - 1]), Err(Error::CutOff(Kind::WebP)));

    file[4] += 8;
    assert_eq!(pixels(&file).as_flattened(), rgba);
    assert_eq!(decode(&file).unwrap().flaws, [Flaw::NoEnd(Kind::WebP)]);
}

#[test]
fn webp_that_was_stripped_of_its_metadata_is_read() {
    let mut plain = Vec::new();
    WebPEncoder::new_lossless(&mut plain).encode(&[1, 2, 3, 4], 1, 1, Rgba8).unwrap();
    let announces_alpha_and_exif = b"VP8X\x0a\0\0\0\x18\0\0\0\0\0\0\0\0\0";
    let mut file = [&plain[..12], announces_alpha_and_exif, &plain[12..]].concat();
    file[4] += 18;
    assert_eq!(pixels(&file), [[1, 2, 3, 4]]);
    assert_eq!(decode(&file).unwrap().flaws, [Flaw::Metadata]);
}

#[test]
fn lossy_webp_is_close() {
    // 4x4 pixels of (200, 100, 50), from libwebp.
    let file = b"\x52\x49\x46\x46\x3e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x20\x32\x00\x00\x00\
        \xd0\x01\x00\x9d\x01\x2a\x04\x00\x04\x00\x00\xc0\x12\x25\xa0\x02\x74\xba\x01\xf8\
        \x00\x03\xb0\x00\xfe\xda\x26\xff\xee\xf3\x7e\xd3\xd7\xb4\xf5\xfd\x4c\xff\xf8\xca\
        \x9f\x20\x3f\xe3\x2a\x7f\xc5\xcc\x00\x00";
    for pixel in pixels(file) {
        assert!(pixel.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 3));
    }
}

#[test]
fn tga_rows_and_channels_are_put_in_order() {
    let header =
        |kind: u8, side: u8| [0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, side, 2, side, 24, 0];
    let plain = [&header(2, 0)[..], &[1, 2, 3, 4, 5, 6]].concat();
    assert_eq!(pixels(&plain), [[6, 5, 4, 255], [3, 2, 1, 255]]);
    assert_robust(&plain, 0);
    let run = |side| [&header(10, side)[..], &[0x81, 1, 2, 3]].concat();
    assert_eq!(pixels(&run(0)), [[3, 2, 1, 255]; 2]);
    assert!(matches!(Reader::new(&run(60)), Err(Error::TooShort { .. })));
}

#[test]
fn tga_alpha_that_is_not_there_is_opaque() {
    let header =
        |bits, alpha_bits| [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, bits, alpha_bits];
    let claiming_alpha = [&header(24, 8)[..], &[1, 2, 3]].concat();
    assert_eq!(pixels(&claiming_alpha), [[3, 2, 1, 255]]);
    assert_eq!(decode(&claiming_alpha).unwrap().flaws, [Flaw::AlphaBits]);
    assert_eq!(pixels(&[&header(32, 0)[..], &[1, 2, 3, 0]].concat()), [[3, 2, 1, 255]]);
    assert_eq!(pixels(&[&header(32, 0)[..], &[1, 2, 3, 9]].concat()), [[3, 2, 1, 9]]);
    assert_eq!(pixels(&[&header(32, 8)[..], &[1, 2, 3, 0]].concat()), [[3, 2, 1, 0]]);
}

/// The colours of the files below, which Pillow wrote.
const COUNTING: [[u8; 4]; 4] = [[1, 2, 3, 255], [4, 5, 6, 255], [7, 8, 9, 255], [10, 11, 12, 255]];

#[test]
fn bmp_rows_channels_and_palettes_are_put_in_order() {
    let plain = b"BMF\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x02\0\0\0\x02\0\0\0\x01\0\x18\0\0\0\0\0\
        \x10\0\0\0\xc4\x0e\0\0\xc4\x0e\0\0\0\0\0\0\0\0\0\0\
        \x09\x08\x07\x0c\x0b\x0a\0\0\x03\x02\x01\x06\x05\x04\0\0";
    let indexed = b"BMN\0\0\0\0\0\0\0\x46\0\0\0\x28\0\0\0\x02\0\0\0\x02\0\0\0\x01\0\x08\0\0\0\0\0\
        \x08\0\0\0\xc4\x0e\0\0\xc4\x0e\0\0\x04\0\0\0\x04\0\0\0\
        \x03\x02\x01\0\x06\x05\x04\0\x09\x08\x07\0\x0c\x0b\x0a\0\x02\x03\0\0\0\x01\0\0";
    for file in [&plain[..], indexed] {
        assert_eq!(pixels(file), COUNTING);
        assert_robust(file, 0);
    }
    let mut lying = *plain;
    (lying[19], lying[23]) = (0x20, 0x20);
    assert!(matches!(Reader::new(&lying), Err(Error::TooShort { .. })));
}

#[test]
fn bmp_alpha_counts_unless_all_of_it_is_zero() {
    for (alpha, wanted) in [([0, 9], [0, 9]), ([0, 0], [255, 255])] {
        let mut file = Vec::new();
        let rgba = [1, 2, 3, alpha[0], 4, 5, 6, alpha[1]];
        BmpEncoder::new(&mut file).encode(&rgba, 2, 1, Rgba8).unwrap();
        assert_eq!(pixels(&file), [[1, 2, 3, wanted[0]], [4, 5, 6, wanted[1]]]);
    }
}

#[test]
fn gif_keeps_its_colours_and_its_transparent_one() {
    let file = b"GIF89a\x02\0\x02\0\x81\0\0\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\
        \x21\xf9\x04\x01\0\0\x01\0\x2c\0\0\0\0\x02\0\x02\0\0\x08\x07\0\x01\x04\x10\x30\x20\x20\0\x3b";
    let mut wanted = COUNTING;
    wanted[1][3] = 0;
    assert_eq!(pixels(file), wanted);
    // The code that ends the data, an empty block and the trailer hold no pixels.
    assert_robust(file, 3);
}

/// A KTX2 file with one UASTC block of a single colour.
fn uastc(side: u32, color: [u8; 4]) -> Vec<u8> {
    const SOLID_MODE: u128 = 0x17;
    let header = [0, 1, side, side, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16, 0, 16, 0];
    let descriptor = [44, 0, 0x28_0002, 0x02_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX];
    let words = [&header[..], &level, &descriptor, &[0; 3]].concat();
    let mut file = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    file.extend(words.into_iter().flat_map(u32::to_le_bytes));
    file.extend((SOLID_MODE | (u128::from(u32::from_le_bytes(color)) << 5)).to_le_bytes());
    file
}

#[test]
fn basis_universal_is_transcoded() {
    let file = uastc(3, [10, 20, 30, 40]);
    assert_eq!(pixels(&file), [[10, 20, 30, 40]; 9]);
    assert_robust(&file, 0);
}

#[test]
fn basis_universal_says_if_it_has_two_channels() {
    const CHANNEL_AT: usize = 135;
    for (channel, wanted) in [(3, (false, true)), (5, (true, true)), (6, (true, false))] {
        let mut file = uastc(4, [10, 10, 10, 255]);
        file[CHANNEL_AT] = channel;
        let info = Reader::new(&file).unwrap().info();
        assert_eq!((info.two_channels, info.has_alpha), wanted);
    }
}

#[test]
fn basis_sizes_that_lie_are_refused() {
    assert!(matches!(Reader::new(&uastc(50000, [0; 4])), Err(Error::TooLarge { .. })));
    assert!(matches!(decode(&uastc(64, [0; 4])), Err(Error::Damaged { .. })));
    let mut inflating = uastc(4, [0; 4]);
    (inflating[44], inflating[99]) = (2, 0x7f);
    assert!(matches!(Reader::new(&inflating), Err(Error::Damaged { .. })));
}

#[test]
fn a_panic_in_a_decoder_is_an_error() {
    // The transcoder runs off the end of a last key and value that lack their padding.
    let mut file = uastc(4, [0; 4]);
    (file[56], file[60]) = (file.len() as u8, 7);
    file.extend(b"\x03\0\0\0a\0b");
    assert!(matches!(Reader::new(&file), Err(Error::Damaged { kind: Kind::Ktx2, .. })));
}
