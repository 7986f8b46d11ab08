//! A whole map, and finding things in it.

use std::collections::BTreeSet;

use lysa_vfs::AssetPath;

use super::{
    Color, Gid, Layer, LayerContent, Object, Orientation, Properties, RenderOrder, Tileset, tileset,
};

/// A map with everything that it refers to, apart from pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The user's class for it.
    pub class: String,
    /// How cells are laid out.
    pub orientation: Orientation,
    /// The order in which to draw cells.
    pub render_order: RenderOrder,
    /// Its width and height in cells, which an infinite map ignores.
    pub size: [u32; 2],
    /// A cell's width and height in pixels.
    pub tile_size: [u32; 2],
    /// Whether its layers are made of chunks at any position.
    pub infinite: bool,
    /// Which rows or columns are shifted, in a staggered or hexagonal map.
    pub stagger: Option<Stagger>,
    /// In an oblique map, the pixels by which each row is shifted across and each column down.
    pub skew: [i32; 2],
    /// The point at which parallax causes no shift, in pixels.
    pub parallax_origin: [f32; 2],
    /// The colour behind it.
    pub background_color: Option<Color>,
    /// Its tilesets by rising `first_gid`, followed by those that only its templates use.
    pub tilesets: Vec<Tileset>,
    /// Its top-level layers, bottom first.
    pub layers: Vec<Layer>,
    /// Its custom properties.
    pub properties: Properties,
}

/// The shift of alternate rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stagger {
    /// Whether columns are shifted, and not rows.
    pub columns: bool,
    /// Whether the even ones are shifted, and not the odd.
    pub even: bool,
    /// The length of a hexagon's straight side, in pixels.
    pub hex_side_length: u32,
}

impl Map {
    /// The tileset of a cell or tile object, and the tile's id in it. `None` for an empty cell.
    pub fn tile(&self, gid: Gid) -> Option<(&Tileset, u32)> {
        let (index, id) = tileset::find(&self.tilesets, gid)?;
        Some((&self.tilesets[index], id))
    }

    /// Every layer, hidden or not, with each group followed by its contents.
    pub fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        let mut waiting: Vec<&Layer> = self.layers.iter().rev().collect();
        std::iter::from_fn(move || {
            let layer = waiting.pop()?;
            if let LayerContent::Group(children) = &layer.content {
                waiting.extend(children.iter().rev());
            }
            Some(layer)
        })
    }

    /// The first layer of this name, at any depth.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.all_layers().find(|layer| layer.name == name)
    }

    /// Every object, in any layer.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.all_layers().flat_map(|layer| match &layer.content {
            LayerContent::Objects(layer) => &layer.objects[..],
            _ => &[],
        })
    }

    /// The images of its tilesets, tiles and image layers.
    pub fn images(&self) -> BTreeSet<&AssetPath> {
        let of_layers = self.all_layers().filter_map(|layer| match &layer.content {
            LayerContent::Image(layer) => layer.image.as_ref(),
            _ => None,
        });
        let of_tilesets = self.tilesets.iter().flat_map(|tileset| {
            tileset
                .image
                .iter()
                .chain(tileset.tiles.values().filter_map(|tile| tile.image.as_ref()))
        });
        of_layers.chain(of_tilesets).map(|image| &*image.path).collect()
    }
}
