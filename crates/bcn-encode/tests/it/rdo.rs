//! Rate-distortion optimisation, judged through the `dds` crate's decoder and a real compressor.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use bcn_encode::{
    Compressor, ENCODER_VERSION, Encoder, Error, Format, MILD_RDO_LAMBDA, Protection, Quality,
    encode_rdo_into, rdo_window_rows,
};

use crate::encoding::{decode, psnr, squared_error};
use crate::pictures::{self, SIDE};
use crate::{FORMATS, QUALITIES, digest, noise};

fn balanced(format: Format) -> Encoder<'static> {
    Encoder::new(format, Quality::Balanced)
}

fn shipping(encoder: Encoder<'_>, protection: Protection) -> Encoder<'_> {
    encoder.rdo(MILD_RDO_LAMBDA).rdo_protection(protection).rdo_compressor(Compressor::Frames)
}

/// The compressed length and the PSNR.
fn measure(encoder: Encoder<'_>, format: Format, rgba: &[u8]) -> (usize, f64) {
    let blocks = encoder.encode(rgba, SIDE, SIDE).unwrap();
    let decoded = decode(&blocks, SIDE, SIDE, format);
    (lysa_frames::zstd::compress(&blocks).len(), psnr(rgba, &decoded, format))
}

/// An image of any size, made of a picture's pixels. Its copies do not line up with blocks.
fn spread(picture: &[u8], width: u32, height: u32) -> Vec<u8> {
    let pixel = |i: u32| {
        let (x, y) = (i % width % (SIDE - 1), i / width % (SIDE - 3));
        &picture[4 * (y * SIDE + x) as usize..][..4]
    };
    (0..width * height).flat_map(pixel).copied().collect()
}

#[test]
fn a_greater_lambda_gives_smaller_files_for_a_little_error() {
    let rgba = pictures::grainy();
    for format in FORMATS {
        for quality in QUALITIES {
            let [plain, mild, strong] = [0.0, 30.0, 90.0]
                .map(|lambda| measure(Encoder::new(format, quality).rdo(lambda), format, &rgba));
            let figures = format!("{format:?} {quality:?}: {plain:?} {mild:?} {strong:?}");
            assert!(mild.0 < plain.0 && strong.0 < mild.0, "{figures}");
            assert!(strong.0 * 10 < plain.0 * 7, "{figures}");
            assert!(mild.1 > strong.1 && strong.1 > 27.0, "{figures}");
        }
    }
}

/// No block can save more bits than it has, which bounds what it may lose.
#[test]
fn any_size_stays_within_the_error_that_lambda_allows() {
    for (name, picture) in pictures::all() {
        for (width, height) in [(1, 1), (3, 70), (70, 2), (37, 23), (64, 64)] {
            let rgba = spread(&picture, width, height);
            for format in FORMATS {
                let [plain, smaller] = [0.0, 2.0].map(|lambda| {
                    let mut blocks = vec![0; format.encoded_len(width, height)];
                    encode_rdo_into(
                        &rgba,
                        width,
                        height,
                        format,
                        Quality::High,
                        lambda,
                        &mut blocks,
                    )
                    .unwrap();
                    let decoded = decode(&blocks, width, height, format);
                    let channels = if format == Format::Bc4 { 1 } else { 2 };
                    (0..channels).map(|c| squared_error(&rgba, &decoded, c)).sum::<u64>()
                });
                let allowed = 2 * 8 * format.encoded_len(width, height) as u64;
                // Error may also move here from the channels and pixels that are not counted.
                assert!(smaller <= 2 * plain + allowed, "{name} {width}x{height} in {format:?}");
            }
        }
    }
}

#[test]
fn lambda_0_is_the_plain_encoder_and_a_bad_one_is_an_error() {
    let rgba = pictures::decal();
    for format in FORMATS {
        let encode = |encoder: Encoder<'_>| encoder.encode(&rgba, SIDE, SIDE);
        let off = balanced(format).rdo(0.0).rdo_protection(Protection::Normals);
        assert!(encode(off) == encode(balanced(format)));
        for lambda in [-1.0, f32::NAN, f32::INFINITY] {
            assert_eq!(encode(balanced(format).rdo(lambda)), Err(Error::Lambda));
        }
    }
}

#[test]
fn opaque_and_invisible_pixels_stay_so_at_any_lambda() {
    let mut cut_out = pictures::grainy();
    cut_out.chunks_mut(4).zip(noise(9000, 1)).skip(4000).for_each(|(p, n)| p[3] = (n & 1) * 255);
    for rgba in [pictures::smooth(), pictures::decal(), cut_out] {
        for format in [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc7] {
            let alphas = |lambda| {
                let blocks =
                    balanced(format).punch_through(128).rdo(lambda).encode(&rgba, SIDE, SIDE);
                decode(&blocks.unwrap(), SIDE, SIDE, format).into_iter().skip(3).step_by(4)
            };
            for lambda in [f32::MIN_POSITIVE, 5.0, 1000.0, f32::MAX] {
                for ((source, plain), alpha) in rgba.chunks(4).zip(alphas(0.0)).zip(alphas(lambda))
                {
                    if format == Format::Bc1 || source[3] == plain && [0, 255].contains(&plain) {
                        assert_eq!(alpha, plain, "{format:?} at {lambda}");
                    }
                }
            }
        }
    }
}

#[test]
fn threads_bands_and_padding_change_no_byte() {
    let (width, height) = (1022, 150);
    let (rgba, band_rows) = (spread(&pictures::decal(), width, height), rdo_window_rows(width));
    assert_eq!(band_rows, 64);
    for format in FORMATS {
        let encoder = Encoder::new(format, Quality::Fast).rdo(20.0);
        let whole = encoder.encode(&rgba, width, height).unwrap();

        let bands = rgba.chunks((4 * width * band_rows) as usize);
        let bands = bands.map(|band| encoder.encode(band, width, band.len() as u32 / 4 / width));
        assert!(whole == bands.flat_map(Result::unwrap).collect::<Vec<_>>(), "{format:?}");

        let done = AtomicUsize::new(0);
        let report = |blocks| {
            done.fetch_add(blocks, Ordering::Relaxed);
            ControlFlow::Continue(())
        };
        let row = format.row_bytes(width);
        let encoder = encoder.parallel(true).row_pitch(row + 24).progress(&report);
        let padded = encoder.encode(&rgba, width, height).unwrap();
        for (padded, tight) in padded.chunks(row + 24).zip(whole.chunks(row)) {
            assert!(padded == [tight, &[0; 24]].concat(), "{format:?}");
        }
        assert_eq!(done.into_inner(), 256 * 38);
    }
}

#[test]
fn windows_are_whole_rows_of_blocks_at_any_width() {
    let rows = [0, 1, 5, 256, 257, 16_384, 16_385, u32::MAX].map(rdo_window_rows);
    assert_eq!(rows, [16_384, 16_384, 8192, 256, 128, 4, 4, 4]);
}

#[test]
fn an_edit_changes_only_its_own_window() {
    let mut rgba = spread(&pictures::grainy(), 1024, 192);
    let encoder = Encoder::new(Format::Bc7, Quality::Fast).rdo(MILD_RDO_LAMBDA);
    let before = encoder.encode(&rgba, 1024, 192).unwrap();
    rgba[4 * 1024 * 100..][..64].fill(255);
    let after = encoder.encode(&rgba, 1024, 192).unwrap();
    let rows = before.chunks(4096).zip(after.chunks(4096)).enumerate();
    let changed: Vec<_> = rows.filter(|(_, (a, b))| a != b).map(|(row, _)| row).collect();
    assert!(
        changed.contains(&25) && changed.iter().all(|row| (16..32).contains(row)),
        "{changed:?}"
    );
}

#[test]
fn protection_keeps_a_gradient_smooth_and_normals_closer() {
    let (encoder, smooth) = (balanced(Format::Bc7), pictures::smooth());
    let score = |encoder| measure(encoder, Format::Bc7, &smooth).1;
    let strong = [Protection::None, Protection::Smooth, Protection::Normals]
        .map(|protection| score(encoder.rdo(16.0).rdo_protection(protection)));
    assert!(strong[0] + 3.0 < strong[1] && strong[1] < strong[2], "{strong:?}");
    let mild = score(shipping(encoder, Protection::Smooth));
    assert!(mild > 50.0, "{mild}");
}

#[test]
fn blocks_made_for_frames_cost_least_in_a_frame() {
    let rgba = spread(&pictures::grainy(), 92, 92);
    let cost = |encoder: Encoder<'_>| {
        let blocks = encoder.encode(&rgba, 92, 92).unwrap();
        let decoded = decode(&blocks, 92, 92, Format::Bc7);
        let bits = 8 * lysa_frames::encode(&blocks, lysa_frames::Content::Bc7).len() as u64;
        8 * bits + (0..3).map(|c| squared_error(&rgba, &decoded, c)).sum::<u64>()
    };
    let plain = balanced(Format::Bc7);
    let costs =
        [plain.rdo(8.0).rdo_compressor(Compressor::Frames), plain.rdo(8.0), plain].map(cost);
    assert!(costs[0] < costs[1] && costs[0] < costs[2], "{costs:?}");
}

