//! Keeping transparent images free of fringes, and cut-outs from dissolving.

use crate::pixels::Pixel;

/// The visible share of an image.
#[derive(Clone, Copy)]
pub(super) struct Coverage {
    visible: usize,
    total: usize,
}

impl Coverage {
    pub(super) fn of(pixels: &[Pixel], threshold: u8) -> Self {
        let visible = pixels.iter().filter(|pixel| pixel[3] >= threshold).count();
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

/// Gives each invisible pixel beside visible ones their colour, which is as far as a GPU's
/// bilinear filter reaches. Otherwise the hidden colour shows as a fringe.
pub(super) fn bleed(pixels: &mut [Pixel], width: usize) {
    let height = pixels.len() / width;
    // Whether anything is visible in each column of three rows, with a margin at either end.
    let mut columns = vec![0_u8; width + 2];
    for y in 0..height {
        let (above, below) = (y.saturating_sub(1), (y + 1).min(height - 1));
        let row = |y: usize| &pixels[y * width..][..width];
        let stacks = row(above).iter().zip(row(y)).zip(row(below));
        for (column, ((a, b), c)) in columns[1..].iter_mut().zip(stacks) {
            *column = a[3] | b[3] | c[3];
        }
        for (x, near) in columns.windows(3).enumerate() {
            if pixels[y * width + x][3] == 0 && near[0] | near[1] | near[2] != 0 {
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
