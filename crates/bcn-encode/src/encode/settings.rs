use super::effort::Effort;
use crate::Format;

/// All that a block's bytes depend on, besides its pixels.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub format: Format,
    pub effort: &'static Effort,
    pub weights: [f32; 4],
    pub punch_through: Option<u8>,
}
