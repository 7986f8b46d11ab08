use bcn_encode::{Alpha, Content, Error, Filter, MipChain, srgb};

use crate::noise;

type Pixel = [u8; 4];

const CONTENTS: [Content; 3] = [Content::Color, Content::Linear, Content::Normal];
const ALPHAS: [Alpha; 3] = [Alpha::Independent, Alpha::Blend, Alpha::Cutout(128)];

fn image(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Pixel) -> Vec<u8> {
    (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect()
}

fn chain(content: Content, alpha: Alpha, rgba: &[u8], width: u32) -> Vec<Vec<Pixel>> {
    let height = rgba.len() as u32 / 4 / width;
    let mut chain = MipChain::new();
    let levels = chain.build(Filter::new(content, alpha), rgba, width, height).unwrap();
    levels.iter().map(|level| level.rgba.as_chunks().0.to_vec()).collect()
}

fn resized(filter: Filter, rgba: &[u8], from: (u32, u32), to: (u32, u32)) -> Vec<Pixel> {
    let mut target = vec![[0; 4]; (to.0 * to.1) as usize];
    filter.resize_into(rgba, from, target.as_flattened_mut(), to).unwrap();
    target
}

fn exact_linear(value: f64) -> f64 {
    let value = value / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

#[test]
fn the_srgb_tables_follow_the_standard_curve() {
    for value in 0..=255 {
        assert!((f64::from(srgb::to_linear(value)) - exact_linear(value.into())).abs() < 1e-7);
        for offset in [-0.25, 0.0, 0.25] {
            assert_eq!(srgb::from_linear(exact_linear(f64::from(value) + offset) as f32), value);
        }
    }
    assert_eq!([-1.0, 2.0, f32::NAN].map(srgb::from_linear), [0, 255, 0]);
}

#[test]
fn sides_halve_down_to_one_pixel() {
    let filter = Filter::new(Content::Color, Alpha::Independent);
    let mut chain = MipChain::new();
    let levels = chain.build(filter, &[0; 21 * 5 * 4], 21, 5).unwrap();
    let sizes: Vec<_> = levels.iter().map(|level| (level.width, level.height)).collect();
    assert_eq!(sizes, [(21, 5), (10, 2), (5, 1), (2, 1), (1, 1)]);
    assert_eq!(chain.build(filter, &[], 0, 4).unwrap_err(), Error::Empty);
    assert!(matches!(chain.build(filter, &[0; 4], 2, 2), Err(Error::PixelLength { .. })));
}

#[test]
fn black_and_white_average_in_linear_light_only_for_colour() {
    let stripes = image(2, 2, |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] });
    assert_eq!(chain(Content::Color, Alpha::Blend, &stripes, 2)[1], [[188, 188, 188, 255]]);
    assert_eq!(chain(Content::Linear, Alpha::Blend, &stripes, 2)[1], [[128, 128, 128, 255]]);
}

#[test]
fn flat_images_stay_flat_at_every_size() {
    let colours = (0..=255).flat_map(|value| {
        [Content::Color, Content::Linear].map(|content| (content, [value, 255 - value, 9, 255]))
    });
    for (content, pixel) in colours.chain([(Content::Normal, [128, 128, 255, 255])]) {
        for alpha in ALPHAS {
            let flat = image(12, 6, |_, _| pixel);
            let mut all = chain(content, alpha, &flat, 12).concat();
            all.extend(resized(Filter::new(content, alpha), &flat, (12, 6), (7, 9)));
            assert!(all.iter().all(|found| *found == pixel), "{content:?} {alpha:?} {pixel:?}");
        }
    }
}

#[test]
fn odd_sides_lose_no_column() {
    let last_lit = image(5, 1, |x, _| [if x == 4 { 250 } else { 0 }; 4]);
    let levels = chain(Content::Linear, Alpha::Independent, &last_lit, 5);
    assert_eq!(levels[1..], [vec![[0; 4], [100; 4]], vec![[50; 4]]]);
}

#[test]
fn a_long_chain_does_not_drift() {
    let rgba = noise(512 * 512 * 4, 3);
    let mean = |level: &[Pixel]| {
        level.as_flattened().iter().map(|&v| f64::from(v)).sum::<f64>() / (4 * level.len()) as f64
    };
    let levels = chain(Content::Linear, Alpha::Independent, &rgba, 512);
    assert!((mean(&levels[4]) - mean(&levels[0])).abs() < 0.05);
}

