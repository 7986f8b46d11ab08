//! BC6H, judged through the `dds` crate's decoder.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use bcn_encode::{ENCODER_VERSION, Error, HdrDecoder, HdrEncoder, Quality, TextureFormat};
use half::f16;

use crate::{QUALITIES, digest, noise};

const SIDE: u32 = 128;

fn decode_as(format: dds::Format, mut blocks: &[u8], width: u32, height: u32) -> Vec<f32> {
    let mut bytes = vec![0; (width * height * 12) as usize];
    let size = dds::Size::new(width, height);
    let view = dds::ImageViewMut::new(&mut bytes, size, dds::ColorFormat::RGB_F32).unwrap();
    dds::decode(&mut blocks, view, format, &dds::DecodeOptions::default()).unwrap();
    bytes.as_chunks().0.iter().map(|value| f32::from_ne_bytes(*value)).collect()
}

fn round_trip(quality: Quality, rgb: &[f32], width: u32, height: u32) -> Vec<f32> {
    let blocks = HdrEncoder::new(quality).encode(rgb, width, height).unwrap();
    decode_as(dds::Format::BC6H_UF16, &blocks, width, height)
}

/// The root of the mean squared difference between the bits of half floats.
fn error(a: &[f32], b: &[f32]) -> f64 {
    let bits = |value: &f32| f64::from(f16::from_f32(*value).to_bits());
    let sum: f64 = a.iter().zip(b).map(|(a, b)| (bits(a) - bits(b)).powi(2)).sum();
    (sum / a.len() as f64).sqrt()
}

/// A picture from the bits of each pixel's channels, as half floats.
fn picture(width: u32, height: u32, mut bits: impl FnMut(u32, u32, u32) -> u32) -> Vec<f32> {
    let value = |i| f16::from_bits(bits(i / 3 % width, i / 3 / width, i % 3).min(0x7BFF) as u16);
    (0..width * height * 3).map(value).map(f16::to_f32).collect()
}

/// Blocks that a straight edge divides into two ramps, each with its reach in steps of a half float.
fn edges() -> (Vec<f32>, Vec<u32>) {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut rgb, mut reaches) = (Vec::new(), Vec::new());
    for _ in 0..4000 {
        let reach = 4 << random.u32(..13);
        let spans = [(); 3].map(|()| reach >> random.u32(..3));
        let floor = random.u32(..0x7C00 - reach);
        let ends = [(); 4].map(|()| spans.map(|span| floor + random.u32(..span)));
        let (across, down, at) = (random.u32(..2), random.u32(..2), random.u32(2..4));
        rgb.extend(picture(4, 4, |x, y, c| {
            let (side, t) = (2 * usize::from(x * across + y * down >= at), (x * 5 + y * 3) % 8);
            (ends[side][c as usize] * (7 - t) + ends[side + 1][c as usize] * t) / 7
        }));
        reaches.push(reach);
    }
    (rgb, reaches)
}

fn pictures() -> [(&'static str, Vec<f32>); 3] {
    let mut random = fastrand::Rng::with_seed(2);
    [
        ("sky", picture(SIDE, SIDE, |x, y, c| 14000 + x * (3 + c) + y * (9 - 4 * c) + x * y / 16)),
        ("sun", picture(SIDE, SIDE, |x, y, c| 12000 + 900_000 / (20 + c + x.abs_diff(60) + y))),
        (
            "grain",
            picture(SIDE, SIDE, |x, y, _| 9000 + ((x / 3) ^ (y / 5)) * 90 + random.u32(..200)),
        ),
    ]
}

#[test]
fn arbitrary_blocks_decode_as_in_an_independent_decoder() {
    let formats = [
        (TextureFormat::BC6H, dds::Format::BC6H_UF16),
        (TextureFormat::BC6H_SIGNED, dds::Format::BC6H_SF16),
    ];
    for (format, theirs) in formats {
        for (width, height) in [(1_u32, 1_u32), (5, 3), (250, 130)] {
            let blocks = noise((width.div_ceil(4) * height.div_ceil(4) * 16) as usize, 1);
            let decoder = HdrDecoder::of(format).unwrap();
            let rgb = decoder.decode(&blocks, width, height).unwrap();
            assert!(rgb == decode_as(theirs, &blocks, width, height), "{format}");

            let mut halves = vec![0; rgb.len() / 3 * 8];
            decoder.decode_rgba16f_into(&blocks, width, height, &mut halves).unwrap();
            let rgba = rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 1.0]);
            assert!(rgba.flat_map(|value| f16::from_f32(value).to_le_bytes()).eq(halves));
        }
    }
    assert!(HdrDecoder::of(TextureFormat::BC7).is_none());
}

#[test]
fn every_flat_half_float_is_exact() {
    let rgb = picture(4, 4 * 0x7C00, |_, y, c| (y / 4 * [1, 7, 101][c as usize]) % 0x7C00);
    for quality in QUALITIES {
        assert!(round_trip(quality, &rgb, 4, 4 * 0x7C00) == rgb, "{quality:?}");
    }
}

#[test]
fn values_outside_the_range_are_stored_as_its_nearest_end() {
    let odd = [f32::NAN, -f32::NAN, f32::NEG_INFINITY, -1.0, -0.0, 1e-40, f32::INFINITY, 7e4, 3.0];
    let meant = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 65504.0, 65504.0, 3.0];
    let choices = noise(24 * 8 * 3, 4);
    for quality in QUALITIES {
        for (value, meant) in odd.into_iter().zip(meant) {
            assert_eq!(round_trip(quality, &[value; 3], 1, 1), [meant; 3]);
        }
        let [from_odd, from_meant] = [odd, meant].map(|values| {
            let rgb: Vec<_> = choices.iter().map(|&i| values[usize::from(i) % 9]).collect();
            round_trip(quality, &rgb, 24, 8)
        });
        assert_eq!(from_odd, from_meant);
        assert!(from_odd.iter().all(|value| (0.0..=65504.0).contains(value)));
    }
}

