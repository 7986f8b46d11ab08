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
    let ((original, []), (decoded, [])) = (original.as_chunks::<4>(), decoded.as_chunks::<4>())
    else {
        return None;
    };
    if original.len() != decoded.len() {
        return None;
    }
    let mut squares = [0_u64; 4];
    for (a, b) in original.iter().zip(decoded) {
        for channel in 0..4 {
            squares[channel] += u64::from(u32::from(a[channel].abs_diff(b[channel])).pow(2));
        }
    }
    let count = match channels {
        Channels::R => 1,
        Channels::Rg => 2,
        Channels::Rgb => 3,
        Channels::Rgba => 4,
    };
    Some(match squares[..count].iter().sum::<u64>() {
        0 => f64::INFINITY,
        error => 10.0 * (255.0 * 255.0 * (count * original.len()) as f64 / error as f64).log10(),
    })
}