#[test]
fn halving_agrees_with_the_general_resampler() {
    let rgba = noise(64 * 2 * 4, 4);
    // Doubling every row changes no average, but it is no longer a plain halving.
    let tall: Vec<u8> = rgba.chunks(64 * 4).flat_map(|row| row.repeat(2)).collect();
    for filter in CONTENTS.into_iter().flat_map(|c| ALPHAS.map(|a| Filter::new(c, a))) {
        let halved = resized(filter, &rgba, (64, 2), (32, 1));
        let general = resized(filter, &tall, (64, 4), (32, 1));
        let mut pairs = halved.as_flattened().iter().zip(general.as_flattened());
        assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 1), "{filter:?}");
    }
}

#[test]
fn enlarging_keeps_a_ramp_straight() {
    let ramp = image(10, 1, |x, _| [20 * x as u8; 4]);
    let wide = resized(Filter::new(Content::Linear, Alpha::Independent), &ramp, (10, 1), (20, 1));
    for (x, pixel) in wide.iter().enumerate().take(17).skip(3) {
        assert_eq!(usize::from(pixel[0]), 10 * x - 5);
    }
}

#[test]
fn normals_keep_unit_length() {
    let ridge = image(2, 2, |x, _| [if x == 0 { 38 } else { 217 }, 128, 218, 255]);
    assert_eq!(chain(Content::Normal, Alpha::Independent, &ridge, 2)[1], [[128, 128, 255, 255]]);
    let opposed = image(2, 2, |x, _| [if x == 0 { 0 } else { 255 }; 4]);
    assert_eq!(chain(Content::Normal, Alpha::Independent, &opposed, 2)[1], [[128, 128, 255, 128]]);
    for pixel in chain(Content::Normal, Alpha::Independent, &noise(3600, 5), 30)[1..].concat() {
        let square: f32 = pixel[..3].iter().map(|&v| (f32::from(v) / 127.5 - 1.0).powi(2)).sum();
        assert!((square.sqrt() - 1.0).abs() < 0.008, "{pixel:?}");
    }
}

#[test]
fn alpha_weights_colour_only_when_it_is_transparency() {
    let pair = image(2, 2, |x, _| if x == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] });
    assert_eq!(chain(Content::Color, Alpha::Independent, &pair, 2)[1], [[188, 188, 0, 128]]);
    let blended = chain(Content::Color, Alpha::Blend, &pair, 2);
    assert_eq!(blended[0].as_flattened(), pair);
    assert_eq!(blended[1], [[255, 0, 0, 128]]);
    let hidden = image(6, 6, |_, _| [200, 10, 10, 0]);
    assert_eq!(chain(Content::Color, Alpha::Blend, &hidden, 6)[2], [[200, 10, 10, 0]]);
}

#[test]
fn hidden_colour_is_replaced_beside_visible_pixels() {
    let half = image(16, 16, |x, _| if x < 8 { [0, 255, 0, 255] } else { [255, 255, 255, 0] });
    for (level, pixels) in chain(Content::Color, Alpha::Cutout(128), &half, 16).iter().enumerate() {
        let edge = 8 >> level;
        assert!(pixels[..=edge].iter().all(|pixel| pixel[..3] == [0, 255, 0]), "level {level}");
    }
}

#[test]
fn cutouts_keep_their_coverage_to_the_nearest_pixel() {
    let columns = image(32, 32, |x, _| [9, 9, 9, if x % 4 == 0 { 255 } else { 0 }]);
    for (rgba, width, threshold) in [(columns, 32, 128), (noise(50 * 38 * 4, 6), 50, 220)] {
        let size = (width, rgba.len() as u32 / 4 / width);
        let visible = rgba.chunks(4).filter(|pixel| pixel[3] >= threshold).count();
        let share = visible as f64 / (rgba.len() / 4) as f64;
        let mut levels = chain(Content::Color, Alpha::Cutout(threshold), &rgba, width);
        let filter = Filter::new(Content::Color, Alpha::Cutout(threshold));
        levels.extend([(52, 40), (12, 8)].map(|to| resized(filter, &rgba, size, to)));
        for level in levels {
            assert!(level.iter().all(|pixel| matches!(pixel[3], 0 | 255)));
            let kept = level.iter().filter(|pixel| pixel[3] == 255).count();
            assert_eq!(kept, (share * level.len() as f64).round() as usize);
        }
    }
}

#[test]
fn a_reused_chain_gives_what_a_new_one_does() {
    let (large, small) = (noise(40 * 40 * 4, 7), noise(9 * 7 * 4, 8));
    let mut reused = MipChain::new();
    for alpha in ALPHAS {
        let filter = Filter::new(Content::Color, alpha);
        reused.build(filter, &large, 40, 40).unwrap();
        let levels = reused.build(filter, &small, 9, 7).unwrap();
        let bytes: Vec<u8> = levels.iter().flat_map(|level| level.rgba).copied().collect();
        assert_eq!(bytes, chain(Content::Color, alpha, &small, 9).concat().as_flattened());
    }
}

