//! Drawing a frame's cels over one another.

use std::borrow::Cow;
use std::collections::BTreeMap;

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};

use super::blend::{self, Pixel};
use super::document::Document;
use super::{Layer, LayerKind};
use crate::error::bail;
use crate::{Error, Result, inflate};

/// The most pixels in the packed image, and in any one cel or tileset.
pub(super) const MAX_PIXELS: u64 = 1 << 26;

/// Pixels handled over all frames. Linked cels would otherwise let a small file take hours.
const MAX_WORK: u64 = 1 << 31;

pub(super) struct Composer<'d, 'a> {
    document: &'d Document<'a>,
    /// By id, the pixels of the tilesets used so far, in the file's colour mode.
    tilesets: BTreeMap<u32, Vec<u8>>,
    work: u64,
}

/// A cel's pixels in the file's colour mode.
struct Picture<'a> {
    width: usize,
    data: Cow<'a, [u8]>,
}

impl<'d, 'a> Composer<'d, 'a> {
    pub(super) fn new(document: &'d Document<'a>) -> Self {
        Self { document, tilesets: BTreeMap::new(), work: 0 }
    }

    pub(super) fn frame(&mut self, number: usize) -> Result<Vec<Pixel>> {
        let cels = &self.document.frames[number].cels;
        let shown: Vec<usize> =
            cels.keys().copied().filter(|&layer| self.is_shown(layer)).collect();
        self.flatten(number, &shown, None)
    }

