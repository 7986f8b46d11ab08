//! From Blender's export to the picture in the README.

use std::fs;
use std::path::Path;

use image::RgbImage;
use image::imageops::{FilterType, resize};

use crate::{Folder, HAS_GPU};

/// How `docs/images/courtyard.png` is framed.
const VIEW: &str = "--size 960x600 --yaw 0 --pitch 24 --zoom 1.3";

/// The largest difference in any channel between patches of 12x12 pixels. Drivers and encoders
/// change single pixels, but whatever is missing, moved or miscoloured changes a patch.
fn difference(a: &RgbImage, b: &RgbImage) -> u8 {
    let [a, b] = [a, b].map(|picture| resize(picture, 80, 50, FilterType::Triangle));
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn the_courtyard_looks_like_its_picture() {
    const TOLERANCE: u8 = 12;
    if !*HAS_GPU {
        return;
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let expected = image::open(root.join("docs/images/courtyard.png")).unwrap().into_rgb8();
    let glb = fs::read(root.join("fixtures/demo/res/models/courtyard.glb")).unwrap();
    let no_side_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let folder =
        Folder::with(&lysa_convert::convert(glb, no_side_files, &Default::default()).unwrap().0);

    let found = difference(&folder.render(&format!("scene.assets {VIEW}")), &expected);
    assert!(
        found <= TOLERANCE,
        "a patch differs by {found}; if that is meant, render it with {VIEW}"
    );
    let one_thing_moved = folder.render(&format!("scene.assets {VIEW} --clip StepLift --time 0.5"));
    assert!(difference(&one_thing_moved, &expected) > TOLERANCE);
}
