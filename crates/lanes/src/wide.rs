//! What crosses the 16 bits of a lane: exact sums of products, small tables, and records.

use fearless_simd::i16x8;
use fearless_simd::prelude::*;

use crate::isa::Isa;
use crate::numbers::{Int, MAX_LANES, Real, lane_count};

/// An [`Int`] made ready to multiply others into a [`WideSum`].
#[derive(Clone, Copy)]
pub struct Factor<S: Isa>([S::i16s; 2]);

impl<S: Isa> Factor<S> {
    #[inline(always)]
    pub fn new(value: Int<S>) -> Self {
        let both: S::i32s = value.0.bitcast();
        Self([(both & 0xFFFF).bitcast(), (both & !0xFFFF).bitcast()])
    }
}

/// A sum in 32 bits for each block.
#[derive(Clone, Copy)]
pub struct WideSum<S: Isa>([S::i32s; 2]);

impl<S: Isa> WideSum<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([S::i32s::splat(simd, 0); 2])
    }

    #[inline(always)]
    pub fn add_product(&mut self, a: Factor<S>, b: Int<S>) {
        self.0 = each!(|h| self.0[h] + a.0[h].pairwise_dot_product(b.0));
    }

    #[inline(always)]
    pub fn add_unsigned(&mut self, value: Int<S>) {
        let both: S::i32s = value.0.bitcast();
        self.0 =
            [self.0[0] + (both & 0xFFFF), self.0[1] + (both.cast_unsigned() >> 16).cast_signed()];
    }

    /// Exact below 2²⁴.
    #[inline(always)]
    pub fn real(self) -> Real<S> {
        Real(each!(|h| self.0[h].to_float()))
    }
}

/// For each block, a place in tables of eight numbers.
#[derive(Clone, Copy)]
pub struct Place<S: Isa>(S::u8s);

impl<S: Isa> Place<S> {
    /// `index` must be from 0 to 7.
    #[inline(always)]
    pub fn new(index: Int<S>) -> Self {
        Self((index * 0x0202 + 0x0100).0.bitcast())
    }

    #[inline(always)]
    pub fn of(self, table: &[i16; 8]) -> Int<S> {
        let table = S::i16s::block_splat(i16x8::from_slice(self.0.token(), table));
        Int(table.swizzle_dyn_within_blocks(self.0))
    }
}

/// Loads a record of eight little-endian 16-bit numbers for each block of a batch.
#[inline(always)]
pub fn gather_records<S: Isa>(simd: S, record: impl Fn(usize) -> [u8; 16]) -> [Int<S>; 8] {
    let half = lane_count::<S>() / 2;
    let [first, second] = each!(|h| {
        let records: [_; MAX_LANES / 2] = each!(|i| record(h * half + i % half));
        simd.columns(records.as_flattened())
    });
    each!(|i| {
        let both = [first[i / 2], second[i / 2]];
        if i.is_multiple_of(2) { Int::low_halves(both) } else { Int::high_halves(both) }
    })
}
