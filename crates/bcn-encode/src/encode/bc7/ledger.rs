use lysa_lanes::{MAX_LANES, Queue};

/// What is known of the blocks under search. Errors carry their variant as a tag, and are infinite
/// where there is nothing to try.
#[derive(Default)]
pub(super) struct Ledger {
    /// The number of blocks, rounded up to whole batches.
    pub stride: usize,
    /// By place in the shortlists and by block: the candidates that have not been encoded.
    pub predicted: Vec<f32>,
    /// The same for those that have.
    pub measured: Vec<f32>,
    pub least_predicted: Vec<f32>,
    pub least_measured: Vec<f32>,
    pub queue: Queue,
}

impl Ledger {
    /// `measured` keeps what it held, unless it will be read.
    pub fn reset(&mut self, blocks: usize, places: usize, reads_measured: bool) {
        self.stride = blocks.next_multiple_of(MAX_LANES);
        if reads_measured {
            self.measured.clear();
        }
        self.predicted.clear();
        self.least_measured.clear();
        for (errors, rows) in [
            (&mut self.predicted, places),
            (&mut self.measured, places),
            (&mut self.least_predicted, 1),
            (&mut self.least_measured, 1),
        ] {
            errors.resize(errors.len().max(rows * self.stride), f32::INFINITY);
        }
    }
}
