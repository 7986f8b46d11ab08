//! Integer sequences: five digits of radix 3 share 8 bits, and three of radix 5 share 7. The shared
//! bits are spread between the symbols' plain bits.

use super::range::Range;

/// How many of a group's shared bits follow each symbol.
const TRIT_BITS: [usize; 5] = [2, 2, 1, 2, 1];
const QUINT_BITS: [usize; 3] = [3, 2, 2];

/// By a group's digits as one number, the first lowest: its least code, whose high bits are zero
/// where a short group leaves them out.
static TRIT_CODES: [u8; 243] = least_codes(3);
static QUINT_CODES: [u8; 125] = least_codes(5);

/// Reads `symbols` from the low end of `bits`.
pub fn read(range: Range, bits: u128, symbols: &mut [u8]) {
    let mut bits = bits & !(u128::MAX << range.bit_len(symbols.len()));
    let mut take = |count: usize| {
        let taken = (bits & ((1 << count) - 1)) as u8;
        bits >>= count;
        taken
    };
    let shared: &[usize] = match range.radix {
        3 => &TRIT_BITS,
        5 => &QUINT_BITS,
        _ => &[0],
    };
    for group in symbols.chunks_mut(shared.len()) {
        let (mut code, mut filled) = (0, 0);
        for (symbol, &count) in group.iter_mut().zip(shared) {
            *symbol = take(range.bits.into());
            code |= take(count) << filled;
            filled += count;
        }
        if range.radix > 1 {
            for (symbol, digit) in group.iter_mut().zip(digits(range.radix, code)) {
                *symbol |= digit << range.bits;
            }
        }
    }
}

/// The sequence of the first `count` symbols. At least four zeros must follow them.
pub fn write(range: Range, symbols: &[u8], count: usize) -> u128 {
    // With the bits constant, every shift is.
    macro_rules! for_bits {
        ($($bits:literal)*) => {
            match (range.radix, range.bits) {
                $((3, $bits) => write_groups::<5, 3>($bits, symbols, count, TRIT_BITS, &TRIT_CODES),
                (5, $bits) => write_groups::<3, 5>($bits, symbols, count, QUINT_BITS, &QUINT_CODES),
                (_, $bits) => write_groups::<4, 1>($bits, symbols, count, [0; 4], &[0]),)*
                (_, bits) => write_groups::<4, 1>(bits.into(), symbols, count, [0; 4], &[0]),
            }
        };
    }
    for_bits!(0 1 2 3 4 5 6)
}

#[inline(always)]
fn write_groups<const N: usize, const RADIX: usize>(
    bits: usize,
    symbols: &[u8],
    count: usize,
    shared: [usize; N],
    codes: &[u8],
) -> u128 {
    let mut sequence = 0;
    for group in symbols.as_chunks::<N>().0[..count.div_ceil(N)].iter().rev() {
        let number = group.iter().rfold(0, |sum, &s| sum * RADIX + (usize::from(s) >> bits));
        let mut code = if RADIX == 1 { 0 } else { u64::from(codes[number]) };
        let (mut word, mut filled) = (0, 0);
        for (&symbol, count) in group.iter().zip(shared) {
            let plain = u64::from(symbol) & if RADIX == 1 { !0 } else { (1 << bits) - 1 };
            word |= (plain | (code & ((1 << count) - 1)) << bits) << filled;
            (code, filled) = (code >> count, filled + bits + count);
        }
        sequence = sequence << (filled % 64) | u128::from(word);
    }
    sequence
}

const fn least_codes<const N: usize>(radix: u8) -> [u8; N] {
    let (mut codes, mut code) = ([0; N], if radix == 3 { 256_usize } else { 128 });
    while code > 0 {
        code -= 1;
        let (digits, mut number, mut place) = (digits(radix, code as u8), 0, 5);
        while place > 0 {
            place -= 1;
            number = number * radix as usize + digits[place] as usize;
        }
        codes[number] = code as u8;
    }
    codes
}

const fn digits(radix: u8, code: u8) -> [u8; 5] {
    if radix == 3 { trits(code) } else { quints(code) }
}

const fn trits(code: u8) -> [u8; 5] {
    let (low, fourth, fifth) = match (code >> 2 & 7, code >> 5 & 3) {
        (7, _) => ((code >> 5) << 2 | code & 3, 2, 2),
        (_, 3) => (code & 31, code >> 7, 2),
        (_, fourth) => (code & 31, fourth, code >> 7),
    };
    match (low & 3, low >> 2 & 3) {
        (3, 3) => [2, low >> 4, 2, fourth, fifth],
        (3, first) => [first, low >> 4, 2, fourth, fifth],
        (first, 3) => [first, 2, 2, fourth, fifth],
        (first, second) => [first, second, low >> 4, fourth, fifth],
    }
}

const fn quints(code: u8) -> [u8; 5] {
    let (low, third) = match (code >> 1 & 3, code >> 5 & 3) {
        (3, 0) => return [4, 4, if code & 1 == 1 { 4 } else { code >> 3 & 3 }, 0, 0],
        (3, high) => (code & 0b11001 | (high ^ 3) << 1, 4),
        (_, third) => (code & 31, third),
    };
    if low & 7 == 5 { [low >> 3, 4, third, 0, 0] } else { [low & 7, low >> 3, third, 0, 0] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::range::RANGES;

    #[test]
    fn a_sequence_of_any_length_stays_within_its_bits_and_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for (range, count) in RANGES.into_iter().flat_map(|r| (1..13).map(move |n| (r, n))) {
            for _ in 0..300 {
                let (mut symbols, mut back) = ([0; 17], [0; 17]);
                symbols[..count].fill_with(|| random.usize(..range.levels()) as u8);
                let bits = write(range, &symbols, count);
                assert_eq!(bits >> range.bit_len(count), 0, "{range:?} {symbols:?}");
                read(range, bits, &mut back[..count]);
                assert_eq!(back, symbols, "{range:?}");
            }
        }
    }
}