#[test]
fn a_flat_area_keeps_its_colour_beside_a_similar_one() {
    for colour in [[0, 0, 0, 255], [128, 128, 255, 255], [31, 200, 6, 255]] {
        let near = [colour[0] + 1, colour[1], colour[2], 255];
        let rgba = [near.repeat(16), colour.repeat(16 * 1000)].concat();
        let plain = balanced(Format::Bc7);
        for encoder in [plain.rdo(8.0), shipping(plain, Protection::Smooth)] {
            let decoded = decode(&encoder.encode(&rgba, 4, 4004).unwrap(), 4, 4004, Format::Bc7);
            assert!(decoded[64..] == rgba[64..], "{colour:?} with {encoder:?}");
        }
    }
}

#[test]
fn a_row_longer_than_a_window_is_cut() {
    let encoder = Encoder::new(Format::Bc3, Quality::Fast).rdo(30.0);
    let rgba = spread(&pictures::decal(), 16_384 + 401, 1);
    let parts = rgba.chunks(4 * 16_384).map(|part| encoder.encode(part, part.len() as u32 / 4, 1));
    let parts: Vec<_> = parts.flat_map(Result::unwrap).collect();
    assert!(encoder.encode(&rgba, 16_384 + 401, 1) == Ok(parts));
}

