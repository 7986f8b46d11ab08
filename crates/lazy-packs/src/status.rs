//! How far a pack has come.

use std::sync::Arc;

use crate::Error;

/// How far a pack has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Status {
    /// Nobody has requested it.
    Idle,
    /// It waits for the packs that were requested before it.
    Queued,
    /// It is being fetched.
    #[non_exhaustive]
    Loading {
        /// The bytes that have arrived.
        received: u64,
        /// The pack's size.
        total: u64,
    },
    /// It is mounted: its files can be read at their usual paths.
    Ready,
    /// It could not be mounted, and stays so until it is retried.
    Failed(Arc<Error>),
}

impl Status {
    /// Whether the pack's files can be read.
    pub fn is_ready(&self) -> bool {
        matches!(self, Self::Ready)
    }

    /// From 0 to 1, for a loading bar.
    pub fn progress(&self) -> f32 {
        match *self {
            Self::Ready => 1.0,
            Self::Loading { received, total } => (received as f64 / total.max(1) as f64) as f32,
            _ => 0.0,
        }
    }

    /// Why the pack failed, if it did.
    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Failed(error) => Some(error),
            _ => None,
        }
    }
}
