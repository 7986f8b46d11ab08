//! Bounds what a file may decode to, since a few bytes of JSON can ask for any amount.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Result, invalid};

const MIB: u64 = 1 << 20;
/// What any file may decode to, by using its accessors many times.
const BASE: u64 = 192 * MIB;
/// What one accessor of any file may decode to.
const BASE_FOR_ONE: u64 = 4 * MIB;
/// Bytes become floats, and a strip of 16-bit indices grows sixfold.
const PER_STORED_BYTE: u64 = 12;
/// Regular grids compress this well.
const PER_COMPRESSED_BYTE: u64 = 512;

/// The memory that an import may still allocate on the word of the file's counts.
pub(crate) struct Budget {
    /// What the size of the file's buffers accounts for.
    earned: u64,
    spent: AtomicU64,
}

impl Budget {
    /// For buffers of `stored` bytes, of which `compressed` are Draco or meshopt streams.
    pub fn new(stored: u64, compressed: u64) -> Self {
        let earned = stored
            .saturating_mul(PER_STORED_BYTE)
            .saturating_add(compressed.min(stored).saturating_mul(PER_COMPRESSED_BYTE));
        Self { earned: earned.min(isize::MAX as u64 - BASE), spent: AtomicU64::new(0) }
    }

    /// Accounts for `count` items of `size` bytes, before they are allocated.
    pub fn spend(&self, count: u64, size: usize, json_path: impl Display) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        let add = |spent: u64| Some(spent.saturating_add(bytes));
        let (Ok(before) | Err(before)) =
            self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        self.foresee(before.saturating_add(bytes), 1, json_path)
    }

    /// Refuses `count` items of `size` bytes if the whole budget could not hold them.
    pub fn foresee(&self, count: u64, size: usize, json_path: impl Display) -> Result<()> {
        check(count, size, BASE + self.earned, json_path)
    }

    /// Refuses an accessor of `count` elements of `size` bytes that the buffers cannot account for.
    pub fn admit(&self, count: u64, size: usize, json_path: impl Display) -> Result<()> {
        check(count, size, BASE_FOR_ONE + self.earned, json_path)
    }
}

fn check(count: u64, size: usize, limit: u64, json_path: impl Display) -> Result<()> {
    if count.saturating_mul(size as u64) <= limit {
        return Ok(());
    }
    let cause = format!(
        "its count takes the decoded data past {} MiB, the limit for a file of this size",
        limit / MIB
    );
    Err(invalid(json_path, cause))
}
