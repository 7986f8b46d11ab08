//! Pictures of KTX2 files.

use lysa_texture_format::{Shape, Texture, TextureFormat as F};

use crate::{Folder, HAS_GPU};

fn folder(format: F, shape: Shape, levels: Vec<Vec<u8>>) -> Folder {
    let (folder, mut file) = (Folder::with(&[]), Vec::new());
    Texture::new(format, shape, levels).unwrap().write_ktx2(&mut file).unwrap();
    folder.write("cooked.png", &file);
    folder
}

/// An ASTC block of one opaque colour.
fn astc([red, green, blue]: [u8; 3]) -> [u8; 16] {
    let colour = u64::from_le_bytes([red, red, green, green, blue, blue, 255, 255]);
    (0xffff_ffff_ffff_fdfc | u128::from(colour) << 64).to_le_bytes()
}

#[track_caller]
fn assert_shows(picture: &image::RgbImage, (x, y): (u32, u32), colour: [u8; 3]) {
    let found = picture[(x, y)].0;
    assert!(found.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 1), "{x}, {y}: {found:?}");
}

#[test]
fn a_partial_block_keeps_its_width_and_a_level_can_be_chosen() {
    let [left, right, small] = [[200, 30, 0], [0, 90, 250], [7, 70, 7]];
    for format in [F::ASTC_6X6, F::ASTC_6X6_SRGB].into_iter().filter(|_| *HAS_GPU) {
        let levels = vec![[left, right].map(astc).concat(), astc(small).into()];
        let folder = folder(format, Shape::flat(8, 4), levels);
        let picture = folder.render("cooked.png --size 80x40");
        assert_shows(&picture, (59, 20), left);
        assert_shows(&picture, (60, 20), right);
        assert_shows(&folder.render("cooked.png --size 80x40 --level 1"), (60, 20), small);
    }
}

#[test]
fn a_cube_is_a_cross_or_a_panorama_and_an_array_a_grid() {
    if !*HAS_GPU {
        return;
    }
    let faces = [0, 1, 2, 3, 4, 5].map(|face| [40 * face, 250 - 40 * face, 9]);
    let levels = || vec![faces.map(astc).concat()];
    let cube = folder(F::ASTC_4X4_SRGB, Shape { cube: true, ..Shape::flat(4, 4) }, levels());
    let array = folder(F::ASTC_4X4, Shape { layers: Some(6), ..Shape::flat(4, 4) }, levels());
    for (picture, places) in [
        (
            cube.render("cooked.png --size 80x60"),
            [(50, 30), (10, 30), (30, 10), (30, 50), (30, 30), (70, 30)],
        ),
        (
            cube.render("cooked.png --size 80x40 --panorama"),
            [(60, 20), (20, 20), (9, 2), (9, 37), (40, 20), (1, 20)],
        ),
        (
            array.render("cooked.png --size 60x40"),
            [(9, 9), (29, 9), (49, 9), (9, 29), (29, 29), (49, 29)],
        ),
    ] {
        places.into_iter().zip(faces).for_each(|(at, face)| assert_shows(&picture, at, face));
    }
}

#[test]
fn bright_values_stay_apart_and_follow_the_exposure() {
    if !*HAS_GPU {
        return;
    }
    // Greys of 1/2, 1 and 2.
    let greys = [15_u32, 16, 17]
        .map(|exponent| (exponent << 27 | 256 << 18 | 256 << 9 | 256).to_le_bytes());
    let folder = folder(F::RGB9E5, Shape::flat(3, 1), vec![greys.concat()]);
    let picture = folder.render("cooked.png --size 3x1");
    assert_shows(&picture, (0, 0), [188; 3]);
    assert!(picture[(1, 0)][0] < picture[(2, 0)][0]);
    assert_shows(&folder.render("cooked.png --size 3x1 --exposure -2"), (2, 0), [188; 3]);
}

#[test]
fn an_option_that_cannot_apply_is_refused() {
    let folder = folder(F::RGBA8, Shape::flat(1, 1), vec![vec![0; 4]]);
    folder.write("scene.assets", &crate::shading::tiles());
    for (arguments, message) in [
        ("cooked.png --level 1", "cooked.png: it has no level 1"),
        ("cooked.png --panorama", "needs a cube map"),
        ("cooked.png --clip Run", "is a texture"),
        ("scene.assets --level 0", "is a model"),
    ] {
        let stderr = folder.run(&format!("{arguments} -o out.png")).stderr;
        assert!(String::from_utf8_lossy(&stderr).contains(message), "{arguments}");
    }
}
