//! TTF and OTF files to a glyph atlas.

use lysa_vfs::Vfs;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::raster::{self, Shape, damaged};
use super::{Face, Font, FontKind, FontOptions, Glyph, GlyphKey, Metrics, kerning};
use crate::Result;
use crate::error::{bail, contain, not_a};

impl Font {
    /// Reads a TTF or OTF file and draws it as [`rasterize`](Self::rasterize) does.
    pub fn load(vfs: &Vfs, name: &str, options: &FontOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::rasterize(&file, options))
    }

    /// Draws a TTF or OTF font, or the first of a collection, unhinted and with its pair kerning.
    ///
    /// The font's missing-glyph box is always there, as `GlyphKey::Index(0)`.
    pub fn rasterize(file: &[u8], options: &FontOptions) -> Result<Self> {
        options.check()?;
        contain("font", || draw(&open(file)?, options))
    }
}

fn open(file: &[u8]) -> Result<FontRef<'_>> {
    match file.first_chunk() {
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
        Some(b"wOFF" | b"wOF2") => {
            bail!(Unsupported, "this is a web font; convert it to TTF or OTF")
        }
        _ => return Err(not_a("a TTF or OTF font", file)),
    }
    let font = FontRef::from_index(file, 0).map_err(damaged)?;
    // Tables are read lazily, and a missing one would only make blank glyphs.
    let tables = font.table_directory().table_records();
    let end =
        |table: &skrifa::raw::TableRecord| u64::from(table.offset()) + u64::from(table.length());
    if let Some(table) = tables.iter().find(|table| end(table) > file.len() as u64) {
        bail!(Invalid, "the font is cut off: its '{}' table runs past the end", table.tag());
    }
    if font.head().map_err(damaged)?.units_per_em() == 0 {
        return Err(damaged("it has no units to the em"));
    }
    if font.outline_glyphs().format().is_none() {
        bail!(Unsupported, "the font has no outlines; bitmap-only fonts are not drawn");
    }
    Ok(font)
}

fn draw(font: &FontRef<'_>, options: &FontOptions) -> Result<Font> {
    let units = f32::from(font.head().map_err(damaged)?.units_per_em());
    let charmap = font.charmap();
    let mapped = |&character: &char| Some((GlyphKey::Char(character), charmap.map(character)?));
    let mut ids = vec![(GlyphKey::Index(0), GlyphId::NOTDEF)];
    ids.extend(options.characters.iter().filter_map(mapped));

    let outlines = font.outline_glyphs();
    let shapes = ids.iter().map(|&(key, id)| {
        let outline =
            outlines.get(id).ok_or_else(|| damaged(format_args!("{key:?} has no outline")))?;
        let mut path = Vec::new();
        outline.draw(Size::unscaled(), &mut path).map_err(damaged)?;
        Shape::new(path, units, options)
    });
    let (pages, quads) = raster::pack(&shapes.collect::<Result<Vec<_>>>()?, options.size)?;

    let widths = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let glyphs = ids.iter().zip(quads).map(|(&(key, id), quad)| {
        let advance = widths.advance_width(id).ok_or_else(|| damaged("a glyph has no width"))?;
        Ok((key, Glyph { advance: advance / units, quad }))
    });
    let face = Face {
        name: font
            .localized_strings(StringId::FULL_NAME)
            .english_or_first()
            .map(|name| name.to_string()),
        metrics: metrics(font, units),
        glyphs: glyphs.collect::<Result<_>>()?,
        kerning: kerning::pairs(font, &ids[1..], units)?,
    };
    Ok(Font {
        kind: if options.distance_range.is_some() { FontKind::Sdf } else { FontKind::Bitmap },
        size: options.size,
        distance_range: options.distance_range.unwrap_or(0) as f32,
        distance_range_middle: 0.0,
        pages,
        faces: vec![face],
    })
}

fn metrics(font: &FontRef<'_>, units: f32) -> Metrics {
    let line = font.metrics(Size::unscaled(), LocationRef::default());
    let underline = line.underline.unwrap_or_default();
    Metrics {
        line_height: (line.ascent - line.descent + line.leading) / units,
        ascender: line.ascent / units,
        descender: line.descent / units,
        underline_y: (underline.offset - underline.thickness / 2.0) / units,
        underline_thickness: underline.thickness / units,
    }
}
