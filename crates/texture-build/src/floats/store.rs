//! Floats to the HDR formats.

use bcn_encode::Quality;
use half::f16;

use super::picture::{BRIGHTEST, Texel};
use crate::encoding::HdrEncoding;
use crate::source::Stop;

pub(super) fn encode(
    encoding: HdrEncoding,
    quality: Quality,
    texels: &[Texel],
    width: u32,
    stored: &mut [u8],
) -> Result<(), Stop> {
    match encoding {
        HdrEncoding::Bc6h => {
            let rgb: Vec<_> =
                texels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            let height = texels.len() as u32 / width;
            bcn_encode::encode_hdr_into(rgb.as_flattened(), width, height, quality, stored)?;
        }
        HdrEncoding::Half => {
            for (bytes, &value) in stored.as_chunks_mut().0.iter_mut().zip(texels.as_flattened()) {
                *bytes = f16::from_f32(value.clamp(-BRIGHTEST, BRIGHTEST)).to_le_bytes();
            }
        }
        HdrEncoding::Rgb9e5 => {
            for (bytes, &[red, green, blue, _]) in stored.as_chunks_mut().0.iter_mut().zip(texels) {
                *bytes = rgb9e5([red, green, blue]).to_le_bytes();
            }
        }
    }
    Ok(())
}

/// The exponent is the least at which the brightest channel still rounds to nine bits.
fn rgb9e5(rgb: [f32; 3]) -> u32 {
    const GREATEST: f32 = 511.0 * 128.0;
    let rgb = rgb.map(|value| if value > 0.0 { value.min(GREATEST) } else { 0.0 });
    let brightest = rgb[0].max(rgb[1]).max(rgb[2]);
    let steps = |value: f32, exponent: u32| {
        (value * f32::from_bits((127 + 15 + 9 - exponent) << 23) + 0.5) as u32
    };
    let least = (brightest.to_bits() >> 23).saturating_sub(127 - 16);
    let exponent = least + steps(brightest, least) / 512;
    let [red, green, blue] = rgb.map(|value| steps(value, exponent));
    exponent << 27 | blue << 18 | green << 9 | red
}
