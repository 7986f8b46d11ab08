//! The areas of an atlas: frames on its pages, and slices of its frames.

use std::time::Duration;

use crate::Rect;

/// Where one sprite lies in an atlas. Rectangles count from the top left of the image file, even if
/// the texture was flipped; [`Sprite::uvs`](super::Sprite::uvs) allows for that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Its name, which is a label even if it ends in `.png`.
    pub name: String,
    /// The index of its page.
    pub page: usize,
    /// The pixels that it covers on the page. For a rotated frame the sides are swapped.
    pub rect: Rect,
    /// Whether it is stored turned a quarter clockwise.
    pub rotated: bool,
    /// Where those pixels, upright, lie within the untrimmed sprite.
    pub trimmed: Rect,
    /// The width and height of the untrimmed sprite.
    pub source_size: [u32; 2],
    /// Its origin, as fractions of the untrimmed size.
    pub pivot: Option<[f32; 2]>,
    /// How long it shows in an animation.
    pub duration: Option<Duration>,
}

impl Frame {
    /// An upright, untrimmed frame on the first page.
    pub(crate) fn plain(name: String, rect: Rect) -> Self {
        Self {
            name,
            page: 0,
            rect,
            rotated: false,
            trimmed: Rect::new(0, 0, rect.width, rect.height),
            source_size: [rect.width, rect.height],
            pivot: None,
            duration: None,
        }
    }
}

/// A named area of an Aseprite sprite, such as a hit box.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slice {
    /// Its name.
    pub name: String,
    /// The user's text for it.
    pub user_data: Option<String>,
    /// Its shapes, each valid from its frame until the next one's.
    pub keys: Vec<SliceKey>,
}

impl Slice {
    /// The shape at a frame, if the slice has begun by then.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys.iter().filter(|key| key.frame <= frame).max_by_key(|key| key.frame)
    }
}

/// The shape of a [`Slice`] from one frame on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The first frame that has this shape.
    pub frame: usize,
    /// The area, within the sprite.
    pub bounds: Rect,
    /// The stretchable middle of a nine-patch, within `bounds`.
    pub center: Option<Rect>,
    /// The origin, within `bounds`.
    pub pivot: Option<[i32; 2]>,
}
