//! What an update tells its caller.

use std::ops::ControlFlow;

use super::error::{Result, UpdateError};

/// How far the download has come, in bytes, over all packs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpdateProgress<'a> {
    /// The pack that is being worked on.
    pub file: &'a str,
    /// Fetched so far in this run.
    pub done: u64,
    /// To fetch in this run. It is `None` while that is being worked out, and for a pack that is
    /// neither framed nor listed in a catalog.
    pub total: Option<u64>,
}

/// What an update did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Updated {
    /// The packs that were replaced or added. There are none if all were up to date.
    pub packs: Vec<String>,
    /// The bytes of their data that were fetched in this run.
    pub fetched: u64,
}

pub(super) type OnProgress<'a> = &'a mut dyn FnMut(UpdateProgress<'_>) -> ControlFlow<()>;

pub(super) struct Meter<'a> {
    pub done: u64,
    pub total: Option<u64>,
    pub on_progress: OnProgress<'a>,
}

impl Meter<'_> {
    pub fn advance(&mut self, file: &str, fetched: u64) -> Result<()> {
        self.done += fetched;
        // A piece that is sent again after a cut was not in the plan.
        let total = self.total.map(|total| total.max(self.done));
        match (self.on_progress)(UpdateProgress { file, done: self.done, total }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(UpdateError::Cancelled),
        }
    }
}
