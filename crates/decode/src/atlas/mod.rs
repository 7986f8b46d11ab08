//! Sprite atlases from TexturePacker, Free Texture Packer and Aseprite JSON.
//!
//! Frames may be an object or a list, rotated or trimmed, on one page or on several.

mod animation;
#[cfg(any(feature = "atlas", feature = "links"))]
#[cfg_attr(not(feature = "atlas"), allow(dead_code, reason = "only its links are used"))]
pub(crate) mod sheet;
mod sprite;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub use animation::{Animation, Direction, Tag};
use lysa_vfs::AssetPathBuf;
pub use sprite::Sprite;

use crate::error::bail;
use crate::texture::Texture;
use crate::{Rect, Result};

/// Pages of pixels and the named frames on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    pub(crate) pages: Vec<Page>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) slices: Vec<Slice>,
    frames: Vec<Frame>,
    by_name: BTreeMap<String, usize>,
}

/// One image of an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// The image file, unless the page was packed while loading.
    pub path: Option<AssetPathBuf>,
    /// The pixels.
    pub texture: Arc<Texture>,
    /// The factor by which the packer scaled the sprites.
    pub scale: f32,
}

/// Where one sprite lies in an atlas. Rectangles count from the top left of the image file, even if
/// the texture was flipped; [`Sprite::uvs`] allows for that.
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

impl Atlas {
    /// Reads an atlas's JSON, the images that it names and any `related_multi_packs`.
    #[cfg(feature = "atlas")]
    pub fn load(
        vfs: &lysa_vfs::Vfs,
        name: &str,
        options: &crate::texture::TextureOptions,
    ) -> Result<Self> {
        sheet::load(vfs, name, options)
    }

    /// The images.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The frames, in the file's order, which is what tags count by.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The first frame of this name.
    pub fn frame(&self, name: &str) -> Option<&Frame> {
        self.by_name.get(name).map(|&index| &self.frames[index])
    }

    /// The first frame of this name with its texture. The error suggests a similar name.
    pub fn sprite(&self, name: &str) -> Result<Sprite> {
        if let Some(frame) = self.frame(name) {
            return Ok(Sprite::new(self.pages[frame.page].texture.clone(), frame.clone()));
        }
        let hint = crate::error::did_you_mean(name, self.by_name.keys());
        bail!(NotFound, "there is no sprite \"{name}\"{hint}")
    }

    /// The named ranges of frames.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The named areas.
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// The first tag of this name, ready to play.
    pub fn animation(&self, tag: &str) -> Option<Animation> {
        let tag = self.tags.iter().find(|candidate| candidate.name == tag)?;
        Some(Animation::new(tag, &self.frames))
    }

    pub(crate) fn push_frame(&mut self, frame: Frame) -> Result<()> {
        let texture = &self.pages[frame.page].texture;
        let (width, height) = (texture.width(), texture.height());
        if !frame.rect.fits_in(width, height) {
            let Frame { name, rect, .. } = frame;
            bail!(Invalid, "\"{name}\" at {rect:?} lies outside its {width}x{height} image");
        }
        self.by_name.entry(frame.name.clone()).or_insert(self.frames.len());
        self.frames.push(frame);
        Ok(())
    }

    pub(crate) fn push_tag(&mut self, tag: Tag) -> Result<()> {
        if tag.frames.is_empty() || *tag.frames.end() >= self.frames.len() {
            let (Tag { name, frames, .. }, count) = (tag, self.frames.len());
            bail!(Invalid, "the tag \"{name}\" covers frames {frames:?}, but there are {count}");
        }
        self.tags.push(tag);
        Ok(())
    }
}
