//! Bounds what a file may decode to, since a few bytes of JSON can ask for any amount.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Result, invalid};

const MIB: u64 = 1 << 20;
const BASE: u64 = 192 * MIB;
/// Bytes become floats, and a strip of 16-bit indices grows sixfold.
const PER_STORED_BYTE: u64 = 12;
/// Regular grids compress this well.
const PER_COMPRESSED_BYTE: u64 = 512;

/// The memory that an import may still allocate on the word of the file's counts.
pub(crate) struct Budget {
    total: u64,
    spent: AtomicU64,
}

impl Budget {
    /// For buffers of `stored` bytes, of which `compressed` are Draco or meshopt streams.
    pub fn new(stored: u64, compressed: u64) -> Self {
        let earned = stored
            .saturating_mul(PER_STORED_BYTE)
            .saturating_add(compressed.min(stored).saturating_mul(PER_COMPRESSED_BYTE));
        Self { total: BASE.saturating_add(earned).min(isize::MAX as u64), spent: AtomicU64::new(0) }
    }

    /// Accounts for `count` items of `size` bytes, before they are allocated.
    pub fn spend(&self, count: u64, size: usize, json_path: impl Display) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        let add = |spent: u64| spent.checked_add(bytes).filter(|&sum| sum <= self.total);
        match self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add) {
            Ok(_) => Ok(()),
            Err(_) => self.refuse(json_path),
        }
    }

    /// Refuses `count` items of `size` bytes if the whole budget could not hold them.
    pub fn admit(&self, count: u64, size: usize, json_path: impl Display) -> Result<()> {
        if count.saturating_mul(size as u64) > self.total { self.refuse(json_path) } else { Ok(()) }
    }

    fn refuse(&self, json_path: impl Display) -> Result<()> {
        let cause = format!(
            "its count takes the decoded data past {} MiB, the limit for a file of this size",
            self.total / MIB
        );
        Err(invalid(json_path, cause))
    }
}
