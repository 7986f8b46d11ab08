//! Rounding to multiples of a power of two.

/// The coarsest such grid that keeps within an error.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// Zero leaves numbers as they are.
    step: f64,
}

impl Grid {
    pub const EXACT: Self = Self { step: 0.0 };

    /// For one number.
    pub fn within(error: f64) -> Self {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        // Finer or coarser steps are outside the range of an `f32`.
        if !(1e-36..1e36).contains(&error) {
            return Self::EXACT;
        }
        Self { step: f64::from_bits((2.0 * error).to_bits() & EXPONENT_BITS) }
    }

    /// For vectors of three numbers, with the error as a distance.
    pub fn within_distance(error: f64) -> Self {
        Self::within(error / 3.0_f64.sqrt())
    }

    pub fn step(self) -> f64 {
        self.step
    }

    /// Opposite numbers stay opposite, so mirrored halves still meet.
    pub fn round(self, number: f32) -> f32 {
        if self.step == 0.0 {
            return number;
        }
        // The sum turns -0 into 0, which has other bits.
        ((f64::from(number) / self.step).round() * self.step + 0.0) as f32
    }

    pub fn round_all(self, numbers: &mut [f32]) {
        numbers.iter_mut().for_each(|number| *number = self.round(*number));
    }
}
