//! The crate's public API, against independent readers and worked answers.

mod containers;
mod decoding;
mod encoding;
mod hdr;
mod mips;
mod pictures;
mod rdo;

use bcn_encode::{Format, Quality};

const FORMATS: [Format; 6] =
    [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc4, Format::Bc5, Format::Bc7];

const QUALITIES: [Quality; 5] =
    [Quality::Fastest, Quality::Fast, Quality::Balanced, Quality::High, Quality::Best];

/// FNV-1a, which no release of Rust can change.
fn digest(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, step)
}

/// The same arbitrary bytes on every run.
fn noise(length: usize, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.u8(..)).collect()
}