/// A bit in the wrong place of any mode would throw its blocks far off.
#[test]
fn all_fourteen_modes_are_used_and_hold_their_blocks() {
    let (rgb, reaches) = edges();
    let height = 4 * reaches.len() as u32;
    let blocks = HdrEncoder::new(Quality::Best).encode(&rgb, 4, height).unwrap();
    let mode = |block: &[u8]| if block[0] & 2 == 0 { block[0] & 1 } else { block[0] & 31 };
    assert_eq!(blocks.chunks(16).map(mode).collect::<BTreeSet<_>>().len(), 14);
    let decoded = decode_as(dds::Format::BC6H_UF16, &blocks, 4, height);
    for (i, reach) in reaches.into_iter().enumerate() {
        let error = error(&rgb[48 * i..][..48], &decoded[48 * i..][..48]);
        let limit = 4.0 + f64::from(reach) / 16.0;
        assert!(error < limit, "block {i}, mode {}: {error} of {reach}", mode(&blocks[16 * i..]));
    }
}

#[test]
fn error_is_small_and_never_rises_with_quality() {
    for ((name, rgb), limit) in pictures().into_iter().zip([4.0, 20.0, 70.0]) {
        let errors = QUALITIES.map(|quality| error(&rgb, &round_trip(quality, &rgb, SIDE, SIDE)));
        assert!(errors[0] < limit && errors.is_sorted_by(|a, b| a >= b), "{name}: {errors:?}");
    }
}

#[test]
fn partial_blocks_repeat_the_last_pixels() {
    let bits = |x: u32, y: u32, c: u32| 15000 + (x * x * 7 + y * 131 + c * x * y) % 900;
    let encoder = HdrEncoder::new(Quality::Balanced);
    for (width, height) in [(1_u32, 1_u32), (3, 9), (63, 5), (66, 7), (129, 10), (257, 2)] {
        let (wide, high) = (width.next_multiple_of(4), height.next_multiple_of(4));
        let padded = picture(wide, high, |x, y, c| bits(x.min(width - 1), y.min(height - 1), c));
        let blocks = encoder.encode(&picture(width, height, bits), width, height);
        assert_eq!(blocks, encoder.encode(&padded, wide, high), "{width}x{height}");
    }
}

#[test]
fn threads_row_pitch_and_neighbours_change_no_block() {
    let (width, height) = (301, 250);
    let bits = |x: u32, y: u32, c: u32| 9000 + (x / 37 % 2) * ((x * 97 + y * y + c * x * y) % 1500);
    let (rgb, encoder) = (picture(width, height, bits), HdrEncoder::new(Quality::High));
    let tight = encoder.encode(&rgb, width, height).unwrap();
    let mut padded = vec![9; 1280 * 63];
    encoder.parallel(true).row_pitch(1280).encode_into(&rgb, width, height, &mut padded).unwrap();
    for (tight, padded) in tight.chunks(76 * 16).zip(padded.chunks(1280)) {
        assert_eq!(padded, [tight, &[0; 64]].concat());
    }
    let decoder = HdrDecoder::new();
    let unpadded = decoder.row_pitch(1280).decode(&padded, width, height).unwrap();
    assert!(unpadded == decoder.decode(&tight, width, height).unwrap());
    for column in 0..75 {
        let alone = encoder.encode(&picture(4, 4, |x, y, c| bits(4 * column + x, y, c)), 4, 4);
        assert_eq!(alone.unwrap(), tight[16 * column as usize..][..16]);
    }
}

#[test]
fn the_output_is_that_of_this_encoder_version() {
    let rgb = edges().0;
    let encode = |quality| HdrEncoder::new(quality).encode(&rgb, 4, 16000).unwrap();
    let hash = digest(QUALITIES.into_iter().flat_map(encode));
    assert_eq!((ENCODER_VERSION, hash), (2, 12_204_205_931_116_522_028));
}

#[test]
fn wrong_buffers_and_cancelling_are_errors() {
    let (encoder, rgb) = (HdrEncoder::new(Quality::Fast), [0.0; 8 * 4 * 3]);
    let wrong = Error::ValueCount { width: 8, height: 5, per_pixel: 3, actual: 96 };
    assert_eq!(encoder.encode(&rgb, 8, 5), Err(wrong));
    assert!(matches!(encoder.encode(&rgb, u32::MAX, u32::MAX), Err(Error::ValueCount { .. })));
    let short = encoder.encode_into(&rgb, 8, 4, &mut [0; 16]);
    assert_eq!(short, Err(Error::BlockLength { expected: 32, actual: 16 }));
    assert!(matches!(encoder.row_pitch(16).encode(&rgb, 8, 4), Err(Error::RowPitch { .. })));
    let cancelled = encoder.progress(&|_| ControlFlow::Break(())).encode(&rgb, 8, 4);
    assert_eq!(cancelled, Err(Error::Cancelled));
    assert_eq!(encoder.encode(&[], 0, 8), Ok(Vec::new()));

    let huge = HdrDecoder::new().decode(&[0; 16], u32::MAX, u32::MAX);
    assert!(matches!(huge, Err(Error::BlockLength { .. })));
    let short = HdrDecoder::new().decode_rgba16f_into(&[0; 16], 4, 4, &mut [0; 64]);
    assert!(matches!(short, Err(Error::ValueCount { .. })));
}
