//! Normal maps with only two channels.

use lysa_texture_build::*;
use lysa_texture_format::{Meaning, Shape, Texture};

use crate::support::*;

fn ktx2(format: TextureFormat, level: &[u8], swizzle: &[u8; 4]) -> Vec<u8> {
    let (mut meaning, mut file) = (Meaning::default(), Vec::new());
    meaning.swizzle = *swizzle;
    let texture = Texture::new(format, Shape::flat(4, 4), [level]).unwrap();
    texture.with_meaning(meaning).write_ktx2(&mut file).unwrap();
    file
}

/// A block of one colour, with X in red, green and blue, Y in alpha, and the channel id RRRG.
fn uastc_rrrg() -> Vec<u8> {
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0];
    let descriptor = [44, 0, 0x28_0002, 0x01_01a6, 0x0303, 16, 0, 0x057f_0000, 0, 0, u32::MAX];
    let words = header.into_iter().chain(descriptor).chain([0; 3]).flat_map(u32::to_le_bytes);
    let block = 0x17 | (u128::from(u32::from_le_bytes([166, 166, 166, 102])) << 5);
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block.to_le_bytes()).collect()
}

#[test]
fn z_is_rebuilt_wherever_x_and_y_are_stored() {
    let bc5 = [[166, 166, 0, 0, 0, 0, 0, 0], [102, 102, 0, 0, 0, 0, 0, 0]].concat();
    for (file, warnings) in [
        (uastc_rrrg(), 0),
        (ktx2(TextureFormat::BC5, &bc5, b"rgba"), 0),
        (ktx2(TextureFormat::RG8, &[166, 102].repeat(16), b"rgba"), 0),
        (ktx2(TextureFormat::RG8, &[166, 102].repeat(16), b"rrrg"), 0),
        (png(4, 4, |_, _| [166, 102, 0]), 1),
        (png(4, 4, |_, _| [166, 102]), 1),
    ] {
        let files = [file];
        assert_eq!(plan(&files, &[Recipe::normal(0)], bc7()).images[0].warnings.len(), warnings);
        let levels = levels_with(&files, Recipe::normal(0), bc7());
        assert_all_near(&levels.concat(), [166, 102, 246, 255], 1);
    }
}

#[test]
fn other_images_are_left_alone() {
    let black_above = png(4, 8, |_, y| if y < 4 { [0; 3] } else { [128, 128, 200] });
    let heights = png(4, 4, |_, _| [128, 255]);
    for (file, recipe, last) in [
        (black_above, Recipe::normal(0), [128, 128, 200, 255]),
        (heights, Recipe::normal(0), [128, 128, 128, 255]),
        (png(4, 4, |_, _| [166, 102, 0]), data(0), [166, 102, 0, 255]),
    ] {
        let top = levels(file, recipe).remove(0);
        assert_all_near(&top[top.len() - 1..], last, 1);
    }
}
