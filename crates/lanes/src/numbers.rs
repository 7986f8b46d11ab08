//! Numbers with one lane for each block of a batch.
//!
//! An [`Int`] is one vector of 16-bit lanes. A [`Real`] is two vectors of floats: the first half of
//! the batch, which an `Int` keeps in its even lanes, and the second half, kept in the odd ones.
//! Converting between the two therefore moves nothing across lanes.
//!
//! Only operations that IEEE 754 rounds exactly are offered, so that all CPUs agree.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::isa::Isa;

/// The most blocks that a batch has on any instruction set.
pub const MAX_LANES: usize = 32;

#[inline(always)]
pub const fn lane_count<S: Isa>() -> usize {
    S::i16s::LEN
}

/// A 16-bit integer for each block. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Int<S: Isa>(pub(crate) S::i16s);

/// A float for each block. It must never be NaN, on which CPUs disagree.
///
/// `H` is 1 where a loop takes the halves of the batch in turn, so that its state fits in registers.
#[derive(Clone, Copy)]
pub struct Real<S: Isa, const H: usize = 2>(pub(crate) [S::f32s; H]);

/// Exact sums of products for half of the batch.
#[derive(Clone, Copy)]
pub struct HalfSum<S: Isa>(S::i32s);

/// A truth value for each block.
#[derive(Clone, Copy)]
pub struct Mask<S: Isa>(S::mask16s);

/// Two [`Int`]s side by side, ready for exact 32-bit products.
#[derive(Clone, Copy)]
pub struct Pair<S: Isa>([S::i32s; 2]);

macro_rules! operators {
    (@one [$($generics:tt)*] $type:ty, $scalar:ty, $trait:ident $method:ident) => {
        impl<$($generics)*> $trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, #[inline(always)] |a, b| a.$method(b))
            }
        }
        impl<$($generics)*> $trait<$scalar> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $scalar) -> Self {
                self.$method(Self::splat(self.simd(), other))
            }
        }
    };
    ($generics:tt $type:ty, $scalar:ty, $($trait:ident $method:ident),*) => {
        $(operators!(@one $generics $type, $scalar, $trait $method);)*
    };
}
operators!([S: Isa] Int<S>, i16, Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!([S: Isa, const H: usize] Real<S, H>, f32, Add add, Sub sub, Mul mul, Div div);

impl<S: Isa> Shl<u32> for Int<S> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }
}

impl<S: Isa> Shr<u32> for Int<S> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}

