//! Multiplying colour by its alpha. Each function says whether any pixel was not opaque.

pub(super) fn apply(pixels: &mut [u8], srgb: bool) -> bool {
    let pixels = pixels.as_chunks_mut::<4>().0.iter_mut();
    let mut pixels = pixels.filter(|pixel| pixel[3] != 255).peekable();
    let any = pixels.peek().is_some();
    if srgb {
        // The GPU blends after converting to linear light, so that is where the product belongs.
        let light: [f32; 256] = std::array::from_fn(|code| to_linear(code as f32));
        let midpoints: [f32; 255] = std::array::from_fn(|code| to_linear(code as f32 + 0.5));
        for [colour @ .., alpha] in pixels {
            let opacity = f32::from(*alpha) / 255.0;
            for channel in colour {
                let product = light[usize::from(*channel)] * opacity;
                *channel = midpoints.partition_point(|&midpoint| midpoint <= product) as u8;
            }
        }
    } else {
        for [colour @ .., alpha] in pixels {
            for channel in colour {
                *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
            }
        }
    }
    any
}

#[cfg(feature = "cooked")]
pub(super) fn apply_to_halves(pixels: &mut [u8]) -> crate::Result<bool> {
    use half::f16;

    let mut any = false;
    for [colour @ .., alpha] in pixels.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
        let alpha = f16::from_le_bytes(*alpha);
        if alpha != f16::ONE {
            *colour = colour.map(|channel| (f16::from_le_bytes(channel) * alpha).to_le_bytes());
            any = true;
        }
    }
    Ok(any)
}

#[cfg(all(feature = "ktx2", not(feature = "cooked")))]
pub(super) fn apply_to_halves(_: &mut [u8]) -> crate::Result<bool> {
    Err(crate::error::feature_off("cooked half floats, for `premultiply_alpha`,", "cooked"))
}

fn to_linear(code: f32) -> f32 {
    let value = code / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
