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

/// Repeats `$body` with `$name` as each of the constants, so that lookups in tables fold away.
macro_rules! unrolled {
    ($name:ident in [$($value:literal)*], $body:block) => {
        $({
            const $name: usize = $value;
            $body
        })*
    };
}
