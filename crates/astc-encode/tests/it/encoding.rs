use astc_encode::{Block, ColorSpace, Encoder, Error, Quality, decode_into, encode_into};

use crate::{decoded_by_peer, greatest_difference};

/// Waves of three colours with hard edges and a little grain, and a grey band.
fn picture(width: usize, height: usize, has_alpha: bool) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(2);
    let pixel = |number: usize| {
        let (x, y) = (number % width, number / width);
        let wave = |speed: usize| ((x * speed + y * (7 - speed)) % 400).abs_diff(200) as u8;
        let edge = if (x + 2 * y) % 41 < 20 { 50 } else { 0 };
        let [r, g, b] = [wave(1) + edge, wave(3), wave(5) + 50 - edge].map(|v| v + random.u8(..4));
        let alpha = if has_alpha { wave(6) } else { 255 };
        if y % 48 < 8 { [r, r, r, alpha] } else { [r, g, b, alpha] }
    };
    (0..width * height).flat_map(pixel).collect()
}

fn encoded(rgba: &[u8], width: usize, height: usize, block: Block, quality: Quality) -> Vec<u8> {
    let mut blocks = vec![0; block.encoded_len(width as u32, height as u32)];
    encode_into(rgba, width as u32, height as u32, block, quality, &mut blocks).unwrap();
    blocks
}

fn psnr(a: &[u8], b: &[u8]) -> f64 {
    let squares: f64 = a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (65025.0 * a.len() as f64 / squares).log10()
}

#[test]
fn each_quality_beats_the_one_below_and_opaque_images_stay_opaque() {
    for (block, floors) in
        Block::ALL.into_iter().zip([[40.0, 37.0], [35.0, 33.0], [34.0, 32.0], [32.0, 30.0]])
    {
        for (has_alpha, mut floor) in [false, true].into_iter().zip(floors) {
            let rgba = picture(97, 95, has_alpha);
            for quality in Quality::ALL {
                let blocks = encoded(&rgba, 97, 95, block, quality);
                let decoded = decoded_by_peer(&blocks, 97, 95, block).unwrap();
                assert!(has_alpha || decoded.chunks(4).all(|pixel| pixel[3] == 255));
                let reached = psnr(&rgba, &decoded);
                assert!(reached > floor, "{block:?} {quality:?}: {reached} dB after {floor}");
                floor = reached;
            }
        }
    }
}

#[test]
fn any_size_decodes_alike_in_both_decoders_and_near_its_source() {
    for block in Block::ALL {
        for (width, height) in [(0, 3), (1, 1), (1, 9), (2, 3), (7, 5), (13, 1), (17, 18)] {
            let rgba = picture(width, height, true);
            let blocks = encoded(&rgba, width, height, block, Quality::High);
            let theirs = decoded_by_peer(&blocks, width, height, block).unwrap();
            assert!(greatest_difference(&rgba, &theirs) < 40, "{block:?} {width}x{height}");
            for space in [ColorSpace::Linear, ColorSpace::Srgb] {
                let mut ours = vec![0; rgba.len()];
                decode_into(&blocks, width as u32, height as u32, block, space, &mut ours).unwrap();
                assert!(greatest_difference(&ours, &theirs) <= 1);
            }
        }
    }
}

/// Short lines and the widest ones are where 16 bits could overflow, or ends change their order.
#[test]
fn blocks_of_two_colours_come_out_close_at_every_quality() {
    let mut random = fastrand::Rng::with_seed(3);
    for block in Block::ALL {
        let (side, mut rgba) = (block.side(), Vec::new());
        for number in 0..600 {
            let mut first = random.u32(..).to_le_bytes();
            let mut second = match number % 3 {
                0 => first.map(|value| value.saturating_add_signed(random.i8(-2..=2))),
                1 => random.u32(..).to_le_bytes(),
                _ => {
                    first = first.map(|value| value / 128 * 255);
                    first.map(|value| !value)
                }
            };
            if number % 2 == 0 {
                (first[3], second[3]) = (255, 255);
            }
            rgba.extend((0..side * side).flat_map(|_| if random.bool() { first } else { second }));
        }
        for quality in Quality::ALL {
            let blocks = encoded(&rgba, side, 600 * side, block, quality);
            let decoded = decoded_by_peer(&blocks, side, 600 * side, block).unwrap();
            let difference = greatest_difference(&rgba, &decoded);
            assert!(difference <= 4, "{block:?} {quality:?}: {difference}");
        }
    }
}

#[test]
fn threads_and_bands_change_no_byte() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let rgba = picture(301, 240, true);
    for block in Block::ALL {
        let expected = encoded(&rgba, 301, 240, block, Quality::Balanced);
        let mut shared = vec![0; expected.len()];
        let encoder = Encoder::new(block, Quality::Balanced).parallel(true);
        pool.install(|| encoder.encode_into(&rgba, 301, 240, &mut shared)).unwrap();
        assert!(shared == expected);

        let bands = rgba.chunks(301 * 4 * block.side());
        assert!(
            bands
                .flat_map(|band| encoded(band, 301, block.side(), block, Quality::Balanced))
                .eq(expected)
        );
    }
}

#[test]
fn buffers_of_the_wrong_length_are_refused() {
    let encode = |rgba: &[u8], side, len| {
        encode_into(rgba, side, side, Block::B4x4, Quality::Fast, &mut vec![0; len])
    };
    assert_eq!(encode(&[0; 100], 5, 16), Err(Error::BlockLength { expected: 64, actual: 16 }));
    assert!(matches!(encode(&[0; 99], 5, 64), Err(Error::PixelLength { actual: 99, .. })));
    assert!(matches!(encode(&[], u32::MAX, 0), Err(Error::PixelLength { .. })));
}
