//! The constants of the error model. `cargo xtask bench tune` fits them for the highest mean PSNR.

#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// By family: the error that a squared step between colour levels adds to each pixel.
    pub end_rounding: [f32; 3],
    /// The same for alpha.
    pub alpha_rounding: f32,
    /// The share of that which is left where ends can be stored as offsets.
    pub with_offsets: f32,
    /// What whole numbers for the ends add to each pixel.
    pub floor: f32,
    /// By structure: the share of the weights' rounding that is left once the ends are fitted to them.
    pub weight_rounding: [f32; 4],
    /// By structure: the share of the detail beyond a grid's degrees that is lost.
    pub lost_detail: [f32; 4],
    /// How much a line's pixels must crowd at its ends before less is lost between its weights.
    pub crowding: f32,
    /// In ranking patterns, the share of the spread along a line that is lost between its weights.
    pub spacing: f32,
}

pub(super) const SMALL_BLOCKS: Model = Model {
    end_rounding: [0.03, 0.144, 0.09],
    alpha_rounding: 0.03,
    with_offsets: 0.21,
    floor: 0.23,
    weight_rounding: [0.8; 4],
    lost_detail: [0.63, 1.0, 1.0, 1.0],
    crowding: 5.0,
    spacing: 0.016,
};

pub(super) const LARGE_BLOCKS: Model = Model {
    floor: 0.12,
    with_offsets: 0.3,
    crowding: 6.5,
    lost_detail: [1.1, 0.95, 1.2, 1.0],
    ..SMALL_BLOCKS
};
