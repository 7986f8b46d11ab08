//! Conversion between 8-bit sRGB and linear light.
//!
//! The tables are worked out at compile time from exactly rounded operations, because `powf`
//! differs between platforms and the output must not.

/// The linear light, from 0 to 1, of an sRGB value.
#[inline]
pub fn to_linear(value: u8) -> f32 {
    TO_FLOAT[usize::from(value)]
}

/// The sRGB value of linear light, which is clamped to 0 to 1. It undoes [`to_linear`] exactly.
#[inline]
pub fn from_linear(light: f32) -> u8 {
    // From 1 to 2, a float's leading mantissa bits are the cell. That is quicker than a cast.
    let shifted = if light > 0.0 { (light + 1.0).min(2.0_f32.next_down()) } else { 1.0 };
    FROM_CELL[(shifted.to_bits() >> (23 - CELLS.ilog2())) as usize % CELLS]
}

/// Linear light in 16-bit fixed point.
#[inline]
pub(crate) fn to_fixed(value: u8) -> u32 {
    u32::from(TO_FIXED[usize::from(value)])
}

/// The sRGB value of linear light in 16-bit fixed point.
#[inline]
pub(crate) fn from_fixed(light: u32) -> u8 {
    FROM_CELL[(light as usize / (65536 / CELLS)) % CELLS]
}

/// Equal parts of the linear range. The darkest sRGB step spans two and a half of them.
const CELLS: usize = 8192;

static TO_FLOAT: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut value = 0;
    while value < 256 {
        table[value] = curve(value as f64) as f32;
        value += 1;
    }
    table
};

static TO_FIXED: [u16; 256] = {
    let mut table = [0; 256];
    let mut value = 0;
    while value < 256 {
        table[value] = (TO_FLOAT[value] as f64 * 65535.0 + 0.5) as u16;
        value += 1;
    }
    table
};

static FROM_CELL: [u8; CELLS] = {
    let mut table = [255; CELLS];
    let (mut value, mut cell) = (0, 0);
    while value < 255 {
        let end = curve(value as f64 + 0.5) * CELLS as f64;
        while cell as f64 + 0.5 < end {
            table[cell] = value;
            cell += 1;
        }
        value += 1;
    }
    table
};

/// The sRGB transfer function of a value from 0 to 255.
const fn curve(value: f64) -> f64 {
    let encoded = value / 255.0;
    if encoded <= 0.04045 {
        return encoded / 12.92;
    }
    // x^2.4 is x² times the fifth root of x², which Newton's method finds.
    let base = (encoded + 0.055) / 1.055;
    let square = base * base;
    let (mut root, mut step) = (1.0, 0);
    while step < 16 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        step += 1;
    }
    square * root
}
