//! Data with the traits that each filter is for.

use fastrand::Rng;
use lysa_frames::Content;

/// About `len` bytes for each way in which `kind` may be filtered.
pub fn of(kind: Content, len: usize) -> Vec<Vec<u8>> {
    let (mut rng, width) = (Rng::with_seed(kind as u64), kind.element_len());
    let count = len / width;
    let mut samples = match kind {
        Content::Bytes => vec![b"local x = 1\n".repeat(len / 12)],
        Content::Bc1 | Content::Bc3 | Content::Bc4 | Content::Bc5 | Content::Bc7 => {
            vec![blocks(&mut rng, width, count)]
        }
        _ => vec![
            walk(&mut rng, 2, width / 2, count),
            walk(&mut rng, 4, width / 4, count),
            few_words(&mut rng, width.div_ceil(4), len / 4),
            (0..len).map(|at| (at % width * 40) as u8 + rng.u8(..4)).collect(),
        ],
    };
    samples.retain(|sample| !sample.is_empty());
    samples
}

/// Integers of `size` bytes that drift, each of the `lanes` on its own.
fn walk(rng: &mut Rng, size: usize, lanes: usize, count: usize) -> Vec<u8> {
    let mut values: Vec<i32> = (0..lanes).map(|_| rng.i32(..)).collect();
    let mut bytes = Vec::new();
    for lane in (0..lanes).cycle().take(lanes * count) {
        let step = if size == 2 { rng.i32(-100..100) } else { rng.i32(-30_000..30_000) };
        values[lane] = values[lane].wrapping_add(step);
        bytes.extend(&values[lane].to_le_bytes()[..size]);
    }
    bytes
}

/// Runs of words that recur in one lane while the other lanes differ.
fn few_words(rng: &mut Rng, lanes: usize, count: usize) -> Vec<u8> {
    let words: Vec<u32> = (0..count).map(|_| rng.u32(..)).collect();
    let word = |at: usize| words[at % lanes + at / lanes % (131 + at % lanes) * lanes];
    (0..count).flat_map(|at| word(at).to_le_bytes()).collect()
}

/// Blocks of every BC7 mode that vary in a few places, some of them repeated from near and far.
fn blocks(rng: &mut Rng, width: usize, count: usize) -> Vec<u8> {
    let mut blocks: Vec<u128> = Vec::new();
    let (common, varying) = (rng.u128(..), rng.u128(..));
    for at in 0..count {
        let mode = if at % 4 == 0 { rng.u32(0..9) } else { 6 };
        let fresh = (common ^ (rng.u128(..) & varying) | 1) << mode;
        let back = [1, 7, 7, rng.usize(1..300)][rng.usize(..4)];
        blocks.push(if at >= back && rng.u8(..4) == 0 { blocks[at - back] } else { fresh });
    }
    blocks.iter().flat_map(|block| block.to_le_bytes().into_iter().take(width)).collect()
}
