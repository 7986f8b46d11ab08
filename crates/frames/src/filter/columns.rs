//! What a column's bytes are stored as differences from.

use crate::error::Error;

/// One byte of a filtered frame for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Predictor(pub u8);

impl Predictor {
    const STEPS: u8 = 0x80;

    #[cfg(feature = "encode")]
    pub fn new(columns_back: u8, takes_steps: bool) -> Self {
        Self(columns_back | if takes_steps { Self::STEPS } else { 0 })
    }

    /// How far back the column lies that is subtracted from this one, or 0 if none is.
    pub fn columns_back(self) -> usize {
        usize::from(self.0 & !Self::STEPS)
    }

    /// Whether each byte of the result then has the one before it subtracted.
    pub fn takes_steps(self) -> bool {
        self.0 & Self::STEPS != 0
    }
}

/// Applies the predictors to columns of `len` bytes each.
#[cfg(feature = "encode")]
pub(crate) fn predict(columns: &mut [u8], len: usize, predictors: &[Predictor]) {
    for (number, predictor) in predictors.iter().enumerate().rev() {
        let (earlier, column) = columns[..(number + 1) * len].split_at_mut(number * len);
        let other = &earlier[(number - predictor.columns_back()) * len..];
        column.iter_mut().zip(other).for_each(|(byte, other)| *byte = byte.wrapping_sub(*other));
        if predictor.takes_steps() {
            let mut previous = 0;
            for byte in column {
                (*byte, previous) = (byte.wrapping_sub(previous), *byte);
            }
        }
    }
}

/// Undoes the predictors of columns of `len` bytes each.
pub(crate) fn restore(columns: &mut [u8], len: usize, predictors: &[u8]) -> Result<(), Error> {
    for (number, predictor) in predictors.iter().copied().map(Predictor).enumerate() {
        let (earlier, column) = columns[..(number + 1) * len].split_at_mut(number * len);
        if predictor.takes_steps() {
            add_up(column);
        }
        let other = number.checked_sub(predictor.columns_back()).ok_or(Error::Filter)?;
        let other = &earlier[other * len..];
        column.iter_mut().zip(other).for_each(|(byte, other)| *byte = byte.wrapping_add(*other));
    }
    Ok(())
}

/// Replaces each byte by the sum of those up to it, eight at a time.
fn add_up(column: &mut [u8]) {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    const EACH_LANE: u64 = 0x0001_0001_0001_0001;
    let (words, rest) = column.as_chunks_mut::<8>();
    let mut sum = 0;
    for word in words {
        let bytes = u64::from_le_bytes(*word);
        let (even, odd) = (bytes & EVEN_BYTES, (bytes >> 8) & EVEN_BYTES);
        // The product holds the running sums of its 16-bit lanes, which have room for the carries.
        let pair_sums = (even + odd).wrapping_mul(EACH_LANE);
        let at_odd = pair_sums + u64::from(sum) * EACH_LANE;
        *word = (((at_odd - odd) & EVEN_BYTES) | ((at_odd & EVEN_BYTES) << 8)).to_le_bytes();
        sum = u8::wrapping_add(sum, (pair_sums >> 48) as u8);
    }
    for byte in rest {
        sum = sum.wrapping_add(*byte);
        *byte = sum;
    }
}
