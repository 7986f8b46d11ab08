//! Tilesets and their tiles.

use std::collections::BTreeMap;
use std::time::Duration;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use super::template::Templates;
use super::{Gid, Object, Properties, TileImage, property, raw};
use crate::error::{bail, each};
use crate::json::Value;
use crate::{Rect, Result};

/// A set of tiles: a grid on one image, or a collection with an image for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tileset {
    /// The [`Gid`] of its tile 0 in the map that it was loaded with.
    pub first_gid: u32,
    /// Its file, unless it is embedded in the map.
    pub source: Option<AssetPathBuf>,
    /// Its name.
    pub name: String,
    /// The user's class for it.
    pub class: String,
    /// A tile's width and height in pixels; in a collection, the largest.
    pub tile_size: [u32; 2],
    /// Pixels around the grid.
    pub margin: u32,
    /// Pixels between tiles.
    pub spacing: u32,
    /// Tiles in a row of the grid.
    pub columns: u32,
    /// The number of tiles. The ids of a collection may have gaps.
    pub tile_count: u32,
    /// The image of the grid; `None` for a collection.
    pub image: Option<TileImage>,
    /// The shift in pixels with which to draw a tile.
    pub tile_offset: [f32; 2],
    /// Which point of a tile object is its position, by Tiled's names, such as `bottomleft`.
    pub object_alignment: Option<String>,
    /// By id, the tiles that have an image or other data of their own.
    pub tiles: BTreeMap<u32, Tile>,
    /// Its terrains, in the layout of Tiled's JSON.
    pub wang_sets: Vec<Value>,
    /// Its custom properties.
    pub properties: Properties,
}

/// The data of one tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The user's class or type for it.
    pub class: String,
    /// Its own image, in a collection.
    pub image: Option<TileImage>,
    /// The part of its own image that it shows.
    pub rect: Rect,
    /// Its weight when tiles are picked at random.
    pub probability: f32,
    /// The tiles that it cycles through.
    pub animation: Vec<AnimationFrame>,
    /// Its collision shapes.
    pub objects: Vec<Object>,
    /// Its custom properties.
    pub properties: Properties,
}

/// One step of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationFrame {
    /// The id of the tile to show, in the same tileset.
    pub tile: u32,
    /// How long it shows.
    pub duration: Duration,
}

