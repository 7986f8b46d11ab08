//! The instruction sets that the kernels are compiled for.

use fearless_simd::prelude::*;

/// An instruction set, with the operations that `fearless_simd` has no single instruction for.
/// Every override must give exactly the default's result.
pub trait Isa: Simd {
    /// `(a * b + 0x4000) >> 15`. The operands are never both `i16::MIN`.
    #[inline(always)]
    fn mul_q15(self, a: Self::i16s, b: Self::i16s) -> Self::i16s {
        let b: Self::i32s = b.bitcast();
        let even = a.pairwise_dot_product((b & 0xFFFF).bitcast::<Self::i16s>()) + 0x4000;
        let odd = a.pairwise_dot_product((b & !0xFFFF).bitcast::<Self::i16s>()) + 0x4000;
        (((even >> 15) & 0xFFFF) | ((odd << 1) & !0xFFFF)).bitcast()
    }

    /// Splits four vectors of bytes, a row of four pixels from each block, into the four columns.
    #[inline(always)]
    fn columns(self, rows: &[u8]) -> [Self::i32s; 4] {
        let len = Self::u8s::LEN;
        let [a, b, c, d]: [Self::i32s; 4] =
            each!(|i| Self::u8s::from_slice(self, &rows[i * len..][..len]).bitcast());
        let ((ab_even, ab_odd), (cd_even, cd_odd)) = (a.deinterleave(b), c.deinterleave(d));
        let ((x0, x2), (x1, x3)) = (ab_even.deinterleave(cd_even), ab_odd.deinterleave(cd_odd));
        [x0, x1, x2, x3]
    }
}

/// Work that can be compiled for any instruction set.
pub trait Kernel {
    fn run<S: Isa>(self, simd: S);
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod arch {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::x86::{Avx2, Avx512};
    use fearless_simd::{Level, i16x16, i16x32, i32x8, kernel, prelude::*, u8x16};

    use super::{Isa, Kernel};

    /// Runs the widest compiled kernel that `level` allows.
    pub fn dispatch(level: Level, kernel: impl Kernel) {
        // A constant condition keeps the other sets' kernels from being compiled.
        if cfg!(simd = "avx512")
            && let Some(simd) = level.as_avx512()
        {
            kernel.run(simd);
        } else if cfg!(simd = "avx2")
            && let Some(simd) = level.as_avx2()
        {
            kernel.run(simd);
        } else if cfg!(simd = "baseline") {
            kernel.run(baseline(level));
        } else {
            panic!(
                "LYSA_SIMD had the texture encoders compiled for {} alone, which this CPU lacks; \
                 build them again with LYSA_SIMD=all",
                if cfg!(simd = "avx2") { "AVX2" } else { "AVX-512" }
            );
        }
    }

    /// A level for each compiled instruction set that this CPU has, to compare their results.
    pub fn runnable_levels() -> Vec<Level> {
        let best = Level::new();
        let levels = [
            best.as_avx512().map(Level::Avx512).filter(|_| cfg!(simd = "avx512")),
            best.as_avx2().map(Level::Avx2).filter(|_| cfg!(simd = "avx2")),
            Some(best.as_sse2().map_or(best, Level::Sse2)).filter(|_| cfg!(simd = "baseline")),
        ];
        levels.into_iter().flatten().collect()
    }

    #[cfg(target_feature = "sse2")]
    impl Isa for fearless_simd::x86::Sse2 {}

    #[cfg(target_feature = "sse2")]
    fn baseline(level: Level) -> impl Isa {
        level.as_sse2().expect("the target has SSE2")
    }

    #[cfg(not(target_feature = "sse2"))]
    impl Isa for fearless_simd::Fallback {}

    #[cfg(not(target_feature = "sse2"))]
    fn baseline(_: Level) -> impl Isa {
        fearless_simd::Fallback::new()
    }

    impl Isa for Avx512 {
        #[inline(always)]
        fn mul_q15(self, a: i16x32<Self>, b: i16x32<Self>) -> i16x32<Self> {
            kernel!(
                #[inline(always)]
                fn multiply(simd: Avx512, a: __m512i, b: __m512i) -> __m512i {
                    _mm512_mulhrs_epi16(a, b)
                }
            );
            multiply(self, a.into(), b.into()).simd_into(self)
        }
    }

    impl Isa for Avx2 {
        #[inline(always)]
        fn mul_q15(self, a: i16x16<Self>, b: i16x16<Self>) -> i16x16<Self> {
            kernel!(
                #[inline(always)]
                fn multiply(simd: Avx2, a: __m256i, b: __m256i) -> __m256i {
                    _mm256_mulhrs_epi16(a, b)
                }
            );
            multiply(self, a.into(), b.into()).simd_into(self)
        }

        /// Loading half vectors avoids shuffles between the halves, which are slow.
        #[inline(always)]
        fn columns(self, rows: &[u8]) -> [i32x8<Self>; 4] {
            kernel!(
                #[inline(always)]
                fn transpose(simd: Avx2, rows: [__m256i; 4]) -> [__m256i; 4] {
                    let [a, b, c, d] = rows;
                    let low = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
                    let high = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
                    [
                        _mm256_unpacklo_epi64(low.0, low.1),
                        _mm256_unpackhi_epi64(low.0, low.1),
                        _mm256_unpacklo_epi64(high.0, high.1),
                        _mm256_unpackhi_epi64(high.0, high.1),
                    ]
                }
            );
            let halves: [_; 8] = each!(|i| u8x16::from_slice(self, &rows[16 * i..][..16]));
            let columns = transpose(self, each!(|i| halves[i].combine(halves[i + 4]).into()));
            each!(|i| columns[i].simd_into(self))
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod arch {
    use std::arch::aarch64::{int16x8_t, vqrdmulhq_s16};

    use fearless_simd::{Level, Neon, i16x8, kernel, prelude::*};

    use super::{Isa, Kernel};

    pub fn dispatch(level: Level, kernel: impl Kernel) {
        kernel.run(level.as_neon().expect("the target has NEON"));
    }

    impl Isa for Neon {
        #[inline(always)]
        fn mul_q15(self, a: i16x8<Self>, b: i16x8<Self>) -> i16x8<Self> {
            kernel!(
                #[inline(always)]
                fn multiply(simd: Neon, a: int16x8_t, b: int16x8_t) -> int16x8_t {
                    vqrdmulhq_s16(a, b)
                }
            );
            multiply(self, a.into(), b.into()).simd_into(self)
        }
    }
}

#[cfg(not(any(
    target_arch = "x86",
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon")
)))]
mod arch {
    use fearless_simd::{Level, Simd};

    use super::{Isa, Kernel};

    impl<S: Simd> Isa for S {}

    pub fn dispatch(level: Level, kernel: impl Kernel) {
        fearless_simd::dispatch!(level, simd => kernel.run(simd));
    }
}

pub use arch::dispatch;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub use arch::runnable_levels;
