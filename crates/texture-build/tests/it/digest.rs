//! Caches trust `OUTPUT_DIGEST` to change whenever the output does.

use lysa_texture_build::*;

use crate::support::*;

fn probes() -> [Vec<u8>; 4] {
    let opaque = |x, y| -> [u8; 3] { std::array::from_fn(|channel| busy(x, y)[channel]) };
    let two_channels = |x, y| [64 + busy(x, y)[0] / 2, 64 + busy(y, x)[1] / 2, 0];
    let smooth = |x: u32, y: u32| [x / 2, 200 - y, (x + y) / 5].map(|value| value as u8);
    [png(64, 64, busy), png(45, 30, opaque), png(132, 128, smooth), png(16, 16, two_channels)]
}

fn every_recipe() -> Vec<Recipe> {
    let factor = [0.9, 0.5, 0.2, 0.8];
    let material = Specular {
        diffuse: Some(0),
        specular_glossiness: Some(1),
        diffuse_factor: factor,
        specular_factor: [0.7; 3],
        glossiness_factor: 0.6,
    };
    let (color, transmission, metal) = (Some(0), Some(1), Some(3));
    let glass =
        Glass { color, factor, alpha: MASK, transmission, metal, clearness: 0.8, metallic: 0.5 };
    let mut recipes = vec![
        Recipe::specular_color(material, Alpha::Blend),
        Recipe::specular_metal_rough(material),
        Recipe::glass(glass),
        data(2).nearest(true),
    ];
    let alphas = [Alpha::Opaque, Alpha::Data, Alpha::Blend, MASK, Alpha::Cutout { cutoff: 0.4 }];
    recipes.extend(alphas.map(|alpha| Recipe::color(0, factor, alpha)));
    recipes.extend([1, 3].into_iter().flat_map(|source| [data(source), Recipe::normal(source)]));
    recipes
}

/// Every encoding and quality, with and without RDO, and every way to a cube map.
fn standalone_files([rough, _, smooth, _]: &[Vec<u8>; 4]) -> Vec<Vec<u8>> {
    let (sky, panorama, mut files) = (radiance(70, 35, glow), png(40, 20, busy), Vec::new());
    let mut add = |file: &[u8], options: TextureOptions| {
        files.push(make_texture(&[file], &options, Hooks::default()).unwrap().file);
    };
    for encoding in Encoding::NAMES.iter().map(|name| Encoding::from_name(name)) {
        let is_hdr = matches!(encoding, Some(Encoding::Hdr(_)));
        let mut options = TextureOptions::default();
        (options.encoding, options.rdo) = (encoding, MILD_RDO);
        for quality in Quality::ALL {
            (options.quality, options.mode) = (quality, None);
            add(if is_hdr { &sky } else { rough }, options);
            options.mode = Some(if is_hdr { Mode::Color } else { Mode::Normal });
            add(smooth, options);
        }
        (options.quality, options.mode, options.framed) = (Quality::Fast, None, true);
        (options.cube, options.stand_in, options.max_size) = (true, true, Some(16));
        add(if is_hdr { &sky } else { &panorama }, options);
    }
    files
}

#[test]
fn the_digest_is_that_of_the_output() {
    let (files, mut hasher) = (probes(), blake3::Hasher::new());
    let mut add = |recipes: &[Recipe], settings| {
        let plan = plan(&files, recipes, settings);
        let (images, _) = encode(&plan, &files, Hooks::default()).unwrap();
        for (image, levels) in plan.images.iter().zip(images) {
            hasher.update(format!("{} {}x{}", image.format, image.width, image.height).as_bytes());
            hasher.update(&levels.concat());
        }
    };
    for quality in Quality::ALL {
        for &format in Format::ALL {
            let mut settings = Settings::new(format, quality);
            add(&[color(0, Alpha::Blend), color(0, MASK), data(1), data(2)], settings);
            settings.weights = Some([3.0, 6.0, 1.0, 64.0]);
            add(&[color(0, MASK)], settings);
        }
    }
    for max_size in [None, Some(40), Some(12)] {
        let mut settings = Settings::for_models(Format::Bc1, Quality::Fast, max_size);
        add(&every_recipe(), settings);
        settings.adaptive = false;
        add(&every_recipe(), settings);
    }
    for whole_blocks in [true, false] {
        let mut settings = Settings::for_mobile_models(Quality::Fast, None);
        settings.whole_blocks = whole_blocks;
        add(&every_recipe(), settings);
    }
    for file in standalone_files(&files) {
        hasher.update(&file);
    }
    let digest = &hasher.finalize().to_hex()[..16];
    assert_eq!(digest, OUTPUT_DIGEST, "if the output is meant to change, change the constant too");
}
