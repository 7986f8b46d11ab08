//! Filtered data for every filter. Any bytes are valid columns, so these are a fixed pattern.

use super::zstandard::{raw_frame, run_frame};
use crate::case::pattern;

/// For codes 2 to 19: the length of an element, the number of columns, and the bytes that an element
/// has in each. They are stated here, so that the reader's tables cannot drift unseen.
#[rustfmt::skip]
const FILTERS: [(usize, usize, usize); 18] = [
    (2, 2, 1), (4, 4, 1), (8, 8, 1), (12, 12, 1), (16, 16, 1),
    (2, 2, 1), (4, 4, 1), (4, 4, 1), (8, 8, 1), (12, 12, 1), (16, 16, 1),
    (8, 2, 4), (12, 3, 4), (16, 4, 4),
    (8, 10, 1), (16, 20, 1), (8, 10, 1), (16, 20, 1),
];
const BC7_COLUMNS: [usize; 9] = [26, 20, 23, 18, 21, 17, 17, 22, 16];
/// The elements of each class that are not repeats.
const FRESH: usize = 11;

/// A frame's parts, which a case may spoil.
#[derive(Clone)]
pub struct Filtered {
    code: u8,
    pub len: usize,
    head: Vec<u8>,
    pub predictors: Vec<u8>,
    pub tags: Vec<u8>,
    pub distances: Vec<u8>,
    pub columns: Vec<u8>,
}

impl Filtered {
    /// It has every kind of tag and predictor, and enough repeats to be shorter than its content.
    pub fn new(code: u8) -> Self {
        let (width, classes, unit) = match FILTERS.get(usize::from(code) - 2) {
            Some(&(width, columns, unit)) => (width, vec![columns], unit),
            None => (16, BC7_COLUMNS.into(), 1),
        };
        let fresh = (0..classes.len() as u8).cycle().take(FRESH * classes.len());
        let repeated = [11, 10, 9, 11].into_iter().chain(vec![10; 200 / width + 8 * classes.len()]);
        let tags: Vec<u8> = [9].into_iter().chain(fresh).chain(repeated).collect();
        let distances = vec![7, 3, 0, 0];
        let counts = classes.iter().map(|_| FRESH).chain([distances.len() / 2]);
        let predictor = |column: usize| [0, 0x80, 1, 0x82, column as u8][column % 5];
        Self {
            code,
            len: tags.len() * width + 1,
            head: counts.flat_map(|count| (count as u32).to_le_bytes()).chain([0xee]).collect(),
            predictors: classes.iter().flat_map(|&count| (0..count).map(predictor)).collect(),
            tags,
            distances,
            columns: pattern(code.into(), classes.iter().sum::<usize>() * FRESH * unit),
        }
    }

    /// As two Zstandard frames.
    pub fn stored(&self) -> Vec<u8> {
        let front = [&self.head[..], &self.predictors, &self.tags, &self.distances].concat();
        [vec![self.code], raw_frame(&front), raw_frame(&self.columns)].concat()
    }
}

/// Code 9 for 100 indices without tags, and its content's length. The columns are run-length blocks.
pub fn without_tags() -> (Vec<u8>, usize) {
    let head = raw_frame(&[100, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    ([vec![9], head, run_frame(6, 100), run_frame(0, 300)].concat(), 400)
}
