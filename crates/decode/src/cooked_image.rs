//! A cooked image as the pixels of its source.

use std::array;

use lysa_texture_format::{Error as Fault, Sample, Texture};

use crate::Result;
use crate::error::{bail, feature_off};

const RULE: &str = "its \"textures\" rule in asset-cook.json";

/// The size of the source, if `file` is a cooked image. One that holds no 8-bit picture is refused.
pub(crate) fn source_size(file: &[u8]) -> Result<Option<(u32, u32)>> {
    let texture = match Texture::parse(file) {
        Ok(texture) => texture,
        Err(Fault::NoGpuFormat) if !cfg!(feature = "basis") => {
            return Err(feature_off("Basis Universal", "basis"));
        }
        Err(_) => return Ok(None),
    };
    let (Some(size), format) = (texture.meaning().source_size, texture.format()) else {
        return Ok(None);
    };
    if texture.shape().cube {
        bail!(
            Unsupported,
            "it was cooked to a cube map; use Texture, or take \"cube\" from {RULE}"
        );
    }
    if matches!(format.sample(), Sample::Float | Sample::Ufloat) {
        bail!(
            Unsupported,
            "it was cooked to {format}; use Texture, or change \"format\" in {RULE}"
        );
    }
    Ok(Some(size))
}

/// What a GPU's linear filter shows of RGBA8 pixels at another size.
pub(crate) fn stretch(pixels: &[u8], from: (u32, u32), to: (u32, u32)) -> Vec<u8> {
    // The two neighbours of each new pixel's centre, and the share of the second.
    let taps = |from: u32, to: u32| {
        (0..to).map(move |at| {
            let centre = ((at as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
            let first = (centre as usize).min(from as usize - 1);
            (first, (first + 1).min(from as usize - 1), centre.fract())
        })
    };
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let row = |y: usize| &pixels.as_chunks::<4>().0[y * from.0 as usize..];
    let columns: Vec<_> = taps(from.0, to.0).collect();
    let mut stretched = Vec::with_capacity(to.0 as usize * to.1 as usize);
    for (top, bottom, down) in taps(from.1, to.1) {
        let rows = [row(top), row(bottom)];
        stretched.extend(columns.iter().map(|&(left, right, across)| -> [u8; 4] {
            array::from_fn(|c| {
                let [top, bottom] =
                    rows.map(|r| mix(r[left][c].into(), r[right][c].into(), across));
                (mix(top, bottom, down) + 0.5) as u8
            })
        }));
    }
    stretched.into_flattened()
}
