//! Normal maps that store only X and Y, and leave Z to the shader.

use lysa_pixels::{Kind, Reader};

/// How far lossy compression may move a channel that should be 0, or equal to another.
const NOISE: u8 = 8;

/// Where Y is. X is in red.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TwoChannels {
    /// Blue is 0.
    Green,
    /// Green and blue repeat red.
    Alpha,
}

impl TwoChannels {
    /// Goes by the header, or else by the texels. An ordinary map shows itself in its first row.
    pub fn of(mut reader: Reader<'_>) -> Option<Self> {
        let info = reader.info();
        if info.two_channels {
            return Some(if info.has_alpha { Self::Alpha } else { Self::Green });
        }
        // A look at other files costs a whole decoding, and no tool stores two channels in them.
        if !(matches!(info.kind, Kind::Png | Kind::Tga | Kind::Dds)
            || info.kind == Kind::Ktx2 && info.has_alpha)
        {
            return None;
        }
        let (mut possible, mut is_black) = (vec![Self::Green, Self::Alpha], true);
        let mut row = vec![0; 4 * info.width as usize];
        for _ in 0..info.height {
            reader.read_rows(&mut row).ok()?;
            let texels = row.as_chunks().0;
            possible.retain(|layout| texels.iter().all(|&texel| layout.fits(texel)));
            possible.first()?;
            is_black &= texels.iter().all(|&[red, green, ..]| red.max(green) <= NOISE);
        }
        possible.pop().filter(|_| !is_black)
    }

    fn fits(self, [red, green, blue, alpha]: [u8; 4]) -> bool {
        match self {
            Self::Green => blue <= NOISE,
            // An opaque grey texel is a height, and not a normal that lies flat on the surface.
            Self::Alpha => {
                let is_grey = red.abs_diff(green).max(red.abs_diff(blue)) <= NOISE;
                is_grey && alpha < 255 && z_squared(red, alpha) > -0.2
            }
        }
    }

    pub fn rebuild_z(self, rgba: &mut [u8]) {
        for texel in rgba.as_chunks_mut::<4>().0 {
            let (x, y, alpha) = match self {
                Self::Green => (texel[0], texel[1], texel[3]),
                Self::Alpha => (texel[0], texel[3], 255),
            };
            *texel = [x, y, (z_squared(x, y).max(0.0).sqrt() * 127.5 + 128.0) as u8, alpha];
        }
    }
}

fn z_squared(x: u8, y: u8) -> f32 {
    let [x, y] = [x, y].map(|part| f32::from(part) / 127.5 - 1.0);
    1.0 - x * x - y * y
}
