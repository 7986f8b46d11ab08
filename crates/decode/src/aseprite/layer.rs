//! The layers of a sprite.

use super::BlendMode;

/// One layer of the source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The index of the group that it is in.
    pub parent: Option<usize>,
    /// Its own eye switch. A hidden group hides it too.
    pub visible: bool,
    /// From 0 to 255.
    pub opacity: u8,
    /// How it mixes with what lies under it.
    pub blend_mode: BlendMode,
    /// The user's text for it.
    pub user_data: Option<String>,
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayerKind {
    /// Pixels.
    Image,
    /// Pixels with no transparent colour.
    Background,
    /// A picture for the artist to trace, which is not drawn.
    Reference,
    /// Other layers.
    Group,
    /// Tiles.
    Tilemap,
}
