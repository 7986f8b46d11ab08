//! The numbers behind a loading bar.

/// How many loads a [`Loader`](crate::Loader) has accepted and finished since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Loads that have finished, successfully or not.
    pub done: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// Loads that were accepted.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1, for a bar. With nothing to load it is 1.
    pub fn fraction(&self) -> f32 {
        if self.is_complete() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether every accepted load has finished.
    pub fn is_complete(&self) -> bool {
        self.done == self.total
    }
}
