//! What a caller gives to [`Plan::encode`](crate::Plan::encode), and gets from it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lysa_texture_format::TextureFormat;

use crate::cache::TextureCache;
use crate::compare::{Comparison, Fidelity};
use crate::source::{SourceFault, Stop};

/// Takes an image's levels, largest first and with tight rows, and returns the bytes that it wrote.
pub type WriteImage<'a, E> = dyn FnMut(TextureFormat, &[&[u8]]) -> Result<u64, E> + Send + 'a;

/// Ways to watch and shorten the encoding. None changes the output.
#[derive(Clone, Copy, Default)]
pub struct Hooks<'a> {
    /// Told the blocks finished so far and their total, from any thread.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
    /// Once it is set, the work stops with [`EncodeError::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
    /// Keeps finished textures between runs.
    pub cache: Option<&'a dyn TextureCache>,
    /// Whether to fill in [`ImageStats::fidelity`].
    pub measure: bool,
    /// Whether to fill in [`ImageStats::comparison`] as well.
    pub compare: bool,
}

impl Hooks<'_> {
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
    }
}

/// What making one image took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageStats {
    /// What the writer returned for it.
    pub bytes: u64,
    /// From fetching its source to its last block.
    pub time: Duration,
    /// It came from the cache.
    pub cached: bool,
    /// It has alpha below 255, which its format cannot store. The cache does not remember this.
    pub lost_alpha: bool,
    /// It is HDR, and has values above 65,504, which no format can store.
    pub clipped: bool,
    /// How near its top level is to what the encoder was given.
    pub fidelity: Option<Fidelity>,
    /// The same with pictures.
    pub comparison: Option<Comparison>,
}

/// Why encoding stopped.
#[derive(Debug, thiserror::Error)]
pub enum EncodeError<E> {
    /// The first image, in order, that could not be made.
    #[error(transparent)]
    Source(SourceFault),
    /// The writer failed.
    #[error(transparent)]
    Write(E),
    /// [`Hooks::cancel`] was set.
    #[error("encoding was cancelled")]
    Cancelled,
}

impl<E> EncodeError<E> {
    pub(crate) fn new(stop: Stop, source: usize, (width, height): (u32, u32)) -> Self {
        Self::Source(match stop {
            Stop::Source(fault) => fault,
            Stop::OutOfMemory => {
                SourceFault::new(source, lysa_pixels::Error::OutOfMemory { width, height })
            }
            Stop::Cancelled => return Self::Cancelled,
            Stop::Codec(cause) => SourceFault::new(source, cause),
        })
    }
}
