//! Macros that keep vector code in registers, and inside a function that has the CPU's features.
//! Outside one, every vector operation silently becomes a call, some forty times slower.

/// Builds an array from a function of the index. Unlike `array::from_fn`, it is always inlined.
#[macro_export]
macro_rules! each {
    (|$index:pat_param| $element:expr) => {
        $crate::inlined_array(
            #[inline(always)]
            |$index: usize| $element,
        )
    };
}

/// Compiles `$body` as a function of its own with the features of `$simd`. Whatever it calls with
/// vectors must be `#[inline(always)]`, or use this macro in turn.
#[macro_export]
macro_rules! vectorised {
    ($simd:expr, $body:expr) => {
        $crate::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

#[inline(always)]
#[expect(
    unsafe_code,
    reason = "a placeholder element would cost a copy of the closure's code at each nesting"
)]
pub fn inlined_array<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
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
pub fn outlined<R>(simd: impl fearless_simd::Simd, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}
