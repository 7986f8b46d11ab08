use lysa_texture_build::*;

use crate::support::*;

#[test]
fn a_data_map_ignores_the_srgb_tag_of_its_file() {
    let flat = png(8, 8, |_, _| [128, 128, 255]);
    assert_all_near(&levels(flat, Recipe::normal(0)).concat(), [128, 128, 255, 255], 0);
    let stripes = png(8, 8, |x, _| [255 * (x % 2) as u8; 3]);
    let as_data = levels(stripes.clone(), data(0));
    assert_all_near(&as_data[1..].concat(), [128, 128, 128, 255], 0);
    let as_color = levels(stripes, color(0, Alpha::Opaque));
    assert_all_near(&as_color[1..].concat(), [188, 188, 188, 255], 0);
}

#[test]
fn normal_mips_are_renormalised() {
    let ridges = png(8, 8, |x, _| [if x % 2 == 0 { 38 } else { 217 }, 128, 218]);
    let mips = levels(ridges, Recipe::normal(0))[1..].concat();
    assert_all_near(&mips, [128, 128, 255, 255], 0);
}

#[test]
fn an_opaque_material_keeps_the_colour_under_alpha_0() {
    for recipe in [color(0, Alpha::Opaque), data(0)] {
        let red = png(8, 8, |_, _| [255, 0, 0, 0]);
        assert_all_near(&levels(red, recipe).concat(), [255, 0, 0, 255], 0);
    }
}

#[test]
fn a_cutout_gets_no_edge_from_its_hidden_colour() {
    for edge in [3, 4] {
        let file = png(8, 8, |x, _| if x < edge { [0, 255, 0, 255] } else { [255, 255, 255, 0] });
        let mut visible = levels(file, color(0, MASK)).concat();
        visible.retain(|texel| texel[3] >= 128);
        assert_all_near(&visible, [0, 255, 0, 255], 4);
    }
}

#[test]
fn a_cutout_keeps_its_coverage_and_a_hard_alpha() {
    let files = [png(16, 16, |x, y| [0, 16 * y as u8, 0, if x % 4 == 0 { 200 } else { 60 }])];
    for color_format in [Format::Bc1, Format::Bc2, Format::Bc7] {
        let levels = levels_with(&files, color(0, MASK), in_format(color_format));
        for level in &levels[..4] {
            let count = |wanted: fn(u8) -> bool| level.iter().filter(|t| wanted(t[3])).count();
            let solid_and_clear = [count(|alpha| alpha >= 253), count(|alpha| alpha <= 2)];
            assert_eq!(solid_and_clear, [level.len() / 4, 3 * level.len() / 4], "{color_format:?}");
        }
    }
}

#[test]
fn the_cutoff_applies_after_the_alpha_factor() {
    let file = png(4, 4, |x, _| [9, 9, 9, [100, 203, 205, 255][x as usize]]);
    let alpha = Alpha::Mask { cutoff: 0.4 };
    let top = levels(file, Recipe::color(0, [1.0, 1.0, 1.0, 0.5], alpha)).remove(0);
    assert_eq!([0, 1, 2, 3].map(|x| top[x][3] >= 128), [false, false, true, true]);
}

#[test]
fn sides_become_whole_blocks_and_chains_end_at_the_shorter_one() {
    for (source, max_size, wanted) in [
        ((1, 1), None, (4, 4, 3, false)),
        ((9, 9), None, (12, 12, 4, false)),
        ((250, 130), None, (252, 132, 8, false)),
        ((256, 4), Some(256), (256, 4, 3, false)),
        ((250, 130), Some(64), (64, 32, 6, true)),
        ((250, 130), Some(250), (248, 128, 8, true)),
        ((3, 300), Some(1), (4, 4, 3, true)),
    ] {
        let files = [png(source.0, source.1, |_, _| [10, 200, 90])];
        let (recipe, mut settings) = (color(0, Alpha::Opaque), bc7());
        (settings.max_size, settings.adaptive) = (max_size, false);
        let image = &plan(&files, &[recipe], settings).images[0];
        assert_eq!((image.width, image.height, image.mip_levels, image.capped), wanted);
        assert_all_near(&levels_with(&files, recipe, settings).concat(), [10, 200, 90, 255], 0);
    }
}

#[test]
fn mips_off_the_block_grid_get_no_dark_edge() {
    let levels = levels(png(12, 12, |_, _| [200, 150, 100]), color(0, Alpha::Opaque));
    assert_eq!(levels.iter().map(Vec::len).collect::<Vec<_>>(), [144, 36, 9, 1]);
    assert_all_near(&levels.concat(), [200, 150, 100, 255], 0);
}