impl<S: Isa> Int<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: i16) -> Self {
        Self(S::i16s::splat(simd, value))
    }

    /// Takes the low 16 bits of each block's value.
    #[inline(always)]
    pub fn load(simd: S, values: &[i32; MAX_LANES]) -> Self {
        let half = S::i32s::LEN;
        Self::low_halves(each!(|h| S::i32s::from_slice(simd, &values[h * half..][..half])))
    }

    #[inline(always)]
    pub fn low_halves([first, second]: [S::i32s; 2]) -> Self {
        Self(((first & 0xFFFF) | (second << 16)).bitcast())
    }

    #[inline(always)]
    pub fn high_halves([first, second]: [S::i32s; 2]) -> Self {
        Self(((first.cast_unsigned() >> 16).cast_signed() | (second & !0xFFFF)).bitcast())
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.token()
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(S::i16s, S::i16s) -> S::i16s) -> Self {
        Self(operation(self.0, other.0))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.max(Self(-self.0))
    }

    /// Stores the lanes in the vector's own order, in which [`Int::slot`] finds a block.
    #[inline(always)]
    pub fn store(self, slots: &mut [i16; MAX_LANES]) {
        self.0.store_slice(&mut slots[..lane_count::<S>()]);
    }

    #[inline(always)]
    pub const fn slot(block: usize) -> usize {
        let half = lane_count::<S>() / 2;
        block % half * 2 + block / half % 2
    }

    #[inline(always)]
    pub fn clamp(self, low: i16, high: i16) -> Self {
        Self(self.0.max(low).min(high))
    }

    /// The rounded product with a fraction that has 15 bits after the point.
    #[inline(always)]
    pub fn mul_q15(self, fraction: Self) -> Self {
        Self(self.simd().mul_q15(self.0, fraction.0))
    }

    #[inline(always)]
    pub fn scale_q15(self, fraction: i16) -> Self {
        self.mul_q15(Self::splat(self.simd(), fraction))
    }

    #[inline(always)]
    pub fn equals(self, value: i16) -> Mask<S> {
        Mask(self.0.simd_eq(value))
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Mask<S> {
        Mask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    pub fn unsigned_less(self, other: Self) -> Mask<S> {
        Mask(self.0.cast_unsigned().simd_lt(other.0.cast_unsigned()))
    }

    #[inline(always)]
    pub fn unsigned_min(self, other: Self) -> Self {
        Self(self.0.cast_unsigned().min(other.0.cast_unsigned()).cast_signed())
    }

    #[inline(always)]
    pub fn unsigned_shr(self, bits: u32) -> Self {
        Self((self.0.cast_unsigned() >> bits).cast_signed())
    }

    #[inline(always)]
    pub fn unsigned_saturating_add(self, other: Self) -> Self {
        Self(self.0.cast_unsigned().saturating_add(other.0.cast_unsigned()).cast_signed())
    }

    #[inline(always)]
    pub fn real(self) -> Real<S> {
        let both: S::i32s = self.0.bitcast();
        Real([((both << 16) >> 16).to_float(), (both >> 16).to_float()])
    }

    #[inline(always)]
    pub fn unsigned_real(self) -> Real<S> {
        let both: S::i32s = self.0.bitcast();
        Real([(both & 0xFFFF).to_float(), (both.cast_unsigned() >> 16).cast_signed().to_float()])
    }

    #[inline(always)]
    pub fn pair(self, high: Self) -> Pair<S> {
        let both = [self.0.bitcast(), high.0.bitcast()];
        Pair([Self::low_halves(both).0.bitcast(), Self::high_halves(both).0.bitcast()])
    }
}

impl<S: Isa> Pair<S> {
    /// The pairs as 32-bit lanes, for each half of the batch.
    #[inline(always)]
    pub fn halves(self) -> [S::i32s; 2] {
        self.0
    }
}

impl<S: Isa> HalfSum<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self(S::i32s::splat(simd, 0))
    }

    /// Adds the products of the pairs' first numbers and of their second ones.
    #[inline(always)]
    pub fn add_products(&mut self, half: usize, a: Pair<S>, b: Pair<S>) {
        let (a, b): (S::i16s, S::i16s) = (a.0[half].bitcast(), b.0[half].bitcast());
        self.0 += a.pairwise_dot_product(b);
    }

    /// The sums must be below 2²⁴.
    #[inline(always)]
    pub fn join(halves: [Self; 2]) -> Real<S> {
        Real(each!(|h| halves[h].0.to_float()))
    }
}

impl<S: Isa, const H: usize> Real<S, H> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self([S::f32s::splat(simd, value); H])
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].token()
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(S::f32s, S::f32s) -> S::f32s) -> Self {
        Self(each!(|h| operation(self.0[h], other.0[h])))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(each!(|h| self.0[h].min(other.0[h])))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(each!(|h| self.0[h].max(other.0[h])))
    }

    #[inline(always)]
    pub fn at_least(self, low: f32) -> Self {
        self.max(Self::splat(self.simd(), low))
    }

    #[inline(always)]
    pub fn at_most(self, high: f32) -> Self {
        self.min(Self::splat(self.simd(), high))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(each!(|h| self.0[h].sqrt()))
    }

    /// `numerator / self`.
    #[inline(always)]
    pub fn dividing(self, numerator: f32) -> Self {
        Self::splat(self.simd(), numerator) / self
    }

    /// `then` where `self < other`, else `otherwise`.
    #[inline(always)]
    pub fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(each!(|h| self.0[h].simd_lt(other.0[h]).select(then.0[h], otherwise.0[h])))
    }
}

