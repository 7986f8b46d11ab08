//! The JSON of msdf-atlas-gen, and the BMFont-style JSON of msdf-bmfont.

use std::collections::btree_map::{BTreeMap, Entry};

use lysa_vfs::{AssetPath, Vfs};
use serde::Deserialize;

use super::{Bounds, Face, Font, FontKind, Glyph, GlyphKey, Metrics, Quad};
use crate::error::{bail, each};
use crate::image::Image;
use crate::json::{self, Value};
use crate::link::{Link, LinkKind};
use crate::{Error, Result};

impl Font {
    /// Reads a distance-field font's JSON and its image: the PNG of the same name for
    /// msdf-atlas-gen's layout, or those in `pages` for BMFont's.
    #[cfg(feature = "msdf")]
    pub fn load_msdf(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| Description::decode(&file)?.into_font(vfs, path))
    }
}

pub(crate) struct Description {
    font: Font,
    page_size: [u32; 2],
    /// `None` for a layout that names no image.
    page_names: Option<Vec<String>>,
}

impl Description {
    pub(crate) fn is_like(value: &Value) -> bool {
        let has_glyphs = value["glyphs"].is_array() || value["variants"].is_array();
        value["atlas"]["type"].is_string() && has_glyphs || is_bmfont(value)
    }

    pub(crate) fn decode(file: &[u8]) -> Result<Self> {
        match json::decode(file)? {
            value if is_bmfont(&value) => json::decode::<BmFont>(file)?.convert(),
            value if Self::is_like(&value) => json::decode::<AtlasGen>(file)?.convert(),
            _ => bail!(Invalid, "this is not an MSDF font: it has no atlas.type with glyphs"),
        }
    }

    pub(crate) fn links(&self, path: &AssetPath) -> Vec<Link> {
        let link = |field: String, name: &str| Link::new(LinkKind::FontImage, field, path, name);
        match &self.page_names {
            Some(names) => (names.iter().enumerate())
                .map(|(index, name)| link(format!("pages[{index}]"), name))
                .collect(),
            None => {
                let name = path.file_name();
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                vec![link("the font's own name".into(), &format!("{stem}.png"))]
            }
        }
    }

    fn into_font(mut self, vfs: &Vfs, path: &AssetPath) -> Result<Font> {
        let [width, height] = self.page_size;
        let mut decoded = BTreeMap::new();
        for link in self.links(path) {
            let name = link.follow()?;
            let page = match decoded.entry(name.clone()) {
                Entry::Occupied(earlier) => Image::clone(earlier.get()),
                Entry::Vacant(slot) => slot.insert(Image::load(vfs, name.as_str())?).clone(),
            };
            if [page.width(), page.height()] != self.page_size {
                let found = format_args!("{name} has {}x{}", page.width(), page.height());
                bail!(
                    Invalid,
                    "the font is for {width}x{height} pixels, but {found}; generate both again"
                );
            }
            self.font.pages.push(page);
        }
        let inside = |value: f32, limit: u32| (0.0..=limit as f32).contains(&value);
        for (key, glyph) in self.font.faces.iter().flat_map(|face| &face.glyphs) {
            if let Some(Quad { page, atlas: Bounds { left, top, right, bottom }, .. }) = glyph.quad
                && !(page < self.font.pages.len()
                    && inside(left, width)
                    && inside(right, width)
                    && inside(top, height)
                    && inside(bottom, height))
            {
                bail!(Invalid, "the glyph {key:?} lies outside the font's image");
            }
        }
        Ok(self.font)
    }
}

fn is_bmfont(value: &Value) -> bool {
    value["pages"].is_array() && value["chars"].is_array() && value["common"].is_object()
}

fn kind(name: &str) -> Result<FontKind> {
    match name {
        "hardmask" | "softmask" => Ok(FontKind::Bitmap),
        "sdf" | "psdf" => Ok(FontKind::Sdf),
        "msdf" => Ok(FontKind::Msdf),
        "mtsdf" => Ok(FontKind::Mtsdf),
        _ => bail!(Unsupported, "\"{name}\" is not a known type of distance field"),
    }
}