#[test]
fn grey_fills_three_channels() {
    let levels = levels(png(4, 4, |_, _| [100, 128]), color(0, Alpha::Blend));
    assert_all_near(&levels.concat(), [100, 100, 100, 128], 0);
}

#[test]
fn a_factor_is_baked_in_linear_light() {
    let factor = [0.5, 1.0, 0.0, 0.5];
    for (alpha, wanted) in [(Alpha::Opaque, 255), (Alpha::Blend, 128)] {
        let file = png(4, 4, |_, _| [255, 77, 255]);
        let levels = levels(file, Recipe::color(0, factor, alpha));
        assert_all_near(&levels.concat(), [188, 77, 0, wanted], 0);
    }
}

#[test]
fn specular_glossiness_recovers_the_surface_that_it_came_from() {
    for (base, metallic) in [(0.5, 0.0), (0.8, 1.0), (0.6, 0.5)] {
        let specular = 0.04 + (base - 0.04) * metallic;
        let diffuse = base * 0.96 * (1.0 - metallic) / (1.0 - specular);
        let found = Specular {
            diffuse: None,
            specular_glossiness: None,
            diffuse_factor: [diffuse, diffuse, diffuse, 0.25],
            specular_factor: [specular; 3],
            glossiness_factor: 0.75,
        }
        .factors();
        assert!((found.metallic - metallic).abs() < 1e-4, "{found:?}");
        assert!((found.base_color[0] - base).abs() < 1e-4, "{found:?}");
        assert_eq!((found.base_color[3], found.roughness), (0.25, 0.25));
    }
}

#[test]
fn specular_glossiness_textures_of_two_sizes_are_combined() {
    // Red plastic above polished gold.
    let files = [
        png(4, 8, |_, y| if y < 4 { [200, 0, 0] } else { [0; 3] }),
        png(8, 8, |_, y| if y < 4 { [56, 56, 56, 55] } else { [255, 226, 155, 255] }),
    ];
    let material = Specular {
        diffuse: Some(0),
        specular_glossiness: Some(1),
        diffuse_factor: WHITE,
        specular_factor: [1.0; 3],
        glossiness_factor: 1.0,
    };
    let top = |recipe| levels_with(&files, recipe, bc7()).remove(0);
    let base = top(Recipe::specular_color(material, Alpha::Opaque));
    assert_all_near(&base[..32], [200, 0, 0, 255], 1);
    assert_all_near(&base[32..], [255, 226, 155, 255], 1);
    let metal_rough = top(Recipe::specular_metal_rough(material));
    assert_all_near(&metal_rough[..32], [255, 200, 0, 255], 1);
    assert_all_near(&metal_rough[32..], [255, 0, 255, 255], 1);
}

#[test]
fn a_smooth_cutout_keeps_its_top_level_and_the_share_that_passes() {
    let files = [png(64, 64, busy)];
    let recipe = color(0, Alpha::Cutout { cutoff: 0.7 });
    let levels = levels_with(&files, recipe, in_format(Encoding::Rgba8));
    assert_eq!(levels[0].as_flattened(), lysa_pixels::decode(&files[0]).unwrap().rgba);
    let passing = |level: &[Texel]| level.iter().filter(|texel| texel[3] >= 179).count() as f64;
    for level in &levels[1..4] {
        let wanted = passing(&levels[0]) * level.len() as f64 / 4096.0;
        assert!((passing(level) - wanted).abs() <= 0.5);
        assert!(level.iter().any(|texel| (1..255).contains(&texel[3])));
    }
}

#[test]
fn alpha_as_data_is_kept_and_weights_nothing() {
    let file = png(4, 4, |x, _| if x % 2 == 0 { [200, 0] } else { [100, 250] });
    assert_all_near(&levels(file, Recipe::data(0, Alpha::Data))[1], [150, 150, 150, 125], 1);
}

#[test]
fn glass_is_clear_where_light_passes_and_there_is_no_metal() {
    let files = [
        png(8, 4, |x, _| [if x < 4 { 255 } else { 0 }, 9, 9]),
        png(8, 4, |_, y| [9, 9, if y < 2 { 0 } else { 255 }]),
    ];
    let glass = Glass {
        color: None,
        factor: [0.5, 1.0, 1.0, 1.0],
        alpha: Alpha::Opaque,
        transmission: Some(0),
        metal: Some(1),
        clearness: 0.8,
        metallic: 0.5,
    };
    let top = levels_with(&files, Recipe::glass(glass), in_format(Encoding::Rgba8)).remove(0);
    assert_eq!([top[0], top[4], top[16]], [51, 255, 153].map(|alpha| [188, 255, 255, alpha]));
}
