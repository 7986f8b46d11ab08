//! How far one image is from another.

/// The channels that a comparison covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channels {
    /// Red, as in BC4.
    R,
    /// Red and green, as in BC5.
    Rg,
    /// Colour without alpha.
    Rgb,
    /// All four.
    Rgba,
}

/// The peak signal-to-noise ratio of two RGBA8 images in decibels, with all `channels` weighted
/// alike. It is infinite if they are equal, and `None` unless they have the same number of whole
/// pixels.
pub fn psnr(original: &[u8], decoded: &[u8], channels: Channels) -> Option<f64> {
    let is_comparable = original.len() == decoded.len() && original.len().is_multiple_of(4);
    is_comparable.then(|| SquaredError::between(original, decoded).psnr(channels))
}

/// The difference of two images, which can be added up a part at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquaredError {
    sums: [u64; 4],
    pixels: u64,
}

impl SquaredError {
    /// Over the RGBA8 pixels that both images have.
    pub fn between(original: &[u8], decoded: &[u8]) -> Self {
        let pairs = original.as_chunks::<4>().0.iter().zip(decoded.as_chunks::<4>().0);
        let (mut sums, pixels) = ([0; 4], pairs.len() as u64);
        for (a, b) in pairs {
            for channel in 0..4 {
                sums[channel] += u64::from(u32::from(a[channel].abs_diff(b[channel])).pow(2));
            }
        }
        Self { sums, pixels }
    }

    /// As [`psnr`] gives it.
    pub fn psnr(&self, channels: Channels) -> f64 {
        let count = match channels {
            Channels::R => 1,
            Channels::Rg => 2,
            Channels::Rgb => 3,
            Channels::Rgba => 4,
        };
        match self.sums[..count].iter().sum::<u64>() {
            0 => f64::INFINITY,
            sum => {
                10.0 * (255.0 * 255.0 * (count as u64 * self.pixels) as f64 / sum as f64).log10()
            }
        }
    }
}

impl std::ops::AddAssign for SquaredError {
    fn add_assign(&mut self, other: Self) {
        self.sums = std::array::from_fn(|channel| self.sums[channel] + other.sums[channel]);
        self.pixels += other.pixels;
    }
}
