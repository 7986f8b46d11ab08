//! Blocks of one colour, which mode 5 reproduces exactly.
//!
//! Its 7-bit ends cannot hold every value, but for each value some pair of them decodes to it at
//! index 1. A table made at compile time has those pairs, and alpha has 8 bits of its own.

/// For each value, the two 7-bit codes that decode to it at index 1, as 14 bits.
static ENDPOINTS: [u16; 256] = {
    const fn expand(code: usize) -> usize {
        code << 1 | code >> 6
    }
    let mut table = [0; 256];
    let mut pair = 0;
    while pair < 128 * 128 {
        let (first, second) = (pair % 128, pair / 128);
        table[(expand(first) * 43 + expand(second) * 21 + 32) >> 6] = pair as u16;
        pair += 1;
    }
    table
};

pub(super) fn encode([r, g, b, a]: [u8; 4]) -> [u8; 16] {
    const MODE: u128 = 1 << 5;
    // Index 1 for every pixel; the anchor's takes one bit.
    const COLOUR_INDICES: u128 = 0x2AAA_AAAB << 66;
    let [r, g, b] = [r, g, b].map(|value| u128::from(ENDPOINTS[usize::from(value)]));
    (MODE | r << 8 | g << 22 | b << 36 | (u128::from(a) * 0x101) << 50 | COLOUR_INDICES)
        .to_le_bytes()
}
