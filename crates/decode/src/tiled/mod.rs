//! Maps from the Tiled editor, with their external tilesets and templates resolved.
//!
//! Each file may be JSON (`.tmj`, `.tsj`, `.tj`, `.json`) or XML (`.tmx`, `.tsx`, `.tx`). Images are
//! named by their full paths and not decoded: [`Map::images`] lists those to load as textures.

mod cells;
mod image;
mod layer;
#[cfg(feature = "links")]
pub(crate) mod links;
mod map;
mod property;
mod raw;
mod resolve;
mod style;
mod template;
mod tileset;
mod tmx;

pub use cells::{Chunk, Gid, TileLayer};
pub use image::TileImage;
pub use layer::{ImageLayer, Layer, LayerContent, Object, ObjectLayer, Shape, Text};
pub use map::{Map, Stagger};
pub use property::{Properties, Property};
pub use style::{BlendMode, Color, Orientation, RenderOrder};
pub use tileset::{AnimationFrame, Tile, Tileset};
