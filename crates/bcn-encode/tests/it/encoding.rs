//! The encoder, judged through the `dds` crate's decoder and beside its encoder.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use bcn_encode::{ENCODER_VERSION, Encoder, Error, Format, Quality, encode_into};

use crate::pictures::{self, SIDE};
use crate::{FORMATS, QUALITIES, digest, noise};

/// The `dds` crate's name for a format, and how many channels it holds.
fn described(format: Format) -> (dds::Format, usize) {
    match format {
        Format::Bc1 => (dds::Format::BC1_UNORM, 3),
        Format::Bc2 => (dds::Format::BC2_UNORM, 4),
        Format::Bc3 => (dds::Format::BC3_UNORM, 4),
        Format::Bc4 => (dds::Format::BC4_UNORM, 1),
        Format::Bc5 => (dds::Format::BC5_UNORM, 2),
        _ => (dds::Format::BC7_UNORM, 4),
    }
}

pub fn decode(mut blocks: &[u8], width: u32, height: u32, format: Format) -> Vec<u8> {
    let mut rgba = vec![0; (width * height * 4) as usize];
    let size = dds::Size::new(width, height);
    let view = dds::ImageViewMut::new(&mut rgba, size, dds::ColorFormat::RGBA_U8).unwrap();
    dds::decode(&mut blocks, view, described(format).0, &dds::DecodeOptions::default()).unwrap();
    rgba
}

fn round_trip(encoder: Encoder<'_>, format: Format, rgba: &[u8]) -> Vec<u8> {
    decode(&encoder.encode(rgba, SIDE, SIDE).unwrap(), SIDE, SIDE, format)
}

pub fn squared_error(a: &[u8], b: &[u8], channel: usize) -> u64 {
    a.iter().zip(b).skip(channel).step_by(4).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum()
}

pub fn psnr(source: &[u8], decoded: &[u8], format: Format) -> f64 {
    let channels = described(format).1;
    let error: u64 = (0..channels).map(|c| squared_error(source, decoded, c)).sum();
    10.0 * (65025.0 * (source.len() / 4 * channels) as f64 / error as f64).log10()
}

fn psnr_at(rgba: &[u8], format: Format, quality: Quality) -> f64 {
    psnr(rgba, &round_trip(Encoder::new(format, quality), format, rgba), format)
}

#[test]
fn psnr_never_falls_as_quality_rises() {
    for (name, rgba) in pictures::all() {
        for format in FORMATS {
            let scores = QUALITIES.map(|quality| psnr_at(&rgba, format, quality));
            assert!(scores.is_sorted(), "{name} in {format:?}: {scores:?}");
        }
    }
}

/// Mode 6 can hold any greys within 14 levels, on a line that overshoots them.
#[test]
fn gentle_grey_gradients_are_nearly_exact_in_bc7() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut rgba = Vec::new();
    for _ in 0..SIDE * SIDE / 16 {
        let (floor, range) = (random.u8(10..230), random.u8(4..=12));
        rgba.extend((0..16).map(|i| floor + i * range / 15).flat_map(|v| [v, v, v, 255]));
    }
    for quality in [Quality::High, Quality::Best] {
        let blocks = Encoder::new(Format::Bc7, quality).encode(&rgba, 4, SIDE * SIDE / 4).unwrap();
        let psnr = psnr(&rgba, &decode(&blocks, 4, SIDE * SIDE / 4, Format::Bc7), Format::Bc7);
        assert!(psnr > 65.0, "{quality:?}: {psnr}");
    }
}

/// A flat normal map is the common case: its 127 or 128 lies at a tie in BC1's midpoint.
#[test]
fn no_flat_colour_gets_worse_as_quality_rises() {
    for format in FORMATS {
        for value in 0..=255 {
            for colour in [[value; 4], [value, value, 255, 255]] {
                let rgba = colour.repeat(16);
                let scores = QUALITIES.map(|quality| {
                    let blocks = Encoder::new(format, quality).encode(&rgba, 4, 4).unwrap();
                    psnr(&rgba, &decode(&blocks, 4, 4, format), format)
                });
                assert!(scores.is_sorted(), "{colour:?} in {format:?}: {scores:?}");
            }
        }
    }
}

#[test]
fn mean_psnr_holds_its_floors() {
    let floors = [
        (Format::Bc1, [32.8, 33.15, 33.45, 33.6, 33.65]),
        (Format::Bc2, [33.8, 34.15, 34.45, 34.6, 34.62]),
        (Format::Bc3, [33.8, 34.15, 34.45, 34.6, 34.65]),
        (Format::Bc4, [49.15, 49.2, 49.85, 50.25, 50.4]),
        (Format::Bc5, [49.5, 49.55, 50.15, 50.55, 50.65]),
        (Format::Bc7, [39.45, 40.5, 42.0, 42.6, 43.1]),
    ];
    let pictures = pictures::all();
    for (format, floors) in floors {
        for (quality, floor) in QUALITIES.into_iter().zip(floors) {
            let sum: f64 =
                pictures.iter().map(|(_, rgba)| psnr_at(rgba, format, quality).min(70.0)).sum();
            let mean = sum / pictures.len() as f64;

            assert!(mean >= floor, "{format:?} at {quality:?}: {mean:.2} dB, below {floor}");
        }
    }
}

