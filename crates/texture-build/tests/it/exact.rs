//! Which images are kept as RGBA8.

use lysa_texture_build::*;

use crate::support::*;

/// Unrelated colours side by side, which no block can hold.
fn palette(x: u32, y: u32) -> [u8; 3] {
    [x * 97 + y * 31, x * 59 + y * 151, x * 211 + y * 83].map(|value| value as u8)
}

#[test]
fn a_palette_keeps_its_colours_and_its_size() {
    for (width, height) in [(8, 8), (5, 3), (32, 1), (128, 128)] {
        let files = [png(width, height, palette)];
        for (recipe, format) in
            [(color(0, Alpha::Opaque), TextureFormat::RGBA8_SRGB), (data(0), TextureFormat::RGBA8)]
        {
            let image = &plan(&files, &[recipe], bc7()).images[0];
            assert_eq!((image.format, image.width, image.height), (format, width, height));
            let top = levels_with(&files, recipe, bc7()).remove(0);
            assert_eq!(top.as_flattened(), lysa_pixels::decode(&files[0]).unwrap().rgba);
        }
    }
}

#[test]
fn blocks_stay_where_they_do_no_harm_or_rgba8_would_cost_much() {
    let swatches = |x, y| palette(x / 4, y / 4);
    let hidden = |x, y| [palette(x, y)[0], palette(y, x)[1], 0, 0];
    let capped = Settings::for_models(Format::Bc7, Quality::Balanced, Some(8));
    for (file, nearest, settings, is_exact) in [
        (png(32, 32, swatches), true, bc7(), false),
        (png(8, 8, hidden), false, bc7(), false),
        (png(132, 128, palette), false, bc7(), false),
        (png(132, 128, palette), true, bc7(), true),
        (png(516, 512, palette), true, bc7(), false),
        (png(16, 16, palette), true, capped, false),
        (png(8, 8, palette), true, Settings::new(Format::Bc7, Quality::Fast), false),
    ] {
        let plan = plan(&[file], &[color(0, Alpha::Blend).nearest(nearest)], settings);
        assert_eq!(!plan.images[0].format.is_compressed(), is_exact, "{:?}", plan.images[0]);
    }
}

#[test]
fn the_filter_splits_an_image_only_if_it_changes_the_format() {
    let files = [png(8, 8, palette), png(132, 128, palette)];
    let recipes = [0, 1].map(|source| [data(source), data(source).nearest(true)]).concat();
    assert_eq!(plan(&files, &recipes, bc7()).image_of_recipe, [0, 0, 1, 2]);
}
