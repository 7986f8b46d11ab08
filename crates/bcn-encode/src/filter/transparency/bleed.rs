//! Colour for the invisible pixels that a filter will blend in.
//!
//! Three rows of alpha are merged to find the fringe: invisible pixels with a visible neighbour.
//! Only those few take the alpha-weighted mean of the pixels around them.

use std::ops::Range;

use crate::filter::bands::{Bands, band_rows};
use crate::pixels::Pixel;

/// Gives each invisible pixel beside visible ones their colour, which is as far as a GPU's
/// bilinear filter reaches. Otherwise the hidden colour shows as a fringe.
///
/// A band of rows comes out as in the whole image, except for its first and last row.
pub fn bleed(rgba: &mut [u8], width: u32) {
    bleed_rows(rgba, width, 0..usize::MAX);
}

/// As [`bleed`], on the threads of the current rayon pool.
#[cfg(feature = "threads")]
pub fn bleed_in_parallel(rgba: &mut [u8], width: u32) {
    bleed_bands(rgba, width, Bands::InParallel);
}

/// Only visible pixels are read and only invisible ones changed, so rows may be done in any order.
pub(in crate::filter) fn bleed_bands(rgba: &mut [u8], width: u32, bands: Bands) {
    let (rows, row_len) = (band_rows(width) as usize, 4 * width.max(1) as usize);
    // A band's first and last rows need their neighbours, so a second set of bands covers the seams.
    bands.map(rgba, rows * row_len, &|_, band| bleed(band, width));
    if let Some(from_seam) = rgba.get_mut((rows - 2) * row_len..) {
        bands.map(from_seam, rows * row_len, &|_, band| bleed_rows(band, width, 1..3));
    }
}

/// Changes only those of `rows` that are there.
fn bleed_rows(rgba: &mut [u8], width: u32, rows: Range<usize>) {
    let (pixels, width) = (rgba.as_chunks_mut::<4>().0, width as usize);
    let height = pixels.len().checked_div(width).unwrap_or(0);
    // Whether anything is visible in each column of three rows, with a margin at either end.
    let mut columns = vec![0_u8; width + 2];
    let mut on_fringe = vec![0_u8; width.next_multiple_of(8)];
    for y in rows.start..rows.end.min(height) {
        let (above, below) = (y.saturating_sub(1), (y + 1).min(height - 1));
        // Whole words vectorise, where every fourth byte would not.
        let row = |y: usize| pixels[y * width..][..width].iter().map(|&p| u32::from_le_bytes(p));
        for (column, ((a, b), c)) in
            columns[1..].iter_mut().zip(row(above).zip(row(y)).zip(row(below)))
        {
            *column = ((a | b | c) >> 24) as u8;
        }
        for ((flag, pixel), [a, b, c]) in
            on_fringe.iter_mut().zip(row(y)).zip(columns.array_windows())
        {
            *flag = u8::from(pixel >> 24 == 0) & u8::from(a | b | c != 0);
        }
        for (word, &flags) in on_fringe.as_chunks().0.iter().enumerate() {
            let mut flags = u64::from_le_bytes(flags);
            while flags != 0 {
                let x = 8 * word + flags.trailing_zeros() as usize / 8;
                flags &= flags - 1;
                let (left, right) = (x.saturating_sub(1), (x + 1).min(width - 1));
                let around = (above..=below).flat_map(|y| &pixels[y * width..][left..=right]);
                pixels[y * width + x] = hidden_mean(around);
            }
        }
    }
}

/// An invisible pixel with the alpha-weighted colour of some that are not all invisible.
fn hidden_mean<'a>(pixels: impl Iterator<Item = &'a Pixel>) -> Pixel {
    let [red, green, blue, total] = pixels.fold([0; 4], |sums, pixel| {
        let [red, green, blue, alpha] = pixel.map(u32::from);
        [sums[0] + red * alpha, sums[1] + green * alpha, sums[2] + blue * alpha, sums[3] + alpha]
    });
    [red, green, blue, 0].map(|sum| ((sum + total / 2) / total) as u8)
}
