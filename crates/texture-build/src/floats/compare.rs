//! What storing did to an HDR image.
//!
//! The error is that of the bit patterns of half floats, which are nearly logarithms, so the same
//! share of error counts alike in shadow and in sunlight.

use bcn_encode::Channels;
use half::f16;
use lysa_texture_format::TextureFormat;
use rayon::prelude::*;

use super::picture::{BRIGHTEST, Picture, to_bytes};
use crate::codec::{decoder, stored_len};
use crate::compare::{Comparison, Fidelity, Preview};
use crate::source::Stop;

const BAND_ROWS: u32 = 16;

struct Band {
    squared_error: u64,
    worst_error: u8,
    /// Before and after, as narrow as the previews.
    narrow: [Picture; 2],
}

pub(super) fn compare(
    picture: &Picture,
    format: TextureFormat,
    stored: &[u8],
) -> Result<(Fidelity, Comparison), Stop> {
    let ((width, height), preview_size) = (picture.size, Preview::size_for(picture.size));
    let band = |(before, stored): (&[f32], &[u8])| {
        let size = (width, before.len() as u32 / 4 / width);
        let after = decoder(format).floats(stored, size.0, size.1).map_err(Stop::codec)?;
        let [before, after] = [before.to_vec(), after].map(|values| Picture { size, values });
        let (squared_error, worst_error) = errors(&before, &after);
        let narrow = [before, after].map(|band| band.resized((preview_size.0, size.1)));
        Ok(Band { squared_error, worst_error, narrow })
    };
    let bands = picture.values.par_chunks((4 * width * BAND_ROWS) as usize);
    let bands = bands.zip(stored.par_chunks(stored_len(format, (width, BAND_ROWS))));
    let bands: Vec<_> = bands.map(band).collect::<Result<_, Stop>>()?;

    let squared_error: u64 = bands.iter().map(|band| band.squared_error).sum();
    let mean = squared_error as f64 / (3 * picture.texels().len()) as f64;
    let psnr = 10.0 * (f64::from(bits(BRIGHTEST)).powi(2) / mean).log10();
    let worst_error = bands.iter().map(|band| band.worst_error).fold(0, u8::max);
    let [before, after] = [0, 1].map(|which| {
        let values = bands.iter().flat_map(|band| &band.narrow[which].values).copied().collect();
        let small = Picture { size: (preview_size.0, height), values }.resized(preview_size);
        Preview { width: preview_size.0, height: preview_size.1, rgba: small.to_rgba8(true) }
    });
    let fidelity = Fidelity { psnr, channels: Channels::Rgb, worst_error };
    Ok((fidelity, Comparison { psnr, before, after }))
}

fn errors(before: &Picture, after: &Picture) -> (u64, u8) {
    let (mut squared, mut worst) = (0, 0);
    for (&before, &after) in before.texels().iter().zip(after.texels()) {
        let shown = [before, after].map(|texel| to_bytes(texel, true));
        for channel in 0..3 {
            squared += u64::from(bits(before[channel]).abs_diff(bits(after[channel]))).pow(2);
            worst = shown[0][channel].abs_diff(shown[1][channel]).max(worst);
        }
    }
    (squared, worst)
}

fn bits(value: f32) -> u16 {
    if value > 0.0 { f16::from_f32(value.min(BRIGHTEST)).to_bits() } else { 0 }
}
