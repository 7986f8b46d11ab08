//! The crate's public API, against independent readers and worked answers.

mod containers;
mod decoding;
mod encoding;
mod mips;
mod pictures;

use bcn_encode::Format;

const FORMATS: [Format; 6] =
    [Format::Bc1, Format::Bc2, Format::Bc3, Format::Bc4, Format::Bc5, Format::Bc7];

/// The same arbitrary bytes on every run.
fn noise(length: usize, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.u8(..)).collect()
}
