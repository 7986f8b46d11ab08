//! Macros that keep vector code in registers, and inside a function that has the CPU's features.
//! Outside one, every vector operation silently becomes a call, some forty times slower.

/// Builds an array from a function of the index. Unlike `array::from_fn`, it is always inlined.
macro_rules! each {
    (|$index:pat_param| $element:expr) => {
        $crate::encode::macros::inlined_array(
            #[inline(always)]
            |$index: usize| $element,
        )
    };
}

/// Compiles `$body` as a function of its own with the features of `$simd`. Whatever it calls with
/// vectors must be `#[inline(always)]`, or use this macro in turn.
macro_rules! vectorised {
    ($simd:expr, $body:expr) => {
        $crate::encode::macros::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// Runs `$body` for each of a block's 16 pixels, or with `step 2` for every other one. The number of
/// rows is hidden from the compiler, which would otherwise interleave all four and run out of registers.
macro_rules! for_pixels {
    ($pixel:ident $(step $step:literal)?, $body:block) => {
        for row in 0..std::hint::black_box(3_usize) % 4 + 1 {
            for column in 0..4 $(/ $step)? {
                let $pixel = 4 * row + column $(* $step)?;
                $body
            }
        }
    };
}

#[inline(always)]
#[expect(
    unsafe_code,
    reason = "a placeholder element would cost a copy of the closure's code at each nesting"
)]
pub(super) fn inlined_array<T: Copy, const N: usize>(
    mut element: impl FnMut(usize) -> T,
) -> [T; N] {
    let mut array = [std::mem::MaybeUninit::<T>::uninit(); N];
    let mut i = 0;
    while i < N {
        array[i].write(element(i));
        i += 1;
    }
    // SAFETY: the loop wrote every element, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { array.as_ptr().cast::<[T; N]>().read() }
}

#[inline(never)]
pub(super) fn outlined<R>(simd: impl fearless_simd::Simd, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}
