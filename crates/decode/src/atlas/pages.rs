//! A whole atlas, and finding things in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use lysa_vfs::AssetPathBuf;

use super::{Animation, Frame, Slice, Sprite, Tag};
use crate::Result;
use crate::error::bail;
use crate::texture::Texture;

/// Pages of pixels and the named frames on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    pub(crate) pages: Vec<Page>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) skipped_tags: Vec<String>,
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

impl Atlas {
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

    /// The names of the tags that the file lists without their frames, as when Aseprite exports
    /// only a part of a sprite.
    pub fn skipped_tags(&self) -> &[String] {
        &self.skipped_tags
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
        let [width, height] = self.pages[frame.page].texture.source_size();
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
