//! The settings for drawing a TTF or OTF font.

use std::collections::BTreeSet;

use crate::Result;
use crate::error::bail;

const MAX_SIZE: f32 = 1024.0;
const MAX_DISTANCE_RANGE: u32 = 256;

/// How to draw a TTF or OTF font. The default is a bitmap of Latin-1 at 32 pixels to the em.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FontOptions {
    /// Pixels to the em.
    pub size: f32,
    /// Makes a distance field that spans this many pixels, half on each side of the outline.
    pub distance_range: Option<u32>,
    /// The characters to draw. Those that the font lacks are left out of [`Face::glyphs`](super::Face::glyphs).
    pub characters: BTreeSet<char>,
}

impl Default for FontOptions {
    fn default() -> Self {
        let characters = (' '..='~').chain('\u{A0}'..='ÿ').collect();
        Self { size: 32.0, distance_range: None, characters }
    }
}

impl FontOptions {
    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`distance_range`](field@Self::distance_range); 8 suits a size of 32 to 64.
    #[must_use]
    pub fn distance_range(self, pixels: u32) -> Self {
        Self { distance_range: Some(pixels), ..self }
    }

    /// Sets [`characters`](field@Self::characters).
    #[must_use]
    pub fn characters(self, characters: impl IntoIterator<Item = char>) -> Self {
        Self { characters: characters.into_iter().collect(), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        if !(1.0..=MAX_SIZE).contains(&self.size) {
            bail!(Options, "a font size of {} is not from 1 to {MAX_SIZE}", self.size);
        }
        match self.distance_range {
            Some(range) if !(1..=MAX_DISTANCE_RANGE).contains(&range) => {
                bail!(Options, "a distance range of {range} is not from 1 to {MAX_DISTANCE_RANGE}")
            }
            _ => Ok(()),
        }
    }
}
