//! What each quality spends its time on.
//!
//! `cargo xtask bench tune` derives these numbers from a folder of textures, prints them beside the
//! ones here, and says how much better they are. It grows each list of first guesses by adding the
//! one that most raises the mean PSNR, so that every quality can take the start of the list. It then
//! moves each count, threshold, factor and depth for as long as the gain in PSNR is worth the time.
//! Which modes and rounds a quality has are choices.

use super::bc7::{Bc7Effort, Plan, Round, Thresholds};
use super::channel_block::ChannelEffort;
use super::colour_block::ColourEffort;
use super::line::{Depth, Inset};
use crate::Quality;

#[derive(Clone, Copy)]
pub struct Effort {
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

#[rustfmt::skip]
const COLOUR_STARTS: [Inset; 12] = [
    [-0.25, -0.25], [-0.5, 0.6], [0.65, 0.0], [-0.05, -0.35], [-1.1, -0.35], [1.35, 1.35],
    [-0.25, 0.05], [0.2, -1.15], [0.6, -0.5], [0.0, 0.65], [0.55, 0.55], [0.1, 0.1],
];
#[rustfmt::skip]
const CHANNEL_STARTS: [Inset; 16] = [
    [-0.1, -0.1], [0.6, -0.45], [-0.05, -0.35], [-0.65, -0.3], [-0.2, 0.7], [1.75, 0.0],
    [-0.35, 0.05], [0.15, -0.25], [1.25, -0.25], [0.3, -0.35], [0.0, 1.75], [0.0, 0.0],
    [1.0, 1.0], [-0.25, 1.2], [0.3, 0.3], [-0.35, -0.7],
];
#[rustfmt::skip]
const BC7_STARTS: [Inset; 16] = [
    [-0.2, -0.2], [0.6, -0.45], [-0.3, 0.7], [-0.05, -0.35], [0.7, 0.7], [-0.45, 1.9],
    [1.95, 0.15], [-0.35, 0.1], [-0.65, -0.4], [1.35, 1.35], [0.15, 0.1], [1.25, -0.25],
    [0.0, 1.1], [0.2, -1.1], [3.0, 0.0], [0.0, 3.0],
];

const fn colour(starts: usize) -> Depth {
    Depth::new(COLOUR_STARTS.split_at(starts).0)
}

const fn channel(starts: usize) -> Depth {
    Depth::new(CHANNEL_STARTS.split_at(starts).0)
}

const fn bc7(starts: usize) -> Depth {
    Depth::new(BC7_STARTS.split_at(starts).0)
}

const fn round(factor: f32, depth: Depth) -> Round {
    Round { factor, gain: 0.01, depth }
}

/// A quick fit says little of what a lucky rounding can reach, so the bar is low. The spacings are
/// those of a step of about one level in one, two or three channels.
const fn smooth(depth: Depth) -> Option<Round> {
    Some(Round { factor: 0.4, gain: -6.0, depth: depth.polished(1, 1) })
}

const NEVER: f32 = f32::MAX;

// In BC1 to BC5, each quality tries all that the one below it does, so no block gets worse.
// The BC7 tries are, in order, for modes 6, 5, 4 (twice), 1, 3, 7, 0 and 2.

const FASTEST: Effort = Effort {
    colour: ColourEffort { four_colours: colour(1).keeping_guess(), three_colours: None },
    channel: ChannelEffort { eight_values: channel(1).keeping_guess(), six_values: None },
    bc7: Bc7Effort {
        opaque_tries: [1, 1, 1, 1, 0, 0, 0, 0, 0],
        translucent_tries: [1, 1, 1, 1, 0, 0, 0, 0, 0],
        plan: Plan { first: bc7(1).keeping_guess(), runners_up: None, ..FAST.bc7.plan },
    },
};

const FAST: Effort = Effort {
    colour: ColourEffort { four_colours: colour(1), three_colours: None },
    channel: ChannelEffort { eight_values: channel(1), six_values: None },
    bc7: Bc7Effort {
        opaque_tries: [1, 1, 1, 1, 1, 1, 0, 0, 0],
        translucent_tries: [1, 1, 1, 1, 0, 0, 1, 0, 0],
        plan: Plan {
            thresholds: Thresholds {
                likely_shape: 40.0,
                few_shapes: 300.0,
                few_count: 3,
                two_subsets: NEVER,
                three_subsets: NEVER,
            },
            first: bc7(1),
            runners_up: Some(Round { gain: 4.0, ..round(1.05, bc7(1)) }),
            smooth: None,
            finals: &[],
        },
    },
};

const BALANCED: Effort = Effort {
    colour: ColourEffort { four_colours: colour(3), three_colours: None },
    channel: ChannelEffort { eight_values: channel(3), six_values: None },
    bc7: Bc7Effort {
        opaque_tries: [1, 1, 1, 1, 1, 1, 0, 1, 1],
        plan: Plan {
            thresholds: Thresholds {
                likely_shape: 5.0,
                few_shapes: 80.0,
                few_count: 4,
                two_subsets: 600.0,
                three_subsets: 600.0,
            },
            first: bc7(3),
            runners_up: Some(round(0.97, bc7(1))),
            smooth: None,
            finals: &[],
        },
        ..FAST.bc7
    },
};

const HIGH_THREE_COLOURS: Depth = colour(1).polished(1, 1);

const HIGH: Effort = Effort {
    colour: ColourEffort {
        four_colours: colour(6).refitted(1).polished(1, 1),
        three_colours: Some(HIGH_THREE_COLOURS),
    },
    channel: ChannelEffort {
        eight_values: channel(6).polished(1, 1),
        six_values: Some(channel(1)),
    },
    bc7: Bc7Effort {
        opaque_tries: [1, 2, 1, 1, 3, 3, 0, 1, 1],
        translucent_tries: [1, 2, 2, 2, 0, 0, 3, 0, 0],
        plan: Plan {
            thresholds: Thresholds {
                likely_shape: 0.0,
                few_shapes: 0.0,
                few_count: 6,
                two_subsets: 100.0,
                three_subsets: 250.0,
            },
            first: bc7(1),
            runners_up: Some(Round { gain: -4.0, ..round(0.85, bc7(1)) }),
            smooth: smooth(bc7(1).spaced(&[0.7, 1.0, 1.3, 1.7, 2.0])),
            finals: &[round(0.92, bc7(7).polished(1, 1))],
        },
    },
};

const BEST: Effort = Effort {
    colour: ColourEffort {
        four_colours: colour(12).refitted(2).polished(2, 2).including(&HIGH.colour.four_colours),
        three_colours: Some(colour(8).refitted(1).polished(2, 2).including(&HIGH_THREE_COLOURS)),
    },
    channel: ChannelEffort {
        eight_values: channel(16).refitted(2).polished(2, 2).including(&HIGH.channel.eight_values),
        six_values: Some(channel(12).refitted(1).polished(1, 2)),
    },
    bc7: Bc7Effort {
        opaque_tries: [1, 3, 3, 3, 10, 10, 0, 4, 6],
        translucent_tries: [1, 4, 4, 4, 0, 0, 10, 0, 0],
        plan: Plan {
            thresholds: Thresholds {
                likely_shape: 0.0,
                few_shapes: 0.0,
                few_count: 1,
                two_subsets: 0.0,
                three_subsets: 30.0,
            },
            first: bc7(2),
            runners_up: Some(round(0.4, bc7(2))),
            smooth: smooth(bc7(3).spaced(&[0.4, 0.7, 1.0, 1.3, 1.7, 2.0, 2.6]).refitted(1)),
            finals: &[
                round(0.7, bc7(7).polished(1, 1)),
                round(0.93, bc7(16).refitted(1).polished(2, 2)),
            ],
        },
    },
};
