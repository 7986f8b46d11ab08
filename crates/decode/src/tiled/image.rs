//! The images that tilesets, tiles and image layers name.

use lysa_vfs::{AssetPath, AssetPathBuf};

use super::{Color, property};
use crate::Result;
use crate::link::LinkKind;

/// An image that a map draws from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileImage {
    /// Its full path.
    pub path: AssetPathBuf,
    /// Its width and height when Tiled last saw it, or zeros if the file does not say.
    pub size: [u32; 2],
    /// The colour to treat as transparent.
    pub transparent_color: Option<Color>,
}

impl TileImage {
    pub(super) fn new(
        from: &AssetPath,
        written: &str,
        size: [u32; 2],
        transparent_color: Option<Color>,
    ) -> Result<Option<Self>> {
        if written.is_empty() {
            return Ok(None);
        }
        let path = property::link(LinkKind::TiledImage, "image", from, written).follow()?;
        Ok(Some(Self { path, size, transparent_color }))
    }
}
