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
    let shared = shared_bits(range);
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

/// Writes the sequences of one range, by adding up a table entry for each value of a group.
pub struct Writer {
    /// By place in the group and value: the plain bits where they belong, and above
    /// [`NUMBER_SHIFT`] what the digit adds to the group's number.
    entries: [[u64; 256]; MOST_IN_GROUP],
    /// By that number: the shared bits where they belong.
    codes: [u64; 256],
    group_bits: usize,
}

pub const MOST_IN_GROUP: usize = 5;
const NUMBER_SHIFT: usize = 56;

/// How many symbols are written at once.
pub const fn group_len(range: Range) -> usize {
    shared_bits(range).len()
}

const fn shared_bits(range: Range) -> &'static [usize] {
    match range.radix {
        3 => &TRIT_BITS,
        5 => &QUINT_BITS,
        _ => &[0; MOST_IN_GROUP],
    }
}

impl Writer {
    /// `value_of` gives what a symbol stands for, which must be 0 for symbol 0.
    pub fn new(range: Range, value_of: impl Fn(u8) -> u8) -> Self {
        let (bits, radix) = (usize::from(range.bits), u64::from(range.radix));
        let codes: &[u8] = match range.radix {
            3 => &TRIT_CODES,
            5 => &QUINT_CODES,
            _ => &[],
        };
        let mut writer = Self { entries: [[0; _]; _], codes: [0; _], group_bits: 0 };
        for (place, &shared) in shared_bits(range).iter().enumerate() {
            for symbol in 0..range.levels() as u64 {
                let (plain, number) =
                    (symbol % (1 << bits), (symbol >> bits) * radix.pow(place as u32));
                writer.entries[place][usize::from(value_of(symbol as u8))] =
                    plain << writer.group_bits | number << NUMBER_SHIFT;
            }
            let written = writer.group_bits - place * bits;
            for (spread, &code) in writer.codes.iter_mut().zip(codes) {
                *spread |=
                    (u64::from(code >> written) % (1 << shared)) << (writer.group_bits + bits);
            }
            writer.group_bits += bits + shared;
        }
        writer
    }

    /// Takes groups from the last to the first. Values past [`group_len`] are not looked at, and
    /// those past the end of the sequence must be 0.
    #[inline(always)]
    pub fn write(&self, groups: impl Iterator<Item = [u8; MOST_IN_GROUP]>) -> u128 {
        let mut sequence = 0;
        for group in groups {
            let mut sum = 0;
            for (entries, value) in self.entries.iter().zip(group) {
                sum += entries[usize::from(value)];
            }
            let word = (sum % (1 << NUMBER_SHIFT)) | self.codes[(sum >> NUMBER_SHIFT) as usize];
            sequence = sequence << (self.group_bits % 64) | u128::from(word);
        }
        sequence
    }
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
            let writer = Writer::new(range, |symbol| symbol);
            for _ in 0..300 {
                let (mut symbols, mut back) = ([0; 17], [0; 17]);
                symbols[..count].fill_with(|| random.usize(..range.levels()) as u8);
                let starts = (0..count).step_by(group_len(range)).rev();
                let bits =
                    writer.write(starts.map(|start| *symbols[start..].first_chunk().unwrap()));
                assert_eq!(bits >> range.bit_len(count), 0, "{range:?} {symbols:?}");
                read(range, bits, &mut back[..count]);
                assert_eq!(back, symbols, "{range:?}");
            }
        }
    }
}
