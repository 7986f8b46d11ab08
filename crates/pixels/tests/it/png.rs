use lysa_pixels::{Error, Flaw, Kind, Reader, decode};

use crate::{assert_robust, pixels};

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const RGBA: u8 = 6;

type Chunk<'a> = (&'a [u8; 4], &'a [u8]);

/// `kind` is the depth, colour type and interlacing. Each of `rows` starts with its filter.
fn png(size: [u32; 2], kind: [u8; 3], chunks: &[Chunk<'_>], rows: &[u8]) -> Vec<u8> {
    let header =
        [size.map(u32::to_be_bytes).as_flattened(), &[kind[0], kind[1], 0, 0, kind[2]]].concat();
    let data = miniz_oxide::deflate::compress_to_vec_zlib(rows, 6);
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    let all = [&[(b"IHDR", &header[..])], chunks, &[(b"IDAT", &data), (b"IEND", &[])]].concat();
    for (name, content) in all {
        let body = [name, content].concat();
        file.extend((content.len() as u32).to_be_bytes());
        file.extend(&body);
        file.extend(crc32fast::hash(&body).to_be_bytes());
    }
    file
}

#[test]
fn every_colour_type_and_depth_becomes_rgba() {
    let palette: Chunk = (b"PLTE", &[1, 2, 3, 4, 5, 6]);
    let check = |depth, color_type, chunks: &[Chunk<'_>], row: &[u8], wanted: [[u8; 4]; 2]| {
        let file = png([2, 1], [depth, color_type, 0], chunks, &[&[0], row].concat());
        assert_eq!(pixels(&file), wanted, "type {color_type}, {depth} bits");
    };
    check(1, GREY, &[], &[0x40], [[0, 0, 0, 255], [255; 4]]);
    check(4, GREY, &[], &[0x1f], [[17, 17, 17, 255], [255; 4]]);
    check(8, GREY, &[(b"tRNS", &[0, 9])], &[9, 7], [[9, 9, 9, 0], [7, 7, 7, 255]]);
    check(16, GREY, &[], &[0, 200, 255, 255], [[1, 1, 1, 255], [255; 4]]);
    check(8, GREY_ALPHA, &[], &[100, 128, 0, 0], [[100, 100, 100, 128], [0; 4]]);
    check(16, GREY_ALPHA, &[], &[9, 9, 8, 8, 0, 0, 0, 0], [[9, 9, 9, 8], [0; 4]]);
    check(8, RGB, &[], &[1, 2, 3, 4, 5, 6], [[1, 2, 3, 255], [4, 5, 6, 255]]);
    let key: Chunk = (b"tRNS", &[0, 4, 0, 5, 0, 6]);
    check(8, RGB, &[key], &[1, 2, 3, 4, 5, 6], [[1, 2, 3, 255], [4, 5, 6, 0]]);
    check(16, RGB, &[], &[1, 1, 2, 2, 3, 3].repeat(2), [[1, 2, 3, 255]; 2]);
    check(8, RGBA, &[], &[1, 2, 3, 4, 5, 6, 7, 8], [[1, 2, 3, 4], [5, 6, 7, 8]]);
    check(16, RGBA, &[], &[1, 1, 2, 2, 3, 3, 4, 4].repeat(2), [[1, 2, 3, 4]; 2]);
    check(2, PALETTE, &[palette], &[0x40], [[4, 5, 6, 255], [1, 2, 3, 255]]);
    check(8, PALETTE, &[palette, (b"tRNS", &[7])], &[0, 1], [[1, 2, 3, 7], [4, 5, 6, 255]]);
}

#[test]
fn colour_space_chunks_change_no_value() {
    for chunk in [(b"sRGB", &[0][..]), (b"gAMA", &100_000_u32.to_be_bytes()), (b"iCCP", b"bad")] {
        let file = png([1, 1], [8, RGB, 0], &[chunk], &[0, 128, 128, 255]);
        assert_eq!(pixels(&file), [[128, 128, 255, 255]]);
    }
}

#[test]
fn interlaced_pixels_land_in_place() {
    // Passes 1, 5, 6 (twice) and 7 (twice) of a 2x4 image.
    let passes = [0, 0, 0, 4, 0, 1, 0, 5, 0, 2, 3, 0, 6, 7];
    let file = png([2, 4], [8, GREY, 1], &[], &passes);
    assert_eq!(pixels(&file), [0, 1, 2, 3, 4, 5, 6, 7].map(|grey| [grey, grey, grey, 255]));
    assert_robust(&file, 12);
}

#[test]
fn cuts_are_refused() {
    let file = png([2, 2], [8, RGB, 0], &[], &[0, 1, 2, 3, 4, 5, 6].repeat(2));
    assert_robust(&file, 12);
    assert_eq!(Reader::new(&file[..file.len() - 20]).err(), Some(Error::CutOff(Kind::Png)));
}

#[test]
fn a_wrong_checksum_is_only_a_flaw() {
    let chunks: [Chunk; 2] = [(b"PLTE", &[1, 2, 3, 4, 5, 6]), (b"tRNS", &[7])];
    let sound = png([2, 1], [8, PALETTE, 0], &chunks, &[0, 0, 1]);
    for (name, end) in [(b"IHDR", 33), (b"PLTE", 51), (b"tRNS", 64), (b"IDAT", sound.len() - 12)] {
        let mut file = sound.clone();
        file[end - 1] ^= 1;
        assert_eq!(pixels(&file), [[1, 2, 3, 7], [4, 5, 6, 255]]);
        assert_eq!(decode(&file).unwrap().flaws, [Flaw::BadChecksum(*name)]);
    }
}

#[test]
fn damaged_pixels_are_not_taken_for_a_wrong_checksum() {
    let rows = Vec::from_iter((0..16 * 17).map(|at: u32| (at % 17 * (at / 40)) as u8));
    let sound = png([16, 16], [8, GREY, 0], &[], &rows);
    let wanted = decode(&sound).unwrap().rgba;
    for bit in 41 * 8..(sound.len() - 16) * 8 {
        let mut file = sound.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        assert!(decode(&file).ok().is_none_or(|image| image.rgba == wanted), "bit {bit}");
    }
}

#[test]
fn faults_around_the_pixels_are_passed_over() {
    let with = |chunks: &[Chunk<'_>]| {
        png([1, 2], [8, GREY, 0], &[chunks, &[(b"tRNS", &[0, 9])]].concat(), &[0, 7, 0, 9])
    };
    let (sound, text) = (with(&[]), with(&[(b"tEXt", b"a\0b")]));
    let (up_to_end, text_chunk) = (&sound[..sound.len() - 12], &text[33..48]);
    let mut bad_text = text.clone();
    bad_text[41] ^= 1;
    let empty_pixels = b"\0\0\0\0IDAT\x35\xaf\x06\x1e";
    let no_end = Some(Flaw::NoEnd(Kind::Png));
    for (file, flaw) in [
        ([&sound[..], b"trailer"].concat(), None),
        (with(&[(b"a1b2", b"x")]), None),
        (up_to_end.to_vec(), no_end),
        (sound[..sound.len() - 7].to_vec(), no_end),
        ([up_to_end, &text_chunk[..10]].concat(), no_end),
        ([up_to_end, &[0; 40]].concat(), no_end),
        (bad_text, Some(Flaw::BadChunk(*b"tEXt"))),
        (with(&[(b"fcTL", &[1; 26])]), Some(Flaw::BadChunk(*b"fcTL"))),
        (with(&[(b"PLTE", &[])]), Some(Flaw::BadChunk(*b"PLTE"))),
        ([&sound[..8], text_chunk, &sound[8..]].concat(), Some(Flaw::ChunkOrder)),
        ([&sound[..47], empty_pixels, text_chunk, &sound[47..]].concat(), Some(Flaw::ChunkOrder)),
    ] {
        assert_eq!(pixels(&file), [[7, 7, 7, 255], [9, 9, 9, 0]], "{flaw:?}");
        assert_eq!(decode(&file).unwrap().flaws, Vec::from_iter(flaw));
    }
}

#[test]
fn a_cut_between_two_chunks_of_pixels_is_still_a_cut() {
    let half = png([1, 2], [8, GREY, 0], &[], &[0, 7]);
    assert_eq!(Reader::new(&half[..half.len() - 12]).err(), Some(Error::CutOff(Kind::Png)));
}

#[test]
fn a_ragged_palette_is_named() {
    let file = png([1, 1], [8, PALETTE, 0], &[(b"PLTE", &[1, 2, 3, 4])], &[0, 0]);
    assert!(decode(&file).unwrap_err().to_string().ends_with("its palette ends within a colour"));
}

#[test]
fn sizes_that_lie_are_refused() {
    let claiming = |size| png(size, [8, RGBA, 0], &[], &[0; 5]);
    let from_header = |size| Reader::new(&claiming(size)).unwrap_err();
    assert_eq!(from_header([16385, 1]), Error::TooLarge { width: 16385, height: 1 });
    assert!(matches!(from_header([16384, 16384]), Error::TooShort { .. }));
    let file = claiming([1, 3]);
    let mut reader = Reader::new(&file).unwrap();
    let error = reader.read_rows(&mut [0; 8]).unwrap_err();
    assert_eq!(reader.read_rows(&mut [0; 4]), Err(error));
}

#[test]
fn the_best_compressed_file_is_not_taken_for_a_lie() {
    let file = png([4096, 4096], [1, GREY, 0], &[], &vec![0; 513 * 4096]);
    assert_eq!(Reader::new(&file).unwrap().info().height, 4096);
}
