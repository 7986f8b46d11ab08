//! Guesses at compressed sizes from byte counts, in integers so that every machine guesses alike.

use alloc::vec::Vec;
use core::ops::Range;

use crate::filter::columns::Predictor;
use crate::filter::forward::Filtered;

/// Costs are counted in these parts of a byte.
const PER_BYTE: u64 = 8 * 256;
/// How many of a column's bytes are looked at to choose its predictor.
const SAMPLES: usize = 1024;
/// Far enough to reach the same byte of the word before, or the same end of the channel before.
const MAX_COLUMNS_BACK: usize = 4;

/// For each column, the predictor that leaves the least varied bytes.
pub(super) fn choose_predictors(columns: &[u8], len: usize) -> Vec<Predictor> {
    let column = |number: usize| &columns[number * len..][..len];
    // An odd stride does not keep to one byte of a word, or to a few columns of an image.
    let places = || (1..len).step_by((len / SAMPLES) | 1);
    let choose = |number: usize| {
        let (own, mut best) = (column(number), (u64::MAX, Predictor::default()));
        for back in 0..=number.min(MAX_COLUMNS_BACK) {
            let (other, mask) = (column(number - back), if back == 0 { 0 } else { u8::MAX });
            let value = |at: usize| own[at].wrapping_sub(other[at] & mask);
            let plain = Histogram::of(places().map(value));
            let steps = Histogram::of(places().map(|at| value(at).wrapping_sub(value(at - 1))));
            for (takes_steps, histogram) in [(false, plain), (true, steps)] {
                // A predictor takes time to undo and hides matches, so it must clearly pay.
                let percent = 100 + 2 * u64::from(takes_steps) + u64::from(back > 0);
                let cost = histogram.entropy() * percent;
                if cost < best.0 {
                    best = (cost, Predictor::new(back as u8, takes_steps));
                }
            }
        }
        best.1
    };
    (0..columns.len() / len).map(choose).collect()
}

/// Joins neighbouring parts wherever one Huffman table for both is cheaper than two.
pub(super) fn streams(filtered: &Filtered) -> Vec<Range<usize>> {
    let mut streams: Vec<Range<usize>> = Vec::new();
    let (mut start, mut open) = (0, Histogram::of([].into_iter()));
    for &end in &filtered.ends {
        let part = Histogram::of(filtered.bytes[start..end].iter().copied());
        let joined = Histogram(core::array::from_fn(|byte| open.0[byte] + part.0[byte]));
        match streams.last_mut() {
            Some(last) if joined.cost() <= open.cost() + part.cost() => {
                (last.end, open) = (end, joined);
            }
            _ => {
                streams.push(start..end);
                open = part;
            }
        }
        start = end;
    }
    streams
}

struct Histogram([u32; 256]);

impl Histogram {
    fn of(bytes: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        bytes.for_each(|byte| counts[usize::from(byte)] += 1);
        Self(counts)
    }

    fn entropy(&self) -> u64 {
        let weighed = |count: u32| u64::from(count) * log2(count.max(1));
        weighed(self.0.iter().sum()) - self.0.iter().map(|&count| weighed(count)).sum::<u64>()
    }

    /// With the headers of a Zstandard frame and its Huffman table.
    fn cost(&self) -> u64 {
        let symbols = self.0.iter().filter(|&&count| count > 0).count() as u64;
        self.entropy() + PER_BYTE * (32 + symbols / 3)
    }
}

/// 256 times the logarithm of a number above 0.
fn log2(number: u32) -> u64 {
    /// Each squaring of a number from 1 to 2 yields one more bit of its logarithm.
    const FRACTIONS: [u8; 256] = {
        let (mut table, mut at) = ([0; 256], 0);
        while at < 256 {
            let (mut value, mut bit) = ((256 + at as u64) << 22, 0);
            while bit < 8 {
                value = (value * value) >> 30;
                let carry = value >> 31;
                table[at] = table[at] << 1 | carry as u8;
                (value, bit) = (value >> carry, bit + 1);
            }
            at += 1;
        }
        table
    };
    let fraction = (number << number.leading_zeros() >> 23) as u8;
    u64::from(number.ilog2()) * 256 + u64::from(FRACTIONS[usize::from(fraction)])
}
