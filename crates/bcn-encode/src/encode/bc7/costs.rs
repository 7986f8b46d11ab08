//! The error model's constants, fitted for the highest mean PSNR on a mix of real textures.

use super::modes::MODE_COUNT;

/// What a mode adds to the pixels' distance from its lines.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The share of the spread along the lines that falls between positions.
    pub spacing: f32,
    /// The same for the channel that is split off.
    pub channel_spacing: f32,
    /// The rounding of the endpoints.
    pub rounding: f32,
}

const fn cost(spacing: f32, channel_spacing: f32, rounding: f32) -> Cost {
    Cost { spacing, channel_spacing, rounding }
}

const UNUSED: Cost = cost(0.0, 0.0, f32::MAX);

/// In the order of `Mode::ALL`.
pub(super) const OPAQUE: [Cost; MODE_COUNT] = [
    cost(0.003, 0.0, 8.3),
    cost(0.06, 0.043, 5.0),
    cost(0.06, 0.009, 82.0),
    cost(0.012, 0.055, 65.0),
    cost(0.009, 0.0, 24.0),
    cost(0.036, 0.0, 6.0),
    UNUSED,
    cost(0.012, 0.0, 240.0),
    cost(0.032, 0.0, 150.0),
];

pub(super) const TRANSLUCENT: [Cost; MODE_COUNT] = [
    cost(0.002, 0.0, 4.0),
    cost(0.047, 0.06, 8.0),
    cost(0.07, 0.006, 100.0),
    cost(0.008, 0.045, 100.0),
    UNUSED,
    UNUSED,
    cost(0.0375, 0.0, 130.0),
    UNUSED,
    UNUSED,
];
