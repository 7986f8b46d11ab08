//! A whole sprite, with its frames packed on one page.

use std::time::Duration;

use lysa_vfs::Vfs;

use super::compose::{self, MAX_PIXELS};
use super::{Layer, document};
use crate::atlas::{Atlas, Frame, Page};
use crate::error::{bail, contain};
use crate::image::Image;
use crate::texture::{Texture, TextureOptions};
use crate::{Rect, Result};

/// How to flatten a sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AsepriteOptions {
    /// How the packed image becomes a texture.
    pub texture: TextureOptions,
    /// Transparent pixels between frames, which keep filtering from mixing them.
    pub padding: u16,
}

impl AsepriteOptions {
    /// Sets [`texture`](field@Self::texture).
    #[must_use]
    pub const fn texture(self, texture: TextureOptions) -> Self {
        Self { texture, ..self }
    }

    /// Sets [`padding`](field@Self::padding).
    #[must_use]
    pub const fn padding(self, padding: u16) -> Self {
        Self { padding, ..self }
    }
}

/// A sprite with each frame composited from its visible layers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aseprite {
    /// The frames, named `0`, `1` and so on, on one page, with the file's tags and slices.
    pub atlas: Atlas,
    /// The width and height of a frame.
    pub size: [u32; 2],
    /// The layers, bottom first, each group before its contents.
    pub layers: Vec<Layer>,
    /// The first frame's palette, as RGBA.
    pub palette: Vec<[u8; 4]>,
}

impl Aseprite {
    /// Reads a sprite file as [`decode`](Self::decode) does.
    pub fn load(vfs: &Vfs, name: &str, options: &AsepriteOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(&file, options))
    }

    /// Composites every frame of an RGBA, greyscale or indexed sprite and packs them in a grid.
    pub fn decode(file: &[u8], options: &AsepriteOptions) -> Result<Self> {
        let document = contain("Aseprite file", || document::Document::parse(file))?;
        let (sheet_size, places) = grid(document.size, document.frames.len(), options.padding)?;
        let sheet = draw_sheet(&document, sheet_size, &places)?;

        let texture = Texture::from_image(sheet, &options.texture).into();
        let mut atlas = Atlas::default();
        atlas.pages.push(Page { path: None, texture, scale: 1.0 });
        for (number, (frame, rect)) in document.frames.iter().zip(places).enumerate() {
            let duration = Some(Duration::from_millis(frame.milliseconds.into()));
            atlas.push_frame(Frame { duration, ..Frame::plain(number.to_string(), rect) })?;
        }
        document.tags.into_iter().try_for_each(|tag| atlas.push_tag(tag))?;
        atlas.slices = document.slices;
        let palette = document.frames[0].palette.to_vec();
        Ok(Self { atlas, size: document.size, layers: document.layers, palette })
    }
}

/// The size of a roughly square sheet, and each frame's place on it.
fn grid([width, height]: [u32; 2], count: usize, padding: u16) -> Result<([u32; 2], Vec<Rect>)> {
    let (count, padding) = (count as u64, u64::from(padding));
    let (step_x, step_y) = (u64::from(width) + padding, u64::from(height) + padding);
    let columns = ((count * step_y) as f64 / step_x as f64).sqrt().ceil() as u64;
    let columns = columns.clamp(1, count);
    let sheet = [columns * step_x - padding, count.div_ceil(columns) * step_y - padding];
    if sheet[0].saturating_mul(sheet[1]) > MAX_PIXELS {
        bail!(
            Limit,
            "{count} frames of {width}x{height} are over the limit of {MAX_PIXELS} pixels"
        );
    }
    let place =
        |n| Rect::new((n % columns * step_x) as i32, (n / columns * step_y) as i32, width, height);
    Ok((sheet.map(|side| side as u32), (0..count).map(place).collect()))
}

fn draw_sheet(
    document: &document::Document<'_>,
    [width, height]: [u32; 2],
    places: &[Rect],
) -> Result<Image> {
    let mut sheet = vec![0; crate::image::byte_length(width, height)?];
    let mut composer = compose::Composer::new(document);
    for (number, place) in places.iter().enumerate() {
        let canvas = composer
            .frame(number)
            .map_err(|error| error.at_field(format_args!("frames[{number}]")))?;
        for (y, row) in (place.y as usize..).zip(canvas.chunks_exact(place.width as usize)) {
            let start = (y * width as usize + place.x as usize) * 4;
            sheet[start..][..row.len() * 4].copy_from_slice(row.as_flattened());
        }
    }
    Image::new(width, height, sheet)
}