fn key(unicode: Option<u32>, index: Option<u32>) -> Result<GlyphKey> {
    match (unicode, index) {
        (Some(code), _) => char::from_u32(code)
            .map(GlyphKey::Char)
            .ok_or_else(|| Error::invalid(format_args!("{code} is not a Unicode character"))),
        (None, Some(index)) => Ok(GlyphKey::Index(index)),
        (None, None) => bail!(Invalid, "it has neither a character nor an index"),
    }
}

fn positive(value: f32, field: &str) -> Result<f32> {
    if value.is_normal() && value > 0.0 {
        return Ok(value);
    }
    Err(Error::invalid(format_args!("{value} is not a possible size")).at_field(field))
}

#[derive(Deserialize)]
struct AtlasGen {
    atlas: GenAtlas,
    variants: Option<Vec<GenFace>>,
    name: Option<String>,
    metrics: Option<GenMetrics>,
    #[serde(default)]
    glyphs: Vec<GenGlyph>,
    #[serde(default)]
    kerning: Vec<GenPair>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GenAtlas {
    r#type: String,
    #[serde(default)]
    distance_range: f32,
    #[serde(default)]
    distance_range_middle: f32,
    size: f32,
    width: u32,
    height: u32,
    #[serde(default)]
    y_origin: Origin,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Origin {
    #[default]
    Bottom,
    Top,
}

#[derive(Deserialize)]
struct GenFace {
    name: Option<String>,
    metrics: GenMetrics,
    glyphs: Vec<GenGlyph>,
    #[serde(default)]
    kerning: Vec<GenPair>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GenMetrics {
    em_size: Option<f32>,
    line_height: f32,
    ascender: f32,
    descender: f32,
    #[serde(default)]
    underline_y: f32,
    #[serde(default)]
    underline_thickness: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GenGlyph {
    unicode: Option<u32>,
    index: Option<u32>,
    advance: f32,
    plane_bounds: Option<GenBounds>,
    atlas_bounds: Option<GenBounds>,
}

#[derive(Deserialize)]
struct GenBounds {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl GenBounds {
    fn map(self, x: impl Fn(f32) -> f32, y: impl Fn(f32) -> f32) -> Bounds {
        Bounds {
            left: x(self.left),
            top: y(self.top),
            right: x(self.right),
            bottom: y(self.bottom),
        }
    }
}

#[derive(Deserialize)]
struct GenPair {
    unicode1: Option<u32>,
    unicode2: Option<u32>,
    index1: Option<u32>,
    index2: Option<u32>,
    advance: f32,
}

impl AtlasGen {
    fn convert(self) -> Result<Description> {
        let Self { atlas, variants, name, metrics, glyphs, kerning } = self;
        let faces = match (variants, metrics) {
            (Some(variants), _) if !variants.is_empty() => {
                each("variants", variants, |face| face.convert(&atlas))?
            }
            (_, Some(metrics)) => vec![GenFace { name, metrics, glyphs, kerning }.convert(&atlas)?],
            _ => bail!(Invalid, "the font has no \"metrics\""),
        };
        let font = Font {
            kind: kind(&atlas.r#type).map_err(|error| error.at_field("atlas.type"))?,
            size: positive(atlas.size, "atlas.size")?,
            distance_range: atlas.distance_range,
            distance_range_middle: atlas.distance_range_middle,
            pages: Vec::new(),
            faces,
        };
        Ok(Description { font, page_size: [atlas.width, atlas.height], page_names: None })
    }
}

impl GenFace {
    fn convert(self, atlas: &GenAtlas) -> Result<Face> {
        let Self { name, metrics, glyphs, kerning } = self;
        let em = positive(metrics.em_size.unwrap_or(1.0), "metrics.emSize")?;
        let from_top = atlas.y_origin == Origin::Top;
        let across = |x: f32| x / em;
        let up = |y: f32| if from_top { -y / em } else { y / em };
        let row = |y: f32| if from_top { y } else { atlas.height as f32 - y };
        let glyphs = each("glyphs", glyphs, |glyph| {
            let quad = glyph.plane_bounds.zip(glyph.atlas_bounds).map(|(plane, atlas)| Quad {
                plane: plane.map(across, up),
                page: 0,
                atlas: atlas.map(|x| x, row),
            });
            Ok((key(glyph.unicode, glyph.index)?, Glyph { advance: across(glyph.advance), quad }))
        })?;
        let kerning = each("kerning", kerning, |pair| {
            let keys = (key(pair.unicode1, pair.index1)?, key(pair.unicode2, pair.index2)?);
            Ok((keys, across(pair.advance)))
        })?;
        let metrics = Metrics {
            line_height: across(metrics.line_height),
            ascender: up(metrics.ascender),
            descender: up(metrics.descender),
            underline_y: up(metrics.underline_y),
            underline_thickness: across(metrics.underline_thickness),
        };
        Ok(Face { name, metrics, glyphs, kerning })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BmFont {
    pages: Vec<String>,
    chars: Vec<BmChar>,
    info: BmInfo,
    common: BmCommon,
    distance_field: Option<BmField>,
    #[serde(default)]
    kernings: Vec<BmPair>,
}

#[derive(Deserialize)]
struct BmInfo {
    face: Option<String>,
    size: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BmCommon {
    line_height: f32,
    base: f32,
    scale_w: u32,
    scale_h: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BmField {
    field_type: String,
    distance_range: f32,
}

#[derive(Deserialize)]
struct BmChar {
    id: u32,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    xoffset: f32,
    yoffset: f32,
    xadvance: f32,
    #[serde(default)]
    page: usize,
}

#[derive(Deserialize)]
struct BmPair {
    first: u32,
    second: u32,
    amount: f32,
}

impl BmFont {
    fn convert(self) -> Result<Description> {
        let BmCommon { line_height, base, scale_w, scale_h } = self.common;
        // BMFont writes a negative size when it matched the characters' height.
        let size = positive(self.info.size.abs(), "info.size")?;
        let glyphs = each("chars", self.chars, |glyph| {
            Ok((key(Some(glyph.id), None)?, glyph.convert(base, size)))
        })?;
        let kerning = each("kernings", self.kernings, |pair| {
            Ok(((key(Some(pair.first), None)?, key(Some(pair.second), None)?), pair.amount / size))
        })?;
        let metrics = Metrics {
            line_height: line_height / size,
            ascender: base / size,
            descender: (base - line_height) / size,
            ..Metrics::default()
        };
        let field = self.distance_field.as_ref();
        let font = Font {
            kind: field.map_or(Ok(FontKind::Bitmap), |field| kind(&field.field_type))?,
            size,
            distance_range: field.map_or(0.0, |field| field.distance_range),
            distance_range_middle: 0.0,
            pages: Vec::new(),
            faces: vec![Face { name: self.info.face, metrics, glyphs, kerning }],
        };
        Ok(Description { font, page_size: [scale_w, scale_h], page_names: Some(self.pages) })
    }
}

impl BmChar {
    fn convert(&self, base: f32, size: f32) -> Glyph {
        let &Self { x, y, width, height, xoffset, page, .. } = self;
        let top = base - self.yoffset;
        let [left, top, right, bottom] =
            [xoffset, top, xoffset + width, top - height].map(|edge| edge / size);
        let atlas = Bounds { left: x, top: y, right: x + width, bottom: y + height };
        let quad = Quad { plane: Bounds { left, top, right, bottom }, page, atlas };
        Glyph { advance: self.xadvance / size, quad: (width > 0.0 && height > 0.0).then_some(quad) }
    }
}
