//! What each quality searches.

use crate::Quality;

/// A first spread of a subset's indices between its outermost pixels, in steps of an index.
#[derive(Clone, Copy)]
pub(in crate::encode) struct Guess {
    /// How much further apart those pixels lie than the first and last index.
    pub stretch: f32,
    pub shift: f32,
}

/// How hard the lines of one shape are fitted.
#[derive(Clone, Copy)]
pub(in crate::encode) struct Depth {
    pub guesses: &'static [Guess],
    /// For each round of fitting and rounding, the share of the lines that the mode must hold.
    pub rounds: &'static [f32],
}

pub(in crate::encode) struct HdrEffort {
    pub one_line: Depth,
    /// The number of shapes whose error is predicted from moments.
    pub shapes_predicted: usize,
    /// The shapes that are fitted, from the most promising down.
    pub shapes: &'static [Depth],
    pub flattening: f32,
    pub along: f32,
}

impl HdrEffort {
    pub const MOST_SHAPES: usize = 8;

    pub fn of(quality: Quality) -> &'static Self {
        match quality {
            Quality::Fastest => &FASTEST,
            Quality::Fast => &FAST,
            Quality::Balanced => &BALANCED,
            Quality::High => &HIGH,
            Quality::Best => &BEST,
        }
    }
}

const fn guess(stretch: f32) -> Guess {
    Guess { stretch, shift: 0.0 }
}

const ONE_LINE: Depth = Depth { guesses: &[guess(0.6), guess(0.0)], rounds: &[1.0] };
const QUICK: Depth = Depth { guesses: &[guess(0.1)], rounds: &[0.92] };
const DEEP: Depth = Depth { guesses: &[guess(-0.3), guess(0.4)], rounds: &[1.0, 0.8] };

const FASTEST: HdrEffort = HdrEffort {
    one_line: Depth { guesses: &[guess(0.3)], rounds: &[1.0] },
    shapes_predicted: 0,
    shapes: &[],
    flattening: 0.78,
    along: 0.008,
};
const FAST: HdrEffort =
    HdrEffort { one_line: ONE_LINE, shapes_predicted: 2, shapes: &[QUICK], ..FASTEST };
const BALANCED: HdrEffort = HdrEffort { shapes_predicted: 4, ..FAST };
const HIGH: HdrEffort =
    HdrEffort { shapes_predicted: 6, shapes: &[Depth { rounds: &[1.0, 0.8], ..QUICK }], ..FAST };
const BEST: HdrEffort = HdrEffort {
    one_line: Depth { guesses: &[guess(0.6), guess(0.0), guess(-0.4)], rounds: &[1.0, 0.8] },
    shapes_predicted: 12,
    shapes: &[DEEP, QUICK, QUICK],
    ..FAST
};