impl Tileset {
    /// Reads a tileset on its own. Its `first_gid` is 1.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        Self::read(vfs, name, 1, &mut Templates::default())
    }

    /// The image that a tile is on, and its pixels there.
    pub fn region(&self, id: u32) -> Option<(&TileImage, Rect)> {
        let Some(image) = &self.image else {
            let tile = self.tiles.get(&id)?;
            return Some((tile.image.as_ref()?, tile.rect));
        };
        let [width, height] = self.tile_size;
        let start = |index: u32, length: u32| {
            let start =
                index.checked_mul(length.checked_add(self.spacing)?)?.checked_add(self.margin)?;
            i32::try_from(start).ok()
        };
        let (x, y) =
            (start(id.checked_rem(self.columns)?, width)?, start(id / self.columns, height)?);
        (id < self.tile_count).then_some((image, Rect::new(x, y, width, height)))
    }

    /// One more than the highest id.
    pub(super) fn id_span(&self) -> u32 {
        let listed = self.tiles.last_key_value().map_or(0, |(id, _)| id.saturating_add(1));
        listed.max(self.tile_count)
    }

    pub(super) fn read(
        vfs: &Vfs,
        name: &str,
        first_gid: u32,
        templates: &mut Templates,
    ) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| {
            let tileset = Self::convert(raw::decode(&file, "tileset")?, vfs, path, templates)?;
            Ok(Self { first_gid, source: Some(path.to_owned()), ..tileset })
        })
    }

    pub(super) fn convert(
        raw: raw::Tileset,
        vfs: &Vfs,
        path: &AssetPath,
        templates: &mut Templates,
    ) -> Result<Self> {
        let size = [raw.imagewidth, raw.imageheight];
        let image = TileImage::new(path, &raw.image, size, raw.transparentcolor)?;
        if image.is_some() && raw.tilewidth.min(raw.tileheight) == 0 {
            bail!(Invalid, "the tileset needs a \"tilewidth\" and a \"tileheight\"");
        }
        let mut tiles: BTreeMap<u32, Tile> = each("tiles", raw.tiles.0, |(key, tile)| {
            Ok((tile_id(key, tile.id)?, Tile::convert(tile, vfs, path, templates)?))
        })?;
        each::<_, _, ()>("tileproperties", raw.tileproperties.0, |(key, properties)| {
            let plain = Tile::convert(raw::Tile::default(), vfs, path, templates)?;
            tiles.entry(tile_id(key, None)?).or_insert(plain).properties =
                property::convert(properties, path)?;
            Ok(())
        })?;
        // Old files leave the counts to be worked out from the image.
        let fit = |image: u32, tile: u32| {
            let room = image.saturating_sub(raw.margin).saturating_add(raw.spacing);
            room.checked_div(tile.saturating_add(raw.spacing)).unwrap_or(0)
        };
        let columns = raw.columns.unwrap_or(fit(raw.imagewidth, raw.tilewidth));
        let in_grid = columns.saturating_mul(fit(raw.imageheight, raw.tileheight));
        Ok(Self {
            first_gid: raw.firstgid,
            source: None,
            name: raw.name,
            class: raw.class,
            tile_size: [raw.tilewidth, raw.tileheight],
            margin: raw.margin,
            spacing: raw.spacing,
            columns,
            tile_count: raw.tilecount.unwrap_or(if image.is_some() {
                in_grid
            } else {
                tiles.len() as u32
            }),
            image,
            tile_offset: [raw.tileoffset.x, raw.tileoffset.y],
            object_alignment: raw.objectalignment,
            tiles,
            wang_sets: raw.wangsets,
            properties: property::convert(raw.properties, path)?,
        })
    }
}

fn tile_id(key: Option<String>, id: Option<u32>) -> Result<u32> {
    match id.or_else(|| key?.parse().ok()) {
        Some(id) => Ok(id),
        None => bail!(Invalid, "a tile needs an \"id\""),
    }
}

impl Tile {
    fn convert(
        raw: raw::Tile,
        vfs: &Vfs,
        path: &AssetPath,
        templates: &mut Templates,
    ) -> Result<Self> {
        let frame = |frame: &raw::Frame| AnimationFrame {
            tile: frame.tileid,
            duration: Duration::from_millis(frame.duration.into()),
        };
        let shapes = raw.objectgroup.map(|group| group.objects).unwrap_or_default();
        let (width, height) =
            (raw.width.unwrap_or(raw.imagewidth), raw.height.unwrap_or(raw.imageheight));
        Ok(Self {
            class: raw.class.or(raw.r#type).unwrap_or_default(),
            image: TileImage::new(path, &raw.image, [raw.imagewidth, raw.imageheight], None)?,
            rect: Rect::new(raw.x, raw.y, width, height),
            probability: raw.probability.unwrap_or(1.0),
            animation: raw.animation.iter().map(frame).collect(),
            objects: each("objectgroup.objects", shapes, |shape| {
                templates.collision_shape(shape, vfs, path)
            })?,
            properties: property::convert(raw.properties, path)?,
        })
    }
}

/// The index of the tileset that `gid` falls in, and the id there. `tilesets` is sorted.
pub(super) fn find(tilesets: &[Tileset], gid: Gid) -> Option<(usize, u32)> {
    let index = tilesets.partition_point(|tileset| tileset.first_gid <= gid.id()).checked_sub(1)?;
    let id = gid.id() - tilesets[index].first_gid;
    (id < tilesets[index].id_span()).then_some((index, id))
}
