//! Keeping a cut-out's visible share the same at every size.
//!
//! Averaging blurs alpha, so a fixed threshold would thin out fine shapes. A histogram of a level's
//! alpha gives the threshold at which the right number of pixels pass. Those that lie just on it
//! take turns, as a line is drawn in pixels, so that the winners are spread evenly.

use std::array;

use crate::filter::bands::Bands;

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
        self.impose_on_bands(rgba, Edge::Hard, Bands::InTurn);
    }

    /// As [`impose`](Self::impose), with either edge, on the threads of the current rayon pool.
    #[cfg(feature = "threads")]
    pub fn impose_in_parallel(self, rgba: &mut [u8], edge: Edge) {
        self.impose_on_bands(rgba, edge, Bands::InParallel);
    }

    pub(in crate::filter) fn impose_on_bands(self, rgba: &mut [u8], edge: Edge, bands: Bands) {
        const BAND_LEN: usize = 1 << 18;
        let cuts = self.cuts(&bands.map(rgba, BAND_LEN, &|_, band| AlphaCounts::of(band)));
        bands.map(rgba, BAND_LEN, &|number, band| cuts[number].apply(band, edge));
    }

    /// The two halves of [`impose`](Self::impose), for an image that is never whole. Given the
    /// counts of all its parts in order, this gives the cut that starts at each of them.
    pub fn cuts(self, parts: &[AlphaCounts]) -> Vec<Cut> {
        let count = |alpha: u8| parts.iter().map(|part| part.0[usize::from(alpha)]).sum::<usize>();
        let pixels = (0..=u8::MAX).map(count).sum::<usize>() as u128;
        let (visible, total) = (self.visible as u128, self.total.max(1) as u128);
        let mut wanted = ((visible * pixels + total / 2) / total) as usize;
        let mut least = u8::MAX;
        while count(least) < wanted {
            wanted -= count(least);
            least -= 1;
        }
        let tied = count(least);
        let mut next = Cut { least, wanted, tied, credit: tied / 2 };
        let cut = |part: &AlphaCounts| {
            let (cut, earned) = (next, part.0[usize::from(least)] as u128 * wanted as u128);
            next.credit = ((cut.credit as u128 + earned) % tied.max(1) as u128) as usize;
            cut
        };
        parts.iter().map(cut).collect()
    }
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.visible += other.visible;
        self.total += other.total;
    }
}

/// How many pixels of a part of an image have each alpha.
#[derive(Clone, Debug)]
pub struct AlphaCounts([usize; 256]);

impl AlphaCounts {
    /// Counts the pixels of `rgba`.
    pub fn of(rgba: &[u8]) -> Self {
        // Neighbours mostly share an alpha, and would each wait for the last one's sum in one table.
        let mut tables = [[0; 256]; 4];
        let (fours, rest) = rgba.as_chunks::<4>().0.as_chunks::<4>();
        let mut count = |pixels: &[[u8; 4]]| {
            tables
                .iter_mut()
                .zip(pixels)
                .for_each(|(table, pixel)| table[usize::from(pixel[3])] += 1);
        };
        fours.iter().for_each(|four| count(four));
        count(rest);
        Self(array::from_fn(|alpha| tables.iter().map(|table| table[alpha]).sum()))
    }
}

/// What becomes of a cut-out's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// It is 0 or 255.
    Hard,
    /// For a shader that tests alpha against this threshold. Alpha stays smooth, and is stretched
    /// on either side so that just the visible pixels reach it.
    Soft(u8),
}

/// Which pixels are visible, from one place in an image on.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The least alpha that may win. Of the `tied` pixels that have it, `wanted` do.
    least: u8,
    wanted: usize,
    tied: usize,
    /// Each tied pixel earns `wanted`, and a win costs `tied`.
    credit: usize,
}

impl Cut {
    /// `rgba` starts where this cut's part does, and may run on past its end.
    pub fn apply(self, rgba: &mut [u8], edge: Edge) {
        let Self { least, wanted, tied, mut credit } = self;
        let outcomes: [_; 256] = array::from_fn(|alpha| edge.outcomes(alpha as u32, least.into()));
        for [.., alpha] in rgba.as_chunks_mut::<4>().0 {
            let mut wins = *alpha > least;
            if *alpha == least {
                credit += wanted;
                wins = credit >= tied;
                credit -= if wins { tied } else { 0 };
            }
            *alpha = outcomes[usize::from(*alpha)][usize::from(wins)];
        }
    }
}

impl Edge {
    /// What a loser and a winner with this alpha get.
    fn outcomes(self, alpha: u32, least: u32) -> [u8; 2] {
        let Self::Soft(threshold) = self else { return [0, 255] };
        let threshold = u32::from(threshold);
        let loser = threshold.saturating_sub(1) * alpha / least.max(1);
        let winner = 255 - (255 - threshold) * (255 - alpha.max(least)) / (255 - least).max(1);
        [loser as u8, winner as u8]
    }
}

/// Makes alpha 255 where it is at least `threshold`, and 0 elsewhere.
pub fn harden(rgba: &mut [u8], threshold: u8) {
    for pixel in rgba.as_chunks_mut::<4>().0 {
        let alpha = if pixel[3] >= threshold { 0xff00_0000 } else { 0 };
        *pixel = (u32::from_le_bytes(*pixel) & 0x00ff_ffff | alpha).to_le_bytes();
    }
}
