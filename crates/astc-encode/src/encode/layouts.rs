//! The ways in which a block can spend its 128 bits.

use lysa_lanes::{Int, Isa, Place, each, gather_records};

use super::levels::{ColourLevels, WeightLevels, colour_numbers, weight_numbers};
use super::packing::Packing;
use crate::format::mode::{Mode, colour_start, grid_position};
use crate::format::range::{RANGES, Range};

/// The most layouts of one structure, so that their number fits the tag of a predicted error.
pub(super) const MOST_LAYOUTS: usize = 1024;

/// What the lanes of a batch must share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Structure {
    OneLine,
    /// One channel has a second plane of weights.
    TwoPlanes,
    TwoSubsets,
    ThreeSubsets,
}

impl Structure {
    pub const ALL: [Self; 4] =
        [Self::OneLine, Self::TwoPlanes, Self::TwoSubsets, Self::ThreeSubsets];

    pub const fn of(subsets: usize, planes: usize) -> Self {
        Self::ALL[if subsets > 1 { subsets } else { planes - 1 }]
    }

    pub const fn subsets(self) -> usize {
        [1, 1, 2, 3][self as usize]
    }

    pub const fn planes(self) -> usize {
        [1, 2, 1, 1][self as usize]
    }
}

/// How a line's colours are stored. Alpha adds two values to each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Two values.
    Grey,
    /// Four: a colour, and a factor that darkens it.
    Scaled,
    /// Six.
    Colour,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Grey, Self::Scaled, Self::Colour];
}

#[derive(Clone)]
pub(super) struct Layout {
    pub mode: Mode,
    pub packing: Packing,
    pub family: Family,
    /// A place in `RANGES`.
    pub colour_range: usize,
    /// The least effort, from 0 to 3, at which the layout is worth predicting.
    pub rarity: usize,
    /// The error from rounding the weights, for each unit of a line's squared length.
    pub weight_noise: f32,
    /// The squared step between colour levels, less that of whole numbers.
    pub colour_noise: f32,
    /// For [`LaneLayouts`].
    records: [[u8; 16]; 2],
}

/// Sorted by family, and within it by rarity.
pub(super) struct Layouts {
    pub all: Vec<Layout>,
    ends: [[usize; 4]; 3],
}

impl Layouts {
    pub fn new(side: usize, structure: Structure, channels: usize) -> Self {
        let mut modes: Vec<(u16, Mode)> = Vec::new();
        for (bits, mode) in (0..2048).filter_map(|bits| Some((bits, Mode::parse(bits, side)?))) {
            if mode.planes == structure.planes() && modes.iter().all(|&(_, other)| other != mode) {
                modes.push((bits, mode));
            }
        }
        let mut all = Vec::new();
        for family in Family::ALL {
            // Only alpha can have a plane of its own where the colours are tied together.
            if structure == Structure::TwoPlanes && channels == 3 && family != Family::Colour {
                continue;
            }
            let values = structure.subsets() * 2 * (family as usize + channels - 2);
            let taken = colour_start(structure.subsets()) + 2 * (structure.planes() - 1);
            let fitting = modes.iter().filter_map(|&(bits, mode)| {
                let range =
                    Range::for_colours(values, (128 - taken).checked_sub(mode.weight_bits())?)?;
                Some(Layout::new(side, (structure, channels), (bits, mode), family, range))
            });
            let fitting: Vec<Layout> = fitting.collect();
            all.extend(
                fitting.iter().filter(|it| !fitting.iter().any(|other| other.outdoes(it))).cloned(),
            );
        }
        all.sort_by_key(|layout: &Layout| (layout.family as usize, layout.rarity));
        assert!(all.len() <= MOST_LAYOUTS);
        let count = |last| all.partition_point(|it| (it.family as usize, it.rarity) <= last);
        let ends =
            std::array::from_fn(|family| std::array::from_fn(|rarity| count((family, rarity))));
        Self { all, ends }
    }

    /// The places in `all` of a family's layouts, up to a rarity.
    #[inline(always)]
    pub fn of(&self, family: Family, rarity: usize) -> std::ops::Range<usize> {
        let start = (family as usize).checked_sub(1).map_or(0, |before| self.ends[before][3]);
        start..self.ends[family as usize][rarity]
    }
}

impl Layout {
    fn new(
        side: usize,
        (structure, channels): (Structure, usize),
        (mode_bits, mode): (u16, Mode),
        family: Family,
        colour_range: usize,
    ) -> Self {
        let colour_levels = RANGES[colour_range].levels();
        let rarity = match colour_levels {
            24.. if mode.width.min(mode.height) == side => 0,
            24.. if mode.width.min(mode.height) * 2 >= side => 1,
            12.. => 2,
            _ => 3,
        };
        // Infill blends neighbours, so a coarse grid's rounding errors partly cancel.
        let passed = |points| -> f32 {
            let shares = (0..side).map(|pixel| grid_position(side, points, pixel).1 as f32 / 16.0);
            shares.map(|share| share * share + (1.0 - share) * (1.0 - share)).sum()
        };
        let steps = mode.weight_range().levels() as f32 - 0.5;
        let colour_step = 255.0 / (colour_levels - 1) as f32;

        let mut numbers = [0; 16];
        numbers[..4].copy_from_slice(&weight_numbers(mode.weight_range()));
        numbers[4..10].copy_from_slice(&colour_numbers(RANGES[colour_range]));
        numbers[10..13]
            .copy_from_slice(&[mode.width, mode.height, family as usize].map(|n| n as i16));
        let bytes = numbers.map(i16::to_le_bytes);
        Self {
            mode,
            packing: Packing::new(
                side,
                mode_bits,
                mode,
                structure.subsets(),
                channels,
                family as usize,
                colour_range,
            ),
            family,
            colour_range,
            rarity,
            weight_noise: passed(mode.width) * passed(mode.height) / (12.0 * steps * steps),
            colour_noise: colour_step * colour_step - 1.0,
            records: std::array::from_fn(|half| bytes.as_flattened().as_chunks().0[half]),
        }
    }

    pub fn has_full_grid(&self, side: usize) -> bool {
        self.mode.width == side && self.mode.height == side
    }

    /// Whether this has as much of everything as `other`, and more of something.
    fn outdoes(&self, other: &Self) -> bool {
        let all = |it: &Self| [it.mode.width, it.mode.height, it.mode.range, it.colour_range];
        self.mode != other.mode && all(self).into_iter().zip(all(other)).all(|(a, b)| a >= b)
    }
}

/// A layout for each block of a batch.
pub(super) struct LaneLayouts<S: Isa> {
    pub weights: WeightLevels<S>,
    pub colours: ColourLevels<S>,
    /// The grid's width and height.
    pub points: [Int<S>; 2],
    /// The same, as places in the matrices.
    pub places: [Place<S>; 2],
    pub family: Int<S>,
}

impl<S: Isa> LaneLayouts<S> {
    #[inline(always)]
    pub fn gather(simd: S, layouts: &[&Layout]) -> Self {
        let [first, second] = each!(|half| gather_records(
            simd,
            #[inline(always)]
            |lane| layouts[lane].records[half]
        ));
        let numbers: [_; 16] = each!(|i| if i < 8 { first[i] } else { second[i - 8] });
        Self {
            weights: WeightLevels(each!(|i| numbers[i])),
            colours: ColourLevels(each!(|i| numbers[4 + i])),
            points: each!(|axis| numbers[10 + axis]),
            places: each!(|axis| Place::new(numbers[10 + axis] - 1)),
            family: numbers[12],
        }
    }
}