#[test]
fn high_quality_matches_an_independent_encoder() {
    for rgba in [pictures::grainy(), pictures::patches()] {
        for format in FORMATS {
            let mut options = dds::EncodeOptions::default();
            options.quality = dds::CompressionQuality::Fast;
            let view =
                dds::ImageView::new(&rgba, dds::Size::new(SIDE, SIDE), dds::ColorFormat::RGBA_U8);
            let mut blocks = Vec::new();
            dds::encode(&mut blocks, view.unwrap(), described(format).0, None, &options).unwrap();
            let theirs = psnr(&rgba, &decode(&blocks, SIDE, SIDE, format), format);
            let ours = psnr_at(&rgba, format, Quality::High);
            assert!(ours >= theirs, "{format:?}: {ours:.2} dB against {theirs:.2}");
        }
    }
}

#[test]
fn opaque_pictures_stay_opaque() {
    for (name, mut rgba) in pictures::all() {
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
        for format in [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc7] {
            for quality in QUALITIES {
                let decoded = round_trip(Encoder::new(format, quality), format, &rgba);
                assert_eq!(
                    squared_error(&rgba, &decoded, 3),
                    0,
                    "{name} in {format:?} at {quality:?}"
                );
            }
        }
    }
}

#[test]
fn single_colours_are_exact_in_bc7_bc4_and_bc5_and_close_in_bc1() {
    // 256 blocks in a row, in which every channel takes every value.
    let colour = |block: u8| [block, block.wrapping_mul(7), 255 - block, block.wrapping_mul(29)];
    let rgba: Vec<u8> = (0..4 * 1024).flat_map(|i| colour((i % 1024 / 4) as u8)).collect();
    for (format, tolerance) in
        [(Format::Bc7, 0), (Format::Bc4, 0), (Format::Bc5, 0), (Format::Bc1, 2)]
    {
        for quality in QUALITIES {
            let blocks = Encoder::new(format, quality).encode(&rgba, 1024, 4).unwrap();
            let decoded = decode(&blocks, 1024, 4, format);
            let differences =
                rgba.iter().zip(&decoded).enumerate().filter(|(i, _)| i % 4 < described(format).1);
            let worst = differences.map(|(_, (a, b))| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= tolerance, "{format:?} at {quality:?} is off by {worst}");
        }
    }
}

#[test]
fn black_and_white_patterns_are_exact() {
    let bits = noise((SIDE * SIDE) as usize, 7);
    let rgba: Vec<u8> = bits.iter().flat_map(|bit| [bit % 2 * 255; 4]).collect();
    for format in FORMATS {
        for quality in QUALITIES {
            assert_eq!(psnr_at(&rgba, format, quality), f64::INFINITY, "{format:?} at {quality:?}");
        }
    }
}

#[test]
fn punch_through_makes_holes_and_ignores_their_colour() {
    let rgba = pictures::decal();
    let mut other_holes = rgba.clone();
    other_holes
        .chunks_exact_mut(4)
        .filter(|pixel| pixel[3] < 100)
        .for_each(|pixel| pixel[..3].fill(255));
    for quality in QUALITIES {
        let encoder = Encoder::new(Format::Bc1, quality).punch_through(100);
        let decoded = round_trip(encoder, Format::Bc1, &rgba);
        for (source, decoded) in rgba.chunks_exact(4).zip(decoded.chunks_exact(4)) {
            assert_eq!(decoded[3], if source[3] < 100 { 0 } else { 255 });
            assert!(source[3] < 100 || (0..3).all(|c| source[c].abs_diff(decoded[c]) < 20));
        }
        assert!(decoded == round_trip(encoder, Format::Bc1, &other_holes));
    }
}

#[test]
fn a_heavier_channel_gets_less_error() {
    let rgba = noise((SIDE * SIDE * 4) as usize, 8);
    for format in [Format::Bc1, Format::Bc7] {
        for quality in QUALITIES {
            let encoder = Encoder::new(format, quality);
            let even = round_trip(encoder, format, &rgba);
            assert!(
                even == round_trip(encoder.weights([8.0; 4]), format, &rgba),
                "only ratios matter"
            );
            for channel in 0..described(format).1 {
                let weights = std::array::from_fn(|c| if c == channel { 20.0 } else { 1.0 });
                let weighted = round_trip(encoder.weights(weights), format, &rgba);
                let errors =
                    [&weighted, &even].map(|decoded| squared_error(&rgba, decoded, channel));
                assert!(
                    errors[0] * 2 < errors[1],
                    "{format:?} at {quality:?}, channel {channel}: {errors:?}"
                );
            }
        }
    }
}