impl<S: Isa> Real<S> {
    /// The low bits of a float that [`Real::tagged`] replaces.
    pub const TAG_BITS: u32 = 63;

    #[inline(always)]
    pub fn half(self, half: usize) -> Real<S, 1> {
        Real([if half == 0 { self.0[0] } else { self.0[1] }])
    }

    #[inline(always)]
    pub fn set_half(&mut self, half: usize, value: Real<S, 1>) {
        self.0[half] = value.0[0];
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32]) -> Self {
        let half = S::f32s::LEN;
        Self(each!(|h| S::f32s::from_slice(simd, &values[h * half..][..half])))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        let half = S::f32s::LEN;
        self.0[0].store_slice(&mut values[..half]);
        self.0[1].store_slice(&mut values[half..2 * half]);
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; MAX_LANES] {
        let mut values = [0.0; MAX_LANES];
        self.store(&mut values);
        values
    }

    /// Rounds to nearest. Adding 1.5 × 2²³ leaves the integer in the low bits of the float.
    #[inline(always)]
    pub fn round(self) -> Int<S> {
        let shifted = self + 12_582_912.0;
        Int::low_halves(each!(|h| shifted.0[h].bitcast()))
    }

    /// Rounds to nearest, staying a float. The magnitude must be below 2²².
    #[inline(always)]
    pub fn whole(self) -> Self {
        self + 12_582_912.0 - 12_582_912.0
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Mask<S> {
        // The sign of the difference says which is less; adding zero turns -0 into 0.
        let difference = self - other + 0.0;
        let signs = Int::<S>::high_halves(each!(|h| difference.0[h].bitcast()));
        Mask(signs.0.simd_lt(0))
    }

    /// A bit for each block, in order, set where `self <= other`.
    #[inline(always)]
    pub fn not_above_bits(self, other: Self) -> u64 {
        let [first, second] = each!(|h| self.0[h].simd_le(other.0[h]).to_bitmask());
        first | second << S::f32s::LEN
    }

    /// Replaces the low bits that `mask` selects with `tag`.
    #[inline(always)]
    pub fn with_tag(self, tag: i32, mask: i32) -> Self {
        Self(each!(|h| ((self.0[h].bitcast::<S::i32s>() & !mask) | tag).bitcast()))
    }

    /// Like [`with_tag`](Self::with_tag), with another tag in each lane.
    #[inline(always)]
    pub fn with_tags(self, tags: Int<S>, mask: i32) -> Self {
        let tags = tags.pair(Int::splat(self.simd(), 0)).0;
        Self(each!(|h| ((self.0[h].bitcast::<S::i32s>() & !mask) | tags[h]).bitcast()))
    }

    /// The low bits that `mask` selects.
    #[inline(always)]
    pub fn tag(self, mask: i16) -> Int<S> {
        Int::<S>::low_halves(each!(|h| self.0[h].bitcast())) & mask
    }

    /// Stores a number below 64 in the lowest bits, where it survives sorting.
    #[inline(always)]
    pub fn tagged(self, tag: Int<S>) -> Self {
        self.with_tags(tag, Self::TAG_BITS as i32)
    }
}

impl<S: Isa> Mask<S> {
    #[inline(always)]
    pub fn select(self, then: Int<S>, otherwise: Int<S>) -> Int<S> {
        Int(self.0.select(then.0, otherwise.0))
    }

    #[inline(always)]
    pub fn select_real(self, then: Real<S>, otherwise: Real<S>) -> Real<S> {
        let flags = self.keep(Int::splat(then.simd(), -1)).real();
        flags.if_less(Real::splat(then.simd(), 0.0), then, otherwise)
    }

    /// `value` where true, else 0.
    #[inline(always)]
    pub fn keep(self, value: Int<S>) -> Int<S> {
        self.select(value, Int::splat(value.simd(), 0))
    }

    /// May only be used to skip work whose result every lane would ignore.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }
}

impl<S: Isa> BitAnd for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Isa> BitOr for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Isa> Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
