//! A frame together with its texture.

use std::sync::Arc;

use super::Frame;
use crate::Rect;
use crate::texture::Texture;

/// All that is needed to draw one sprite.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    texture: Arc<Texture>,
    frame: Frame,
}

impl Sprite {
    pub(super) fn new(texture: Arc<Texture>, frame: Frame) -> Self {
        Self { texture, frame }
    }

    /// A sprite that covers a whole texture.
    pub fn whole(name: impl Into<String>, texture: Arc<Texture>) -> Self {
        let [width, height] = texture.source_size();
        let rect = Rect::new(0, 0, width, height);
        Self { texture, frame: Frame::plain(name.into(), rect) }
    }

    /// The texture, shared with the other sprites of its page.
    pub fn texture(&self) -> &Arc<Texture> {
        &self.texture
    }

    /// Where it lies in the texture, and how it was trimmed.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The width and height to draw it at, before trimming.
    pub fn size(&self) -> [u32; 2] {
        self.frame.source_size
    }

    /// Texture coordinates for the top left, top right, bottom right and bottom left corners of
    /// [`Frame::trimmed`], allowing for rotation and for a flipped texture.
    pub fn uvs(&self) -> [[f32; 2]; 4] {
        let Rect { x, y, width, height } = self.frame.rect;
        let (left, top) = (x as f32, y as f32);
        let (right, bottom) = (left + width as f32, top + height as f32);
        let mut corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        if self.frame.rotated {
            corners.rotate_left(1);
        }
        let [width, height] = self.texture.source_size().map(|side| side as f32);
        corners.map(|[x, y]| {
            [x / width, if self.texture.is_flipped() { height - y } else { y } / height]
        })
    }

    /// The pixel `x` from the left and `y` from the top of the upright, untrimmed sprite, as for a
    /// hit test. `None` if it was trimmed away or [`Texture::pixel`] cannot read the format.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let Frame { rect, trimmed, rotated, .. } = self.frame;
        let x = x.checked_sub_signed(trimmed.x).filter(|&x| x < trimmed.width)?;
        let y = y.checked_sub_signed(trimmed.y).filter(|&y| y < trimmed.height)?;
        let (x, y) = if rotated { (rect.width - 1 - y, x) } else { (x, y) };
        let (x, y) = (x.checked_add_signed(rect.x)?, y.checked_add_signed(rect.y)?);
        let [width, height] = self.texture.source_size();
        let row = if self.texture.is_flipped() { height - 1 - y } else { y };
        let texel = |at: u32, of: u32, stored: u32| {
            ((2 * u64::from(at) + 1) * u64::from(stored) / (2 * u64::from(of))) as u32
        };
        let (x, row) =
            (texel(x, width, self.texture.width()), texel(row, height, self.texture.height()));
        self.texture.pixel(x, row)
    }
}
