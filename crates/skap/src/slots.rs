//! Sparky's lookup, and the padding that makes it find the right asset.
//!
//! Its table has as many slots as records, a later record overwrites an earlier one, and names are never compared.
//! So two names in one slot give the same asset, unless repeated records grow the table until each has its own.

use std::collections::HashMap;
use std::vec::Vec;

fn hash(name: &str) -> u64 {
    name.bytes().fold(0, |hash, byte| hash.wrapping_mul(97).wrapping_add(byte.into()))
}

/// The fewest records, up to `cap`, that give each of `names` its own slot.
pub(crate) fn separating_count(names: &[&str], cap: usize) -> Option<usize> {
    let hashes: Vec<u64> = names.iter().map(|name| hash(name)).collect();
    // For each slot, the last count that used it, which saves clearing the table between counts.
    let mut used_by = Vec::new();
    (names.len()..=cap.max(names.len())).find(|&count| {
        used_by.resize(count, 0);
        hashes.iter().all(|hash| {
            std::mem::replace(&mut used_by[(hash % count as u64) as usize], count) != count
        })
    })
}

/// The names that find another asset when the records are exactly `names`.
pub(crate) fn misdirected<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let slot = |name| hash(name) % names.len() as u64;
    let owners: HashMap<u64, &str> = names.iter().map(|&name| (slot(name), name)).collect();
    names.iter().copied().filter(|&name| owners[&slot(name)] != name).collect()
}
