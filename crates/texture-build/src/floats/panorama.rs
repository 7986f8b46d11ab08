//! The faces of a cube map, from an equirectangular panorama.
//!
//! Directions are those of Vulkan's table of cube map faces, with +Y up. The middle of the panorama
//! is +Z and +X lies to its right, so no face is a mirror image.

use std::f32::consts::{PI, TAU};

use rayon::prelude::*;

use super::picture::{Picture, Texel, add};

/// One sample a texel would miss some of the panorama's, and with them part of a small sun.
const SAMPLES: [[f32; 2]; 4] = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];

/// `face` counts +X, -X, +Y, -Y, +Z, -Z.
pub(crate) fn project_face(panorama: &Picture, face: usize, side: u32) -> Picture {
    let mut texels = vec![[0.0; 4]; (side * side) as usize];
    let on_face = |index: usize, offset: f32| 2.0 * (index as f32 + offset) / side as f32 - 1.0;
    texels.par_chunks_mut(side as usize).enumerate().for_each(|(y, row)| {
        for (x, texel) in row.iter_mut().enumerate() {
            for [across, down] in SAMPLES {
                let seen = look(panorama, direction(face, on_face(x, across), on_face(y, down)));
                add(texel, seen, 1.0 / SAMPLES.len() as f32);
            }
        }
    });
    Picture { size: (side, side), values: texels.into_flattened() }
}

/// `s` runs to the right and `t` downwards, from -1 to 1.
fn direction(face: usize, s: f32, t: f32) -> [f32; 3] {
    [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face]
}

/// The system's `atan2` rounds differently from one platform to the next, and that of `libm` does not.
fn look(panorama: &Picture, [x, y, z]: [f32; 3]) -> Texel {
    let (width, height) = (panorama.size.0 as i32, panorama.size.1 as i32);
    let across = (0.5 + libm::atan2f(x, z) / TAU) * width as f32 - 0.5;
    let down = libm::atan2f((x * x + z * z).sqrt(), y) / PI * height as f32 - 0.5;
    let neighbours = |place: f32| {
        let (before, share) = (place.floor() as i32, place - place.floor());
        [(before, 1.0 - share), (before + 1, share)]
    };
    let mut sum = [0.0; 4];
    for (row, row_share) in neighbours(down) {
        for (column, share) in neighbours(across) {
            let index = row.clamp(0, height - 1) * width + column.rem_euclid(width);
            add(&mut sum, panorama.texels()[index as usize], row_share * share);
        }
    }
    sum
}
