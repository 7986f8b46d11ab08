//! The format's shapes: its fixed ways of dividing a block into two or three subsets.

/// By subset: its pixels as 16 bits, and its anchor, the pixel whose index is stored a bit short.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub members: [u16; 3],
    pub anchors: [u8; 3],
}

/// One stop of a tour of all shapes on which few pixels change sides between stops.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub shape: u16,
    /// One over each subset's size, in the order that suits the tour. The last subset is what the
    /// others leave.
    pub shares: [f32; 3],
    /// The fraction that turns the first subset's squared sum into the variance between two subsets.
    pub balance: i16,
    /// Ended by 32, since the compiler would unroll a counted loop, which is too short to gain by it.
    changes: [[u8; 17]; 2],
}

impl Stop {
    const fn new(shape: usize, members: [u16; 3], before: [u16; 3]) -> Self {
        let size = members[0].count_ones();
        let mut stop = Self {
            shape: shape as u16,
            shares: [0.0; 3],
            balance: (32767 * 3 * 13 / (size * (16 - size))) as i16,
            changes: [[32; 17]; 2],
        };
        let mut s = 0;
        while s < 3 && members[s] != 0 {
            stop.shares[s] = 1.0 / members[s].count_ones() as f32;
            let (joining, leaving) = (members[s] & !before[s], before[s] & !members[s]);
            let (mut rest, mut count) = (joining as u32 | (leaving as u32) << 16, 0);
            while s < 2 && rest != 0 {
                stop.changes[s][count] = rest.trailing_zeros() as u8;
                (rest, count) = (rest & (rest - 1), count + 1);
            }
            s += 1;
        }
        stop
    }

    /// The pixels that have joined a subset since the last stop, and 16 more than those that have left.
    #[inline(always)]
    pub fn changes(&self, subset: usize) -> impl Iterator<Item = usize> {
        self.changes[subset]
            .iter()
            .map(|&change| usize::from(change))
            .take_while(|&change| change < 32)
    }
}

/// The shapes with `N` subsets.
#[inline(always)]
pub(super) fn shapes<const N: usize>() -> &'static [Shape; 64] {
    static SHAPES: [[Shape; 64]; 3] = [all_shapes(1), all_shapes(2), all_shapes(3)];
    &SHAPES[N - 1]
}

#[inline(always)]
pub(super) fn tour<const N: usize>() -> &'static [Stop; 64] {
    static TOURS: [[Stop; 64]; 2] = [nearest_first(2), nearest_first(3)];
    &TOURS[N - 2]
}

const fn all_shapes(subsets: usize) -> [Shape; 64] {
    let mut shapes = [Shape { members: [0; 3], anchors: [0; 3] }; 64];
    let mut i = 0;
    while i < 64 {
        let [(second, second_anchor), (third, third_anchor)] = match subsets {
            1 => [(0, 0); 2],
            2 => [TWO_SUBSETS[i], (0, 0)],
            _ => THREE_SUBSETS[i],
        };
        shapes[i] = Shape {
            members: [!(second | third), second, third],
            anchors: [0, second_anchor, third_anchor],
        };
        i += 1;
    }
    shapes
}

const fn nearest_first(subsets: usize) -> [Stop; 64] {
    const ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
    let (shapes, orders) = (all_shapes(subsets), if subsets == 2 { 2 } else { 6 });
    let mut tour = [Stop::new(0, [1, 0, 0], [0; 3]); 64];
    let (mut here, mut visited, mut stop) = ([0; 3], 0u64, 0);
    while stop < 64 {
        let (mut least, mut nearest, mut choice) = (u32::MAX, (0, here), 0);
        while choice < 64 * orders {
            let (shape, [a, b, c]) = (choice / orders, ORDERS[choice % orders]);
            let all = shapes[shape].members;
            let second_moves = if subsets == 2 { 0 } else { (all[b] ^ here[1]).count_ones() };
            let moves = (all[a] ^ here[0]).count_ones() + second_moves;
            if visited >> shape & 1 == 0 && moves < least {
                least = moves;
                nearest = (shape, [all[a], all[b], all[c]]);
            }
            choice += 1;
        }
        tour[stop] = Stop::new(nearest.0, nearest.1, here);
        here = nearest.1;
        visited |= 1 << tour[stop].shape;
        stop += 1;
    }
    tour
}

