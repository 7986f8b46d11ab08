//! Bands must give the bytes that the library's whole-image functions give.

use bcn_encode::{Alpha as Weighting, Content, Filter, MipChain};
use lysa_texture_build::*;

use crate::support::*;

fn whole(file: &[u8], filter: Filter, (width, height): (u32, u32)) -> Vec<Vec<u8>> {
    let source = lysa_pixels::decode(file).unwrap();
    let mut top = source.rgba.clone();
    if (source.width, source.height) != (width, height) {
        top.resize(4 * (width * height) as usize, 0);
        filter
            .resize_into(&source.rgba, (source.width, source.height), &mut top, (width, height))
            .unwrap();
    }
    let mut chain = MipChain::new();
    chain
        .build(filter, &top, width, height)
        .unwrap()
        .iter()
        .map(|level| level.rgba.to_vec())
        .collect()
}

#[test]
fn every_level_equals_that_of_the_whole_image() {
    let uses = [
        (color(0, Alpha::Blend), Filter::new(Content::Color, Weighting::Blend)),
        (color(0, MASK), Filter::new(Content::Color, Weighting::Cutout(128))),
        (Recipe::data(0, Alpha::Data), Filter::new(Content::Linear, Weighting::Independent)),
    ];
    // Several bands, with a last one of a row or two; shrinking a little and a lot; slivers.
    let sizes = [
        (2048, 136, None),
        (2045, 129, None),
        (2050, 66, None),
        (2400, 150, Some(2048)),
        (1200, 330, Some(256)),
        (1, 70, None),
        (70, 1, None),
        (2, 2, None),
    ];
    for (width, height, max_size) in sizes {
        let files = [png(width, height, busy)];
        let mut settings = Settings::new(Encoding::Rgba8, Quality::Fastest);
        settings.max_size = max_size;
        for (recipe, filter) in uses {
            let plan = plan(&files, &[recipe], settings);
            let banded = on_threads(3, || encode(&plan, &files, Hooks::default())).unwrap().0;
            let size = (plan.images[0].width, plan.images[0].height);
            assert!(banded[0] == whole(&files[0], filter, size), "{width}x{height}, {filter:?}");
        }
    }
}

#[test]
fn a_mask_too_large_to_hold_equals_the_whole_image() {
    let files = [png(4100, 1100, busy)];
    let mut settings = Settings::new(Encoding::Rgba8, Quality::Fastest);
    settings.max_size = Some(4096);
    let plan = plan(&files, &[color(0, MASK)], settings);
    let size = (plan.images[0].width, plan.images[0].height);
    assert!(size.0 == 4096 && size.1 > 1024, "{size:?} is small enough to hold");
    let banded = on_threads(3, || encode(&plan, &files, Hooks::default())).unwrap().0;
    assert!(
        banded[0] == whole(&files[0], Filter::new(Content::Color, Weighting::Cutout(128)), size)
    );
}

#[test]
fn blocks_of_a_stretched_image_equal_those_of_the_whole() {
    let files = [png(2046, 133, busy)];
    let mut settings = Settings::new(Format::Bc3, Quality::Fastest);
    settings.whole_blocks = true;
    for (alpha, weighting) in
        [(MASK, Weighting::Cutout(128)), (Alpha::Data, Weighting::Independent)]
    {
        let banded = encode(&plan(&files, &[color(0, alpha)], settings), &files, Hooks::default());
        let levels = whole(&files[0], Filter::new(Content::Color, weighting), (2048, 136));
        let encoder = bcn_encode::Encoder::new(Format::Bc3, Quality::Fastest);
        let blocks = levels.iter().enumerate().map(|(level, rgba)| {
            encoder.encode(rgba, 2048 >> level, (136 >> level).max(1)).unwrap()
        });
        assert!(blocks.eq(banded.unwrap().0.remove(0)), "{alpha:?}");
    }
}

#[test]
fn bands_do_not_cut_the_windows_of_rdo() {
    let files = [png(2052, 150, busy)];
    let mut settings = Settings::new(Format::Bc1, Quality::Fastest);
    settings.rdo = 30.0;
    let banded = encode(&plan(&files, &[data(0)], settings), &files, Hooks::default());
    let encoder = bcn_encode::Encoder::new(Format::Bc1, Quality::Fastest).rdo(30.0);
    let encoder = encoder.rdo_protection(bcn_encode::Protection::Smooth);
    let levels =
        whole(&files[0], Filter::new(Content::Linear, Weighting::Independent), (2052, 150));
    for (level, (rgba, blocks)) in levels.iter().zip(&banded.unwrap().0[0]).enumerate().take(3) {
        assert!(encoder.encode(rgba, 2052 >> level, 150 >> level).unwrap() == *blocks, "{level}");
    }
}