#[test]
fn error_goes_to_the_channels_that_weigh_least() {
    let rgba = pictures::bumps();
    for format in [Format::Bc1, Format::Bc5, Format::Bc7] {
        let [red_counts, green_counts] =
            [[9.0, 1.0, 1.0, 1.0], [1.0, 9.0, 1.0, 1.0]].map(|weights| {
                let blocks = balanced(format).weights(weights).rdo(100.0).encode(&rgba, SIDE, SIDE);
                let decoded = decode(&blocks.unwrap(), SIDE, SIDE, format);
                [0, 1].map(|channel| squared_error(&rgba, &decoded, channel))
            });
        assert!(red_counts[0] < green_counts[0] && green_counts[1] < red_counts[1], "{format:?}");
    }
}

/// Holds the bytes equal across machines, and makes a change of output come with a new version.
#[test]
fn the_output_is_that_of_this_encoder_version() {
    let mut bytes = Vec::new();
    for (_, rgba) in pictures::all() {
        for format in FORMATS {
            for quality in [Quality::Fastest, Quality::Balanced] {
                let encoder = Encoder::new(format, quality).rdo(20.0);
                for encoder in [encoder, shipping(encoder, Protection::Smooth).rdo(2.0)] {
                    bytes.extend(encoder.encode(&rgba, SIDE, SIDE).unwrap());
                }
            }
        }
    }
    assert_eq!((ENCODER_VERSION, digest(bytes)), (2, 16_072_615_138_324_143_812));
}
