//! What a loaded font holds.

use std::collections::BTreeMap;

use crate::image::Image;

/// Glyph images with the metrics to set text in them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Font {
    /// What the pixels mean.
    pub kind: FontKind,
    /// The size of the glyph images, in pixels to the em.
    pub size: f32,
    /// The span of distances, in pixels, that a channel covers from 0 (outside) to 255 (inside);
    /// 0 for a bitmap.
    pub distance_range: f32,
    /// The distance, in pixels, at the middle of that span. It is 0, the outline, unless the font
    /// was generated with an asymmetric range.
    pub distance_range_middle: f32,
    /// The glyph images, top row first. They are data: upload them as linear and unpremultiplied.
    pub pages: Vec<Image>,
    /// The typefaces that share those images. There is at least one.
    pub faces: Vec<Face>,
}

impl Font {
    /// The first typeface, which is usually the only one.
    pub fn face(&self) -> &Face {
        &self.faces[0]
    }
}

/// What the pixels of a [`Font`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FontKind {
    /// Coverage. From a TTF or OTF file it is in all four channels, as premultiplied white.
    Bitmap,
    /// The distance to the outline. From a TTF or OTF file it is in all four channels.
    Sdf,
    /// A distance that is the median of red, green and blue.
    Msdf,
    /// As `Msdf`, with the true distance in alpha.
    Mtsdf,
}

/// One typeface of a [`Font`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// Its name, if the file gives one.
    pub name: Option<String>,
    /// The measures of a line.
    pub metrics: Metrics,
    /// The glyphs.
    pub glyphs: BTreeMap<GlyphKey, Glyph>,
    /// What to add to the advance between two glyphs.
    pub kerning: BTreeMap<(GlyphKey, GlyphKey), f32>,
}

impl Face {
    /// The glyph for a character.
    pub fn glyph(&self, character: char) -> Option<&Glyph> {
        self.glyphs.get(&GlyphKey::Char(character))
    }

    /// What to add to the advance of `left` when `right` follows it.
    pub fn kerning_between(&self, left: char, right: char) -> f32 {
        self.kerning.get(&(GlyphKey::Char(left), GlyphKey::Char(right))).copied().unwrap_or(0.0)
    }
}

/// What a glyph is looked up by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GlyphKey {
    /// Its character.
    Char(char),
    /// Its index in the source font, as a text shaper gives. Index 0 is the missing-glyph box.
    Index(u32),
}

/// The measures of a line, in ems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// From one baseline to the next.
    pub line_height: f32,
    /// The top of the line.
    pub ascender: f32,
    /// The bottom of the line, usually negative.
    pub descender: f32,
    /// The middle of an underline, usually negative.
    pub underline_y: f32,
    /// The thickness of an underline.
    pub underline_thickness: f32,
}

/// One glyph.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glyph {
    /// How far the pen moves after it, in ems.
    pub advance: f32,
    /// What to draw; `None` for a space.
    pub quad: Option<Quad>,
}

/// A glyph's image and where to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// Where to draw, in ems from the pen, with y up.
    pub plane: Bounds,
    /// The index of the page.
    pub page: usize,
    /// Where to sample, in pixels from the top left of the page.
    pub atlas: Bounds,
}

/// The edges of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The left edge.
    pub left: f32,
    /// The top edge.
    pub top: f32,
    /// The right edge.
    pub right: f32,
    /// The bottom edge.
    pub bottom: f32,
}