#[test]
fn neither_threads_nor_a_band_s_edge_change_a_pixel() {
    // Five bands of 16 rows, in which three pixels in four are invisible.
    let (width, height) = (4100, 70);
    let mut rgba = noise((width * height * 4) as usize, 11);
    rgba.iter_mut()
        .skip(3)
        .step_by(4)
        .for_each(|alpha| *alpha = if *alpha < 192 { 0 } else { 255 });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for alpha in ALPHAS {
        let (filter, mut shared) =
            (Filter::new(Content::Color, alpha), MipChain::new().parallel(true));
        let levels = pool.install(|| shared.build(filter, &rgba, width, height)).unwrap();
        let in_turn = chain(Content::Color, alpha, &rgba, width);
        assert!(levels.iter().map(|level| level.rgba).eq(in_turn.iter().map(|l| l.as_flattened())));

        // Without its first rows the image has its bands' edges elsewhere.
        let shifted = chain(Content::Color, alpha, &rgba[(width * 6 * 4) as usize..], width);
        let width = width as usize;
        assert!(shifted[0][width..] == in_turn[0][7 * width..], "{alpha:?}");
        if !matches!(alpha, Alpha::Cutout(_)) {
            assert!(shifted[1][width / 2..] == in_turn[1][4 * width / 2..], "{alpha:?}");
        }
    }
}

#[test]
fn soft_coverage_is_kept_without_making_alpha_hard() {
    use bcn_encode::transparency::{Coverage, Edge};
    let quarter = Coverage::of(&[[0, 0, 0, 255], [0; 4], [0; 4], [0; 4]].concat(), 128);
    let mut ramp: Vec<u8> = (0..8).flat_map(|step| [0, 0, 0, 10 * step]).collect();
    quarter.impose_in_parallel(&mut ramp, Edge::Soft(128));
    let alphas: Vec<u8> = ramp.chunks(4).map(|pixel| pixel[3]).collect();
    assert_eq!(alphas, [0, 21, 42, 63, 84, 105, 128, 135]);
}

#[test]
fn transparency_in_bands_equals_that_of_one_piece() {
    use bcn_encode::transparency::{AlphaCounts, Coverage, Edge, bleed, bleed_in_parallel};
    let mut random = fastrand::Rng::with_seed(1);
    // Bands are 16 rows here, so the last has 16, 1, 2 or 3.
    for height in 32..36 {
        let mut pixel = || [random.u8(..), 0, 9, [0, 0, 0, 0, 90, 200][random.usize(..6)]];
        let mut whole: Vec<u8> = (0..5000 * height).flat_map(|_| pixel()).collect();
        let (mut banded, coverage) = (whole.clone(), Coverage::of(&whole[..400], 50));
        bleed(&mut whole, 5000);
        bleed_in_parallel(&mut banded, 5000);
        assert!(banded == whole, "bleeding differs at {height} rows");
        coverage.cuts(&[AlphaCounts::of(&whole)])[0].apply(&mut whole, Edge::Hard);
        coverage.impose_in_parallel(&mut banded, Edge::Hard);
        assert!(banded == whole, "coverage differs at {height} rows");
    }
}

#[test]
fn runs_of_one_colour_halve_as_their_pixels_do_alone() {
    // Each value has a run, and every other run has one odd pixel in some place.
    let mut pixels: Vec<_> = (0..2 * 8192).map(|i| [(i % 8192 / 32) as u8; 4]).collect();
    (0..128).for_each(|i| pixels[i / 32 % 2 * 8192 + 64 * i + i % 32][i % 4] ^= 0x80);
    for alpha in [Alpha::Independent, Alpha::Blend] {
        let (filter, mut half) = (Filter::new(Content::Color, alpha), [[0; 4]; 4096]);
        filter
            .resize_into(pixels.as_flattened(), (8192, 2), half.as_flattened_mut(), (4096, 1))
            .unwrap();
        for (x, pixel) in half.into_iter().enumerate() {
            let (quad, mut alone) = ([0, 1, 8192, 8193].map(|at| pixels[2 * x + at]), [0; 4]);
            filter.resize_into(quad.as_flattened(), (2, 2), &mut alone, (1, 1)).unwrap();
            assert_eq!(pixel, alone, "at {x}");
        }
    }
}
