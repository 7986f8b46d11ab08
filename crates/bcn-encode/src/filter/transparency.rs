//! Keeping transparent images free of fringes, and cut-outs from dissolving.
//!
//! [`MipChain`](crate::MipChain) does all of this. These are its steps, for a caller that makes
//! mips a band of rows at a time.

use std::array;

use crate::pixels::Pixel;

/// The visible share of an image, which can be added up a part at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    visible: usize,
    total: usize,
}

impl Coverage {
    /// The share of the pixels whose alpha is at least `threshold`.
    pub fn of(rgba: &[u8], threshold: u8) -> Self {
        let pixels = rgba.as_chunks().0;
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
    pub fn impose(self, rgba: &mut [u8]) {
        self.divide(rgba.as_chunks_mut().0, |_, _| [0, 255]);
    }

    /// As [`impose`](Self::impose), for a shader that tests alpha against `threshold`. Alpha stays
    /// smooth, and is stretched on either side so that just the winners reach it.
    pub fn impose_softly(self, rgba: &mut [u8], threshold: u8) {
        let threshold = u32::from(threshold);
        self.divide(rgba.as_chunks_mut().0, |alpha, edge| {
            let loser = threshold.saturating_sub(1) * alpha / edge.max(1);
            let winner = 255 - (255 - threshold) * (255 - alpha.max(edge)) / (255 - edge).max(1);
            [loser as u8, winner as u8]
        });
    }

    /// Given an alpha and the least alpha that wins, `outcomes` says what a loser and a winner get.
    fn divide(self, pixels: &mut [Pixel], outcomes: impl Fn(u32, u32) -> [u8; 2]) {
        let (visible, total) = (self.visible as u128, self.total.max(1) as u128);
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
        let outcomes: [_; 256] = array::from_fn(|alpha| outcomes(alpha as u32, edge.into()));
        let tied = counts[usize::from(edge)];
        let mut credit = tied / 2;
        for [.., alpha] in pixels {
            let mut wins = *alpha > edge;
            if *alpha == edge {
                credit += wanted;
                wins = credit >= tied;
                credit -= if wins { tied } else { 0 };
            }
            *alpha = outcomes[usize::from(*alpha)][usize::from(wins)];
        }
    }
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.visible += other.visible;
        self.total += other.total;
    }
}

/// Makes alpha 255 where it is at least `threshold`, and 0 elsewhere.
pub fn harden(rgba: &mut [u8], threshold: u8) {
    for pixel in rgba.as_chunks_mut::<4>().0 {
        let alpha = if pixel[3] >= threshold { 0xff00_0000 } else { 0 };
        *pixel = (u32::from_le_bytes(*pixel) & 0x00ff_ffff | alpha).to_le_bytes();
    }
}

/// Gives each invisible pixel beside visible ones their colour, which is as far as a GPU's
/// bilinear filter reaches. Otherwise the hidden colour shows as a fringe.
///
/// A band of rows comes out as in the whole image, except for its first and last row.
pub fn bleed(rgba: &mut [u8], width: u32) {
    let (pixels, width) = (rgba.as_chunks_mut::<4>().0, width as usize);
    let height = pixels.len().checked_div(width).unwrap_or(0);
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
