//! What each quality spends its time on.

use super::bc7::{Bc7Effort, Cost, Plan, Round, ShapeSearch};
use super::channel_block::ChannelEffort;
use super::colour_block::ColourEffort;
use super::line::{Depth, Inset};
use crate::Quality;

pub(super) struct Effort {
    pub colour: ColourEffort,
    pub channel: ChannelEffort,
    pub bc7: Bc7Effort,
}

impl Effort {
    pub fn of(quality: Quality) -> &'static Self {
        static EFFORTS: [Effort; 5] = [FASTEST, FAST, BALANCED, HIGH, BEST];
        &EFFORTS[quality as usize]
    }
}

const STARTS: [Inset; 9] = [
    [0.0, 0.0],
    [-0.3, -0.3],
    [0.6, 0.0],
    [0.0, 0.6],
    [-0.4, 0.2],
    [0.2, -0.4],
    [0.7, 0.7],
    [1.0, -0.2],
    [-0.2, 1.0],
];
const fn depth(starts: usize, refits: usize) -> Depth {
    Depth::new(STARTS.split_at(starts).0, refits)
}
const fn cost(spacing: f32, channel_spacing: f32, rounding: f32) -> Cost {
    Cost { spacing, channel_spacing, rounding }
}
const COSTS: [Cost; 9] = [
    cost(0.004, 0.0, 10.0),
    cost(0.055, 0.055, 6.0),
    cost(0.055, 0.013, 95.0),
    cost(0.013, 0.055, 95.0),
    cost(0.011, 0.0, 14.0),
    cost(0.045, 0.0, 6.0),
    cost(0.045, 0.0, 80.0),
    cost(0.008, 0.0, 150.0),
    cost(0.035, 0.0, 150.0),
];
const fn plans(opaque: Plan, translucent_tries: [usize; 9]) -> Bc7Effort {
    Bc7Effort { opaque, translucent: Plan { tries: translucent_tries, ..opaque } }
}
const BASE: Plan = Plan {
    tries: [1, 1, 1, 1, 0, 0, 0, 0, 0],
    costs: COSTS,
    shapes: ShapeSearch::Likely { flattening: 0.7 },
    subset_thresholds: [30.0, 200.0],
    first: depth(1, 0),
    runners_up: None,
    finals: &[],
};
const FASTEST: Effort = Effort {
    colour: ColourEffort { four_colours: depth(1, 0), three_colours: None },
    channel: ChannelEffort { eight_values: depth(1, 0), six_values: None },
    bc7: plans(BASE, BASE.tries),
};
const FAST: Effort = Effort {
    bc7: plans(Plan { tries: [1, 1, 1, 1, 1, 1, 0, 0, 0], ..BASE }, [1, 1, 1, 1, 0, 0, 1, 0, 0]),
    ..FASTEST
};
const BALANCED: Effort = Effort {
    colour: ColourEffort { four_colours: depth(2, 1), three_colours: None },
    channel: ChannelEffort { eight_values: depth(4, 0), six_values: None },
    bc7: plans(
        Plan {
            tries: [1, 1, 1, 1, 1, 1, 0, 0, 0],
            shapes: ShapeSearch::All,
            subset_thresholds: [15.0, 200.0],
            runners_up: Some(Round { factor: 0.9, gain: 0.0, depth: depth(1, 0) }),
            ..BASE
        },
        [1, 1, 1, 1, 0, 0, 1, 0, 0],
    ),
};
const HIGH: Effort = Effort {
    colour: ColourEffort {
        four_colours: depth(4, 1).polished(1, 1),
        three_colours: Some(depth(1, 0)),
    },
    channel: ChannelEffort {
        eight_values: depth(9, 1).polished(1, 1),
        six_values: Some(depth(2, 0)),
    },
    bc7: plans(
        Plan {
            tries: [1, 2, 1, 1, 3, 3, 0, 1, 1],
            shapes: ShapeSearch::All,
            subset_thresholds: [5.0, 120.0],
            runners_up: Some(Round { factor: 0.7, gain: 0.0, depth: depth(1, 0) }),
            finals: &[Round { factor: 0.9, gain: 0.1, depth: depth(4, 0).polished(1, 1) }],
            ..BASE
        },
        [1, 2, 2, 2, 0, 0, 3, 0, 0],
    ),
};
const BEST: Effort = Effort {
    colour: ColourEffort {
        four_colours: depth(9, 2).polished(2, 2),
        three_colours: Some(depth(9, 1).polished(1, 2)),
    },
    channel: ChannelEffort {
        eight_values: depth(9, 2).polished(2, 2),
        six_values: Some(depth(9, 1).polished(1, 2)),
    },
    bc7: plans(
        Plan {
            tries: [1, 3, 3, 3, 10, 10, 0, 4, 6],
            shapes: ShapeSearch::All,
            subset_thresholds: [0.0, 30.0],
            runners_up: Some(Round { factor: 0.4, gain: 0.0, depth: depth(1, 1) }),
            finals: &[Round { factor: 0.7, gain: 0.1, depth: depth(9, 1).polished(2, 1) }],
            ..BASE
        },
        [1, 4, 4, 4, 0, 0, 10, 0, 0],
    ),
};