    fn ancestry(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(layer), |&layer| self.document.layers[layer].parent)
    }

    fn is_shown(&self, layer: usize) -> bool {
        let layers = &self.document.layers;
        !matches!(layers[layer].kind, LayerKind::Reference | LayerKind::Group)
            && self.ancestry(layer).all(|layer| layers[layer].visible)
    }

    /// Draws the cels on the `layers`, which all lie within `group`.
    fn flatten(
        &mut self,
        frame: usize,
        layers: &[usize],
        group: Option<usize>,
    ) -> Result<Vec<Pixel>> {
        let document = self.document;
        let cels = &document.frames[frame].cels;
        // A cel's z-index moves it by that many layers, and breaks the tie with the one it meets.
        let mut stack: BTreeMap<(i64, i16, usize), Vec<usize>> = BTreeMap::new();
        for &layer in layers {
            let outermost = self.ancestry(layer).take_while(|&above| Some(above) != group).last();
            let item = outermost.filter(|_| document.isolates_groups).unwrap_or(layer);
            let z = if item == layer { cels[&layer].z_index } else { 0 };
            stack.entry((item as i64 + i64::from(z), z, item)).or_default().push(layer);
        }
        let [width, height] = document.size;
        let mut canvas = vec![[0; 4]; self.spend(&[width, height])?];
        for ((_, _, item), contents) in stack {
            let Layer { kind, opacity, blend_mode, .. } = document.layers[item];
            if kind == LayerKind::Group {
                for (under, over) in
                    canvas.iter_mut().zip(self.flatten(frame, &contents, Some(item))?)
                {
                    *under = blend_mode.apply(*under, over, opacity);
                }
            } else {
                (self.draw_cel(&mut canvas, frame, item))
                    .map_err(|error| error.at_field(format_args!("layers[{item}]")))?;
            }
        }
        Ok(canvas)
    }

    fn draw_cel(&mut self, canvas: &mut [Pixel], frame: usize, index: usize) -> Result<()> {
        let document = self.document;
        let layer = &document.layers[index];
        let cel = self.unlinked(&document.frames[frame].cels[&index])?;
        let picture = self.picture(cel, index)?;
        let opacity = blend::scale(cel.opacity, layer.opacity);
        let [width, height] = document.size.map(i64::from);
        let palette = &document.frames[frame].palette;
        for (at, stored) in picture.data.chunks_exact(document.bytes_per_pixel).enumerate() {
            let x = i64::from(cel.x) + (at % picture.width) as i64;
            let y = i64::from(cel.y) + (at / picture.width) as i64;
            let over = match *stored {
                _ if !(0..width).contains(&x) || !(0..height).contains(&y) => continue,
                [red, green, blue, alpha] => [red, green, blue, alpha],
                [grey, alpha] => [grey, grey, grey, alpha],
                [entry]
                    if entry == document.transparent_index
                        && layer.kind != LayerKind::Background =>
                {
                    continue;
                }
                _ => palette.get(usize::from(stored[0])).copied().unwrap_or_default(),
            };
            let under = &mut canvas[(y * width + x) as usize];
            *under = layer.blend_mode.apply(*under, over, opacity);
        }
        Ok(())
    }

    /// A linked cel shares the pixels, position and opacity of the one that it names.
    fn unlinked(&self, cel: &'d CelChunk<'a>) -> Result<&'d CelChunk<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
        let frame = self.document.frames.get(usize::from(frame_position));
        frame.and_then(|frame| frame.cels.get(&cel.layer_index.into())).ok_or_else(|| {
            Error::invalid(format_args!("the cel links to frame {frame_position}, which has none"))
        })
    }

    fn picture(&mut self, cel: &CelChunk<'a>, layer: usize) -> Result<Picture<'a>> {
        match cel.content {
            CelContent::Image(ref image) => {
                let pixels = self.spend(&[image.width.into(), image.height.into()])?;
                let length = pixels * self.document.bytes_per_pixel;
                let data = match image.data.get(..length) {
                    _ if image.compressed => inflate::zlib(image.data, length)?.into(),
                    Some(data) => data.into(),
                    None => bail!(Invalid, "the cel has too few pixels"),
                };
                Ok(Picture { width: image.width.into(), data })
            }
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id,
                // The parser has these two the wrong way round.
                bitmask_y_flip: flip_x,
                bitmask_x_flip: flip_y,
                bitmask_diagonal_flip,
                data,
            } => {
                let tiles = inflate::zlib(data, self.spend(&[width.into(), height.into()])? * 4)?;
                let masks = [bitmask_tile_id, flip_x, flip_y, bitmask_diagonal_flip];
                self.tilemap(layer, [width, height], &tiles, masks)
            }
            _ => bail!(Unsupported, "the cel is of an unknown type, or links to another link"),
        }
    }

    /// `masks` picks out of a cell its tile, then its flips across, down and diagonally.
    fn tilemap(
        &mut self,
        layer: usize,
        [columns, rows]: [u16; 2],
        cells: &[u8],
        masks: [u32; 4],
    ) -> Result<Picture<'a>> {
        let (id, [tile_width, tile_height]) = self.inflate_tileset(layer)?;
        let pixels = self.spend(&[columns, rows, tile_width, tile_height].map(u32::from))?;
        let [columns, tile_width, tile_height] =
            [columns, tile_width, tile_height].map(usize::from);
        let (width, depth) = (columns * tile_width, self.document.bytes_per_pixel);
        let blank = [if depth == 1 { self.document.transparent_index } else { 0 }; 4];
        let mut data = Vec::with_capacity(pixels * depth);
        for (x, y) in (0..pixels).map(|at| (at % width, at / width)) {
            let cell = cells.as_chunks().0[y / tile_height * columns + x / tile_width];
            let [tile, flip_x, flip_y, diagonal] =
                masks.map(|mask| u32::from_le_bytes(cell) & mask);
            let mirror = |at: usize, side: usize, flip| {
                if flip == 0 { at % side } else { side - 1 - at % side }
            };
            let (x, y) = (mirror(x, tile_width, flip_x), mirror(y, tile_height, flip_y));
            let (x, y) = if diagonal == 0 { (x, y) } else { (y, x) };
            let start = ((u64::from(tile) * tile_height as u64 + y as u64) * tile_width as u64
                + x as u64)
                * depth as u64;
            let stored = usize::try_from(start)
                .ok()
                .and_then(|start| self.tilesets[&id].get(start..)?.get(..depth));
            data.extend(
                stored.filter(|_| x < tile_width && y < tile_height).unwrap_or(&blank[..depth]),
            );
        }
        Ok(Picture { width, data: data.into() })
    }

    /// Gives the id of a layer's tileset and the size of its tiles.
    fn inflate_tileset(&mut self, layer: usize) -> Result<(u32, [u16; 2])> {
        let document = self.document;
        let Some(tileset) =
            document.layer_tilesets.get(&layer).and_then(|id| document.tilesets.get(id))
        else {
            bail!(Invalid, "the tilemap's tileset is missing");
        };
        let Some(tiles) = &tileset.tiles else {
            bail!(Unsupported, "the tileset \"{}\" is in another file; embed it", tileset.name);
        };
        if !self.tilesets.contains_key(&tileset.id) {
            let pixels = self.spend(&[
                tileset.number_of_tiles,
                tileset.width.into(),
                tileset.height.into(),
            ])?;
            self.tilesets
                .insert(tileset.id, inflate::zlib(tiles.data, pixels * document.bytes_per_pixel)?);
        }
        Ok((tileset.id, [tileset.width, tileset.height]))
    }

    /// Multiplies `factors` into a number of pixels, and counts them against the limits.
    fn spend(&mut self, factors: &[u32]) -> Result<usize> {
        let pixels = factors.iter().map(|&factor| u64::from(factor)).fold(1, u64::saturating_mul);
        if pixels > MAX_PIXELS {
            bail!(Limit, "a picture of {pixels} pixels is over the limit of {MAX_PIXELS}");
        }
        self.work += pixels;
        if self.work > MAX_WORK {
            bail!(Limit, "the sprite draws more than the limit of {MAX_WORK} pixels");
        }
        Ok(pixels as usize)
    }
}
