//! The stages of a batch: one line for the whole block, then two lines for its most promising shapes.

use lysa_lanes::{Isa, Kernel, MAX_LANES, Real, lane_count, vectorised};

use super::batch::Batch;
use super::effort::HdrEffort;
use super::fit::Candidate;
use super::pack;
use super::shapes::{Shape, rank};
use super::source::{HdrImage, Narrowed};
use crate::encode::bits::Bits;

pub(in crate::encode) const BLOCK_BYTES: usize = 16;

/// The error, in squared steps of a half float, below which a block keeps its one line.
const NEGLIGIBLE: f32 = 48.0;

/// The work of filling `rows`, each `pitch` bytes long, from the image's row of blocks `first_row` on.
pub(in crate::encode) struct Rows<'a> {
    pub effort: &'a HdrEffort,
    pub image: HdrImage<'a>,
    pub first_row: usize,
    pub pitch: usize,
    pub rows: &'a mut [u8],
}

impl Kernel for Rows<'_> {
    fn run<S: Isa>(self, simd: S) {
        let Self { effort, image, first_row, pitch, rows } = self;
        vectorised!(simd, {
            let (across, lanes) = (image.width.div_ceil(4), lane_count::<S>());
            let count = rows.len() / pitch * across;
            let mut batch = Batch::new(simd);
            let mut narrowed = Narrowed::default();
            let mut staged = [[0; BLOCK_BYTES]; MAX_LANES];
            let (mut row, mut column) = (0, 0);
            for first in (0..count).step_by(lanes) {
                image.load(simd, [column, first_row + row], &mut narrowed, &mut batch.fine);
                batch.magnify();
                let bits = search(&mut batch, effort);
                if column + lanes <= across {
                    bits.store(&mut rows[row * pitch + column * BLOCK_BYTES..]);
                } else {
                    bits.store(staged.as_flattened_mut());
                    for (block, bytes) in (first..count).zip(&staged[..lanes]) {
                        let place = block / across * pitch + block % across * BLOCK_BYTES;
                        rows[place..][..BLOCK_BYTES].copy_from_slice(bytes);
                    }
                }
                column += lanes;
                if column >= across {
                    (row, column) = (row + column / across, column % across);
                }
            }
        });
    }
}

#[inline(always)]
fn search<S: Isa>(batch: &mut Batch<S>, effort: &HdrEffort) -> Bits<S, 8> {
    let simd = batch.simd;
    if effort.shapes.is_empty() {
        return pack::one_subset(&Candidate::quick(batch, effort.one_line.stretches[0]));
    }
    let mut one = Candidate::new(simd);
    one.improve(batch, &Shape::whole(simd), &effort.one_line);
    let mut bits = pack::one_subset(&one);
    let worth_more = Real::splat(simd, NEGLIGIBLE).less(one.error * batch.unit * batch.unit);
    if !worth_more.any() {
        return bits;
    }
    batch.prepare_subsets();
    let mut keys = [Real::splat(simd, 0.0); HdrEffort::MOST_SHAPES];
    let keys = &mut keys[..effort.shapes.len()];
    rank(batch, effort.shapes_predicted, keys);
    let mut two = Candidate::new(simd);
    for (key, depth) in keys.iter().zip(effort.shapes) {
        two.improve(batch, &Shape::numbered(key.tag(31)), depth);
    }
    bits.replace_where(worth_more & two.error.less(one.error), &pack::two_subsets(&two));
    bits
}
