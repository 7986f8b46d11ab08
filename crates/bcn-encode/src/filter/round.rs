//! Filtered values back to bytes.

/// Stores the direction of a vector, or straight up if it has none.
#[inline]
pub(super) fn pack_normal([x, y, z]: [f32; 3]) -> [u8; 3] {
    // The nudge settles the zero vector without a branch. It is far below one stored step.
    let z = z + 1.0 / 1024.0;
    let scale = 127.5 / (x * x + y * y + z * z + 1e-12).sqrt();
    [x, y, z].map(|part| round_in_range(part * scale + 127.5))
}

/// Rounds a value between -0.5 and 255.5. Unlike a cast, this vectorises on every target.
#[inline]
pub(super) fn round_in_range(value: f32) -> u8 {
    const ONE_UNIT_PER_BIT: f32 = 12_582_912.0;
    (value + ONE_UNIT_PER_BIT).to_bits() as u8
}
