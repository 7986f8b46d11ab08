//! What each quality searches. The numbers gave the best PSNR for their time on photographed
//! environments, and on blurred and flattened copies of them.

use crate::Quality;

/// How hard the lines of one shape are fitted.
#[derive(Clone, Copy)]
pub(in crate::encode) struct Depth {
    /// The first guesses: by how many steps a subset's outermost pixels lie further apart than its
    /// first and last index. There is at least one.
    pub stretches: &'static [f32],
    /// For each round of fitting and rounding, the share of the lines that the mode must hold.
    pub rounds: &'static [f32],
}

pub(in crate::encode) struct HdrEffort {
    pub one_line: Depth,
    /// The number of shapes whose error is predicted from moments.
    pub shapes_predicted: usize,
    /// The shapes that are fitted, from the most promising down. Without any, the one line gets
    /// only its first guess and one round.
    pub shapes: &'static [Depth],
}

impl HdrEffort {
    pub const MOST_SHAPES: usize = 4;

    pub fn of(quality: Quality) -> &'static Self {
        static EFFORTS: [HdrEffort; 5] = [FASTEST, FAST, BALANCED, HIGH, BEST];
        &EFFORTS[quality as usize]
    }
}

const QUICK: Depth = Depth { stretches: &[0.1], rounds: &[0.92] };

const FASTEST: HdrEffort = HdrEffort {
    one_line: Depth { stretches: &[0.3], rounds: &[1.0] },
    shapes_predicted: 0,
    shapes: &[],
};

const FAST: HdrEffort = HdrEffort {
    one_line: Depth { stretches: &[0.6, 0.0], rounds: &[1.0] },
    shapes_predicted: 2,
    shapes: &[QUICK],
};

const BALANCED: HdrEffort = HdrEffort { shapes_predicted: 4, ..FAST };

const HIGH: HdrEffort =
    HdrEffort { shapes_predicted: 6, shapes: &[Depth { rounds: &[1.0, 0.8], ..QUICK }], ..FAST };

const BEST: HdrEffort = HdrEffort {
    one_line: Depth { stretches: &[0.6, 0.0, -0.4], rounds: &[1.0, 0.8] },
    shapes_predicted: 12,
    shapes: &[Depth { stretches: &[-0.3, 0.4], rounds: &[1.0, 0.8] }, QUICK, QUICK],
};
