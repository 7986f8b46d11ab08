//! Aseprite's blend modes. The colour formulas are those of the W3C's Compositing and Blending.

use crate::Result;
use crate::error::bail;

/// RGBA with straight alpha.
pub(super) type Pixel = [u8; 4];
type Rgb = [f32; 3];

macro_rules! modes {
    ($($mode:ident $name:literal)*) => {
        /// How a layer mixes with what lies under it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BlendMode {
            $(#[doc = concat!($name, ".")] $mode,)*
        }

        /// In the order of their codes in a file.
        const MODES: &[BlendMode] = &[$(BlendMode::$mode),*];
    };
}

modes! {
    Normal "Normal" Multiply "Multiply" Screen "Screen" Overlay "Overlay" Darken "Darken"
    Lighten "Lighten" ColorDodge "Color Dodge" ColorBurn "Color Burn" HardLight "Hard Light"
    SoftLight "Soft Light" Difference "Difference" Exclusion "Exclusion" Hue "Hue"
    Saturation "Saturation" Color "Color" Luminosity "Luminosity" Addition "Addition"
    Subtract "Subtract" Divide "Divide"
}

impl BlendMode {
    pub(super) fn from_code(code: u16) -> Result<Self> {
        match MODES.get(usize::from(code)) {
            Some(&mode) => Ok(mode),
            None => bail!(Unsupported, "{code} is not a known blend mode"),
        }
    }

    pub(super) fn apply(self, under: Pixel, over: Pixel, opacity: u8) -> Pixel {
        let cover = scale(over[3], opacity);
        let plain = lay(under, over, cover);
        if self == Self::Normal || under[3] == 0 {
            return plain;
        }
        let [red, green, blue] =
            self.mix(to_rgb(under), to_rgb(over)).map(|part| (part * 255.0).round() as u8);
        let mixed = lay(under, [red, green, blue, 255], cover);
        // Aseprite fades the effect in twice as what lies under becomes opaque.
        fade(fade(plain, mixed, under[3]), mixed, scale(under[3], cover))
    }

    fn mix(self, under: Rgb, over: Rgb) -> Rgb {
        match self {
            Self::Hue => with_light(with_saturation(over, saturation(under)), light(under)),
            Self::Saturation => with_light(with_saturation(under, saturation(over)), light(under)),
            Self::Color => with_light(over, light(under)),
            Self::Luminosity => with_light(under, light(over)),
            _ => [0, 1, 2].map(|channel| self.mix_channel(under[channel], over[channel])),
        }
    }

    fn mix_channel(self, under: f32, over: f32) -> f32 {
        let ratio = |top: f32, bottom: f32| if top == 0.0 { 0.0 } else { (top / bottom).min(1.0) };
        match self {
            Self::Multiply => under * over,
            Self::Screen => under + over - under * over,
            Self::Overlay => Self::HardLight.mix_channel(over, under),
            Self::Darken => under.min(over),
            Self::Lighten => under.max(over),
            Self::ColorDodge => ratio(under, 1.0 - over),
            Self::ColorBurn => 1.0 - ratio(1.0 - under, over),
            Self::HardLight if over < 0.5 => 2.0 * under * over,
            Self::HardLight => Self::Screen.mix_channel(under, 2.0 * over - 1.0),
            Self::SoftLight if over <= 0.5 => under - (1.0 - 2.0 * over) * under * (1.0 - under),
            Self::SoftLight => {
                let lifted = if under <= 0.25 {
                    ((16.0 * under - 12.0) * under + 4.0) * under
                } else {
                    under.sqrt()
                };
                under + (2.0 * over - 1.0) * (lifted - under)
            }
            Self::Difference => (under - over).abs(),
            Self::Exclusion => under + over - 2.0 * under * over,
            Self::Addition => (under + over).min(1.0),
            Self::Subtract => (under - over).max(0.0),
            Self::Divide => ratio(under, over),
            Self::Normal | Self::Hue | Self::Saturation | Self::Color | Self::Luminosity => over,
        }
    }
}

/// The product of two fractions of 255.
pub(super) fn scale(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}

/// Lays the colour of `over` on `under` with the alpha `cover`, rounding as Aseprite does.
fn lay(under: Pixel, over: Pixel, cover: u8) -> Pixel {
    if cover == 0 {
        return under;
    }
    let alpha = cover + (under[3] - scale(under[3], cover));
    let channel = |at: usize| {
        let step =
            (i32::from(over[at]) - i32::from(under[at])) * i32::from(cover) / i32::from(alpha);
        (i32::from(under[at]) + step) as u8
    };
    [channel(0), channel(1), channel(2), alpha]
}

fn fade(from: Pixel, to: Pixel, amount: u8) -> Pixel {
    let part = f32::from(amount) / 255.0;
    [0, 1, 2, 3]
        .map(|at| (f32::from(from[at]) * (1.0 - part) + f32::from(to[at]) * part).round() as u8)
}

fn to_rgb([red, green, blue, _]: Pixel) -> Rgb {
    [red, green, blue].map(|part| f32::from(part) / 255.0)
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn light([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let (least, most) = extremes(color);
    color.map(|part| if most > least { (part - least) * wanted / (most - least) } else { 0.0 })
}

fn with_light(color: Rgb, wanted: f32) -> Rgb {
    let shift = wanted - light(color);
    let color = color.map(|part| part + shift);
    let squeeze = match extremes(color) {
        (least, _) if least < 0.0 => wanted / (wanted - least),
        (_, most) if most > 1.0 => (1.0 - wanted) / (most - wanted),
        _ => 1.0,
    };
    color.map(|part| wanted + (part - wanted) * squeeze)
}
