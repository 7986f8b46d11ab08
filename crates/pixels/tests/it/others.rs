use image::ExtendedColorType::Rgba8;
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
