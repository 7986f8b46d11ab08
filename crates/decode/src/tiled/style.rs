//! The settings that say how a map is drawn.

use serde::Deserialize;

use crate::error::bail;
use crate::{Error, Result};

/// How a map's cells are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Orientation {
    /// A square grid.
    #[default]
    Orthogonal,
    /// Diamonds, in a diamond.
    Isometric,
    /// Diamonds, in shifted rows or columns.
    Staggered,
    /// Hexagons, in shifted rows or columns.
    Hexagonal,
    /// A square grid, slanted by [`Map::skew`](super::Map::skew).
    Oblique,
}

/// The direction along a row, then from row to row, in which cells are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RenderOrder {
    /// From the top left.
    #[default]
    RightDown,
    /// From the bottom left.
    RightUp,
    /// From the top right.
    LeftDown,
    /// From the bottom right.
    LeftUp,
}

/// How a layer's colours combine with those below it, as in SVG's compositing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlendMode {
    /// It covers what is below.
    #[default]
    Normal,
    /// The sum of the two colours.
    Add,
    /// Their product.
    Multiply,
    /// The inverse of the product of their inverses.
    Screen,
    /// Multiplies where what is below is dark, and screens where it is light.
    Overlay,
    /// The lesser of the two, in each channel.
    Darken,
    /// The greater of the two, in each channel.
    Lighten,
    /// What is below, divided by the layer's inverse.
    ColorDodge,
    /// The inverse of what is below, divided by the layer and inverted again.
    ColorBurn,
    /// Multiplies where the layer is dark, and screens where it is light.
    HardLight,
    /// A gentler `HardLight`.
    SoftLight,
    /// The distance between the two, in each channel.
    Difference,
    /// `Difference`, with less contrast.
    Exclusion,
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 4]);

/// Parses Tiled's `#RRGGBB` or `#AARRGGBB`.
impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let digits = text.strip_prefix('#').unwrap_or(&text);
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(rgb)) => Ok(Self((rgb << 8 | 0xFF).to_be_bytes())),
            (8, Ok(argb)) => Ok(Self(argb.rotate_left(8).to_be_bytes())),
            _ => bail!(Invalid, "\"{text}\" is not a colour of the form #RRGGBB or #AARRGGBB"),
        }
    }
}