/// Each two-subset shape: the pixels of subset 1, and its anchor.
#[rustfmt::skip]
pub(in crate::encode) const TWO_SUBSETS: [(u16, u8); 64] = [
    (0xCCCC, 15), (0x8888, 15), (0xEEEE, 15), (0xECC8, 15), (0xC880, 15), (0xFEEC, 15),
    (0xFEC8, 15), (0xEC80, 15), (0xC800, 15), (0xFFEC, 15), (0xFE80, 15), (0xE800, 15),
    (0xFFE8, 15), (0xFF00, 15), (0xFFF0, 15), (0xF000, 15), (0xF710, 15), (0x008E,  2),
    (0x7100,  8), (0x08CE,  2), (0x008C,  2), (0x7310,  8), (0x3100,  8), (0x8CCE, 15),
    (0x088C,  2), (0x3110,  8), (0x6666,  2), (0x366C,  2), (0x17E8,  8), (0x0FF0,  8),
    (0x718E,  2), (0x399C,  2), (0xAAAA, 15), (0xF0F0, 15), (0x5A5A,  6), (0x33CC,  8),
    (0x3C3C,  2), (0x55AA,  8), (0x9696, 15), (0xA55A, 15), (0x73CE,  2), (0x13C8,  8),
    (0x324C,  2), (0x3BDC,  2), (0x6996,  2), (0xC33C, 15), (0x9966, 15), (0x0660,  6),
    (0x0272,  6), (0x04E4,  2), (0x4E40,  6), (0x2720,  8), (0xC936, 15), (0x936C, 15),
    (0x39C6,  2), (0x639C,  2), (0x9336, 15), (0x9CC6, 15), (0x817E, 15), (0xE718, 15),
    (0xCCF0, 15), (0x0FCC,  2), (0x7744,  2), (0xEE22, 15),
];

/// Each three-subset shape: the same for subsets 1 and 2.
#[rustfmt::skip]
const THREE_SUBSETS: [[(u16, u8); 2]; 64] = [
    [(0x08CC,  3), (0xF600, 15)], [(0x8CC8,  3), (0x7300,  8)], [(0xCC80, 15), (0x3310,  8)],
    [(0xEC00, 15), (0x00CE,  3)], [(0x3300,  8), (0xCC00, 15)], [(0x00CC,  3), (0xCC00, 15)],
    [(0xFF00, 15), (0x00CC,  3)], [(0xCCCC, 15), (0x3300,  8)], [(0x0F00,  8), (0xF000, 15)],
    [(0x0FF0,  8), (0xF000, 15)], [(0x00F0,  6), (0xFF00, 15)], [(0x4444,  6), (0x8888, 15)],
    [(0x6666,  6), (0x8888, 15)], [(0x2222,  5), (0xCCCC, 15)], [(0x136C,  3), (0xEC80, 15)],
    [(0x008C,  3), (0x7310,  8)], [(0x36C8,  3), (0xC800, 15)], [(0x08CE,  3), (0x3100,  8)],
    [(0x3330,  8), (0xCCC0, 15)], [(0xF000, 15), (0x0CCC,  3)], [(0x00EE,  3), (0xEE00, 15)],
    [(0x8888,  3), (0x7700,  8)], [(0x22C0,  6), (0xCC00, 15)], [(0x4430, 10), (0x3300,  8)],
    [(0x0C22,  5), (0x00CC,  3)], [(0x0344,  8), (0xFC88, 15)], [(0x6996,  8), (0x0660,  6)],
    [(0x9960,  6), (0x6600, 10)], [(0x0330,  8), (0xC88C, 15)], [(0x0066,  5), (0xF900, 15)],
    [(0xC22C, 15), (0x0CC0, 10)], [(0x8C00, 15), (0x7310,  8)], [(0x1300,  8), (0xEC80, 15)],
    [(0xC400, 15), (0x08CE,  3)], [(0x004C,  3), (0xEC80, 15)], [(0x2222,  5), (0x4444, 10)],
    [(0x00F0,  6), (0x0F00, 10)], [(0x2492, 10), (0x4924,  8)], [(0x2942,  8), (0x4294,  9)],
    [(0xC30C, 15), (0x0C30, 10)], [(0xC03C, 15), (0x03C0,  6)], [(0x00AA,  3), (0xFF00, 15)],
    [(0xAA00, 15), (0x5500,  8)], [(0x3030,  5), (0xCCCC, 15)], [(0xC0C0, 15), (0x0C0C,  3)],
    [(0x9090, 15), (0x6666,  6)], [(0xA00A, 15), (0x0FF0,  6)], [(0xAAA0, 15), (0x5550,  8)],
    [(0x0AAA,  3), (0xF000, 15)], [(0xE0E0, 15), (0x0E0E,  3)], [(0x7070,  5), (0x8888, 15)],
    [(0x6660,  5), (0x9990, 15)], [(0x0EE0,  5), (0xE00E, 15)], [(0x0770,  8), (0x8888, 15)],
    [(0x0666,  5), (0xF000, 15)], [(0x6600, 10), (0x9900, 15)], [(0x0066,  5), (0xFF00, 15)],
    [(0x0CC0, 10), (0xC00C, 15)], [(0x0330,  8), (0xCCCC, 15)], [(0x6000, 13), (0x9000, 15)],
    [(0x8080, 15), (0x0808,  3)], [(0x1010, 12), (0xEEEE, 15)], [(0x000A,  3), (0xFFF0, 15)],
    [(0x08CE,  3), (0x7310,  8)],
];