#[test]
fn a_heavy_alpha_keeps_a_bc7_cut_out_hard() {
    let mut rgba = pictures::grainy();
    for (pixel, decal) in rgba.chunks_exact_mut(4).zip(pictures::decal().chunks_exact(4)) {
        pixel[3] = if decal[3] < 128 { 0 } else { 255 };
    }
    for quality in QUALITIES {
        let encoder = Encoder::new(Format::Bc7, quality).weights([1.0, 1.0, 1.0, 64.0]);
        let decoded = round_trip(encoder, Format::Bc7, &rgba);
        let worst = rgba
            .iter()
            .zip(&decoded)
            .skip(3)
            .step_by(4)
            .map(|(a, b)| a.abs_diff(*b))
            .max()
            .unwrap();
        assert!(worst <= 2, "alpha is off by {worst} at {quality:?}");
    }
}

#[test]
fn any_size_gives_the_blocks_of_the_image_with_its_edges_repeated() {
    for (width, height) in [(1, 1), (2, 7), (5, 3), (13, 10), (128, 6), (131, 5), (1, 70)] {
        let rgba = noise(width * height * 4, 9);
        let pixel =
            |x: usize, y: usize| &rgba[(y.min(height - 1) * width + x.min(width - 1)) * 4..][..4];
        for format in FORMATS {
            let encoder = Encoder::new(format, Quality::Balanced);
            let blocks = encoder.encode(&rgba, width as u32, height as u32).unwrap();
            for (i, block) in blocks.chunks(format.block_bytes()).enumerate() {
                let (x, y) = (i % width.div_ceil(4) * 4, i / width.div_ceil(4) * 4);
                let alone: Vec<u8> =
                    (0..16).flat_map(|k| pixel(x + k % 4, y + k / 4)).copied().collect();
                assert_eq!(
                    block,
                    encoder.encode(&alone, 4, 4).unwrap(),
                    "{format:?} {width}x{height}"
                );
            }
        }
    }
}

#[test]
fn threads_and_row_pitch_change_no_block() {
    let (width, height) = (SIDE * 3, SIDE * 4);
    let rgba = pictures::all().map(|(_, rgba)| rgba).concat().repeat(2);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for format in FORMATS {
        let mut tight = vec![0; format.encoded_len(width, height)];
        encode_into(&rgba, width, height, format, Quality::Balanced, &mut tight).unwrap();
        let (row, mut padded) = (format.row_bytes(width), vec![0xAA; 2048 * height as usize / 4]);
        let encoder = Encoder::new(format, Quality::Balanced).row_pitch(2048).parallel(true);
        pool.install(|| encoder.encode_into(&rgba, width, height, &mut padded)).unwrap();
        for (tight, padded) in tight.chunks(row).zip(padded.chunks(2048)) {
            assert_eq!(tight, &padded[..row]);
            assert!(padded[row..].iter().all(|&byte| byte == 0));
        }
    }
}

/// Holds the bytes equal across machines, and makes a change of output come with a new version.
#[test]
fn the_output_is_that_of_this_encoder_version() {
    let mut bytes = Vec::new();
    for (_, rgba) in pictures::all() {
        for format in FORMATS {
            for quality in QUALITIES {
                bytes.extend(Encoder::new(format, quality).encode(&rgba, SIDE, SIDE).unwrap());
            }
        }
    }
    assert_eq!((ENCODER_VERSION, digest(bytes)), (2, 5_675_857_982_930_002_461));
}

#[test]
fn progress_counts_every_block_and_can_cancel() {
    let rgba = vec![7; 1024 * 250 * 4];
    let (done, limit) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let report = |blocks| {
        let within =
            done.fetch_add(blocks, Ordering::Relaxed) + blocks < limit.load(Ordering::Relaxed);
        if within { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let encoder = Encoder::new(Format::Bc7, Quality::Fast).progress(&report);
    encoder.parallel(true).encode(&rgba, 1024, 250).unwrap();
    assert_eq!(done.swap(0, Ordering::Relaxed), 256 * 63);

    limit.store(1, Ordering::Relaxed);
    assert_eq!(encoder.encode(&rgba, 1024, 250), Err(Error::Cancelled));
    assert!(done.load(Ordering::Relaxed) < 256 * 63 / 2);
}

#[test]
fn wrong_buffers_and_options_are_errors() {
    let (encoder, rgba) = (Encoder::new(Format::Bc1, Quality::Fast), [0; 8 * 4 * 4]);
    assert_eq!(
        encoder.encode(&rgba, 8, 5),
        Err(Error::PixelLength { width: 8, height: 5, actual: 128 })
    );
    assert!(matches!(encoder.encode(&rgba, u32::MAX, u32::MAX), Err(Error::PixelLength { .. })));
    assert_eq!(
        encoder.encode_into(&rgba, 8, 4, &mut [0; 8]),
        Err(Error::BlockLength { expected: 16, actual: 8 })
    );
    assert_eq!(
        encoder.row_pitch(15).encode(&rgba, 8, 4),
        Err(Error::RowPitch { pitch: 15, row: 16 })
    );
    assert!(matches!(
        encoder.row_pitch(usize::MAX).encode(&rgba, 8, 4),
        Err(Error::BlockLength { .. })
    ));
    for weight in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(
            encoder.weights([1.0, weight, 1.0, 1.0]).encode(&rgba, 8, 4),
            Err(Error::Weights)
        );
    }
    assert_eq!(encoder.encode(&[], 0, 9), Ok(Vec::new()));
}
