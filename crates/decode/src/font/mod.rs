//! Fonts as glyph atlases: MSDF fonts (feature `msdf`), and TTF or OTF files drawn to a bitmap or a
//! distance field (feature `font`).
//!
//! Lengths are in ems, with y up from the baseline, whichever way the file has them: multiply by
//! the size to draw at.

mod glyphs;
#[cfg(feature = "font")]
mod kerning;
#[cfg(any(feature = "msdf", feature = "links"))]
#[cfg_attr(not(feature = "msdf"), allow(dead_code, reason = "only its links are used"))]
pub(crate) mod msdf;
#[cfg(feature = "font")]
mod options;
#[cfg(feature = "font")]
mod outline;
#[cfg(feature = "font")]
mod raster;

pub use glyphs::{Bounds, Face, Font, FontKind, Glyph, GlyphKey, Metrics, Quad};
#[cfg(feature = "font")]
pub use options::FontOptions;
