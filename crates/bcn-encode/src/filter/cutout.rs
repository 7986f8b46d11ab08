//! Keeping transparent images free of fringes, and cut-outs from dissolving.

use super::View;
use crate::pixels::Pixel;

/// The visible share of an image.
#[derive(Clone, Copy)]
pub(super) struct Coverage {
    visible: usize,
    total: usize,
}

impl Coverage {
    pub(super) fn of(pixels: &[Pixel], threshold: u8) -> Self {
        let visible = pixels
            .iter()
            .filter(|&&pixel| u32::from_le_bytes(pixel) >> 24 >= threshold.into())
            .count();
        Self { visible, total: pixels.len() }
    }

    /// Makes this share of the pixels opaque, to the nearest pixel, and the rest invisible.
    ///
    /// Those with the most alpha win. Where many tie, as all do once a fine pattern has blurred,
    /// the winners are spread evenly among them.
    pub(super) fn impose(self, pixels: &mut [Pixel]) {
        let (visible, total) = (self.visible as u128, self.total as u128);
        let mut wanted = ((visible * pixels.len() as u128 + total / 2) / total) as usize;
        let mut counts = [0; 256];
        for pixel in &*pixels {
            counts[usize::from(pixel[3])] += 1;
        }
        let mut edge = u8::MAX;
        while counts[usize::from(edge)] < wanted {
            wanted -= counts[usize::from(edge)];
            edge -= 1;
        }
        let tied = counts[usize::from(edge)];
        let mut credit = tied / 2;
        for [.., alpha] in pixels {
            let mut wins = *alpha > edge;
            if *alpha == edge {
                credit += wanted;
                wins = credit >= tied;
                credit -= if wins { tied } else { 0 };
            }
            *alpha = if wins { 255 } else { 0 };
        }
    }
}

/// Fills `band` with the rows of `source` from `first_row` on, with hard alpha and [`bleed`].
pub(super) fn harden(source: View<'_>, threshold: u8, first_row: usize, band: &mut [Pixel]) {
    let start = first_row * source.width;
    let before = start.saturating_sub(source.width);
    let after = source.pixels.len().min(start + band.len() + source.width);
    let hard = |&pixel: &Pixel| {
        let alpha = if pixel[3] >= threshold { 0xff00_0000 } else { 0 };
        (u32::from_le_bytes(pixel) & 0x00ff_ffff | alpha).to_le_bytes()
    };
    let mut with_neighbours: Vec<Pixel> = source.pixels[before..after].iter().map(hard).collect();
    bleed(&mut with_neighbours, source.width);
    band.copy_from_slice(&with_neighbours[start - before..][..band.len()]);
}

/// Gives each invisible pixel beside visible ones their colour, which is as far as a GPU's
/// bilinear filter reaches. Otherwise the hidden colour shows as a fringe.
pub(super) fn bleed(pixels: &mut [Pixel], width: usize) {
    let height = pixels.len() / width;
    // Whether anything is visible in each column of three rows, with a margin at either end.
    let mut columns = vec![0_u8; width + 2];
    let mut on_fringe = vec![0_u8; width.next_multiple_of(8)];
    for y in 0..height {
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
