//! The JSON of an atlas.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};
use serde::Deserialize;

use super::number::{Number, Pixels};
use super::{Atlas, Direction, Frame, Page, Slice, SliceKey, Tag};
use crate::entries::Entries;
use crate::error::bail;
use crate::link::{Link, LinkKind};
use crate::texture::{Texture, TextureOptions};
use crate::{Rect, Result, json};

#[derive(Deserialize)]
pub(crate) struct Sheet {
    frames: Option<Entries<SheetFrame>>,
    /// Phaser 3's layout, which has a list of pages.
    #[serde(default)]
    textures: Vec<SheetPage>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct SheetPage {
    image: String,
    size: Option<Size>,
    scale: Option<Number>,
    frames: Entries<SheetFrame>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    size: Option<Size>,
    scale: Option<Number>,
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    frame_tags: Vec<SheetTag>,
    slices: Vec<SheetSlice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SheetFrame {
    filename: Option<String>,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Size>,
    pivot: Option<Point>,
    /// Pixi's name for the pivot.
    anchor: Option<Point>,
    duration: Option<Number>,
}

#[derive(Deserialize)]
struct SheetTag {
    name: String,
    from: u32,
    to: u32,
    direction: Option<String>,
    repeat: Option<Number>,
    data: Option<String>,
}

#[derive(Deserialize)]
struct SheetSlice {
    name: String,
    data: Option<String>,
    keys: Vec<SheetSliceKey>,
}

#[derive(Deserialize)]
struct SheetSliceKey {
    frame: u32,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    x: Pixels<i32>,
    y: Pixels<i32>,
    w: Pixels<u32>,
    h: Pixels<u32>,
}

impl From<Area> for Rect {
    fn from(Area { x, y, w, h }: Area) -> Self {
        Self::new(x.0, y.0, w.0, h.0)
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: Pixels<u32>,
    h: Pixels<u32>,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

impl Sheet {
    #[cfg(feature = "links")]
    pub(crate) fn is_like(value: &json::Value) -> bool {
        let has_frames =
            |page: &json::Value| page["frames"].is_object() || page["frames"].is_array();
        let page = &value["textures"][0];
        has_frames(value) && value["meta"]["image"].is_string()
            || has_frames(page) && page["image"].is_string()
    }

    #[cfg(feature = "links")]
    pub(crate) fn links(self, path: &AssetPath) -> Result<Vec<Link>> {
        let related: Vec<Link> = self.related(path).collect();
        let pages = self.into_pages(path)?.0.into_iter().map(|(image, _)| image);
        Ok(pages.chain(related).collect())
    }

    fn related(&self, path: &AssetPath) -> impl Iterator<Item = Link> {
        self.meta.related_multi_packs.iter().enumerate().map(move |(index, name)| {
            Link::new(LinkKind::AtlasPack, format!("meta.related_multi_packs[{index}]"), path, name)
        })
    }

    /// Either layout as a list of pages, each with the link to its image.
    fn into_pages(self, path: &AssetPath) -> Result<(Vec<(Link, SheetPage)>, Meta)> {
        let Self { frames, textures, mut meta } = self;
        let page = |field: String, page: SheetPage| {
            (Link::new(LinkKind::AtlasImage, field, path, &page.image), page)
        };
        let pages = match (frames, meta.image.take()) {
            (Some(frames), Some(image)) => {
                let (size, scale) = (meta.size, meta.scale);
                vec![page("meta.image".into(), SheetPage { image, size, scale, frames })]
            }
            (Some(_), None) => bail!(Invalid, "the atlas names no image in meta.image"),
            (None, _) if textures.is_empty() => {
                bail!(Invalid, "this is not a sprite atlas: it has no \"frames\" or \"textures\"")
            }
            (None, _) => (textures.into_iter().enumerate())
                .map(|(index, texture)| page(format!("textures[{index}].image"), texture))
                .collect(),
        };
        Ok((pages, meta))
    }
}

impl Atlas {
    /// Reads an atlas's JSON, the images that it names and any `related_multi_packs`.
    #[cfg(feature = "atlas")]
    pub fn load(vfs: &Vfs, name: &str, options: &TextureOptions) -> Result<Self> {
        load(vfs, name, options)
    }
}

fn load(vfs: &Vfs, name: &str, options: &TextureOptions) -> Result<Atlas> {
    let first = AssetPath::new(name)?;
    let mut atlas = Atlas::default();
    let mut seen = BTreeSet::from([first.to_owned()]);
    let mut waiting = VecDeque::from([first.to_owned()]);
    while let Some(next) = waiting.pop_front() {
        let related = crate::load_with(vfs, next.as_str(), |file, path| {
            add_sheet(&mut atlas, json::decode(&file)?, vfs, path, options)
        })
        .map_err(|error| error.in_asset(first.as_str()))?;
        // Related packs name each other, in cycles.
        waiting.extend(related.into_iter().filter(|path| seen.insert(path.clone())));
    }
    Ok(atlas)
}

/// Returns the related packs.
fn add_sheet(
    atlas: &mut Atlas,
    sheet: Sheet,
    vfs: &Vfs,
    path: &AssetPath,
    options: &TextureOptions,
) -> Result<Vec<AssetPathBuf>> {
    let related = sheet.related(path).map(Link::follow).collect::<Result<_>>()?;
    let first_frame = atlas.frames().len();
    let (pages, meta) = sheet.into_pages(path)?;
    for (image, page) in pages {
        let image = image.follow()?;
        let texture = match atlas.pages.iter().find(|page| page.path.as_ref() == Some(&image)) {
            Some(earlier) => earlier.texture.clone(),
            None => Texture::load(vfs, image.as_str(), options)?.into(),
        };
        add_page(atlas, page, image, texture)?;
    }
    let exported = exported_frames(&meta.frame_tags, atlas.frames().len() - first_frame);
    let number =
        |frame: u32| first_frame.saturating_add(frame.saturating_sub(exported.start) as usize);
    for (index, tag) in meta.frame_tags.into_iter().enumerate() {
        if tag.from <= tag.to && !(exported.contains(&tag.from) && exported.contains(&tag.to)) {
            atlas.skipped_tags.push(tag.name);
            continue;
        }
        (tag.convert(number).and_then(|tag| atlas.push_tag(tag)))
            .map_err(|error| error.at_field(format_args!("meta.frameTags[{index}]")))?;
    }
    atlas.slices.extend(meta.slices.into_iter().map(|slice| slice.convert(number)));
    Ok(related)
}

/// Which of the sprite's frames a sheet of `count` frames holds; none if that cannot be told.
///
/// When Aseprite exports one tag, it still lists them all under the sprite's own frame numbers.
/// Some then lie outside the sheet, and the one that was exported is as long as the sheet.
fn exported_frames(tags: &[SheetTag], count: usize) -> Range<u32> {
    let count = u32::try_from(count).unwrap_or(u32::MAX);
    if tags.iter().all(|tag| tag.to < count) {
        return 0..count;
    }
    let ranges = tags.iter().map(|tag| tag.from..tag.to.saturating_add(1));
    let mut as_long = ranges.filter(|range| range.len() == count as usize);
    as_long.next().filter(|first| as_long.all(|other| other == *first)).unwrap_or(0..0)
}

fn add_page(
    atlas: &mut Atlas,
    page: SheetPage,
    image: AssetPathBuf,
    texture: Arc<Texture>,
) -> Result<()> {
    if texture.shape().cube {
        bail!(
            Unsupported,
            "{image} is a cube map; take \"cube\" from its \"textures\" rule in asset-cook.json"
        );
    }
    let [width, height] = texture.source_size();
    if let Some(Size { w: Pixels(w), h: Pixels(h) }) = page.size
        && (w, h) != (width, height)
    {
        bail!(
            Invalid,
            "the atlas is for {w}x{h} pixels, but {image} has {width}x{height}; export both again"
        );
    }
    let scale = page.scale.map_or(1.0, |scale| scale.0 as f32);
    atlas.pages.push(Page { path: Some(image), texture, scale });
    for (index, (key, frame)) in page.frames.0.into_iter().enumerate() {
        (frame.convert(key, atlas.pages.len() - 1).and_then(|frame| atlas.push_frame(frame)))
            .map_err(|error| error.at_field(format_args!("frames[{index}]")))?;
    }
    Ok(())
}

impl SheetFrame {
    fn convert(self, key: Option<String>, page: usize) -> Result<Frame> {
        let Some(name) = key.or(self.filename) else {
            bail!(Invalid, "a frame in a list needs a \"filename\"");
        };
        // The file gives the sides as they were before rotation.
        let mut frame = Frame::plain(name, self.frame.into());
        if self.rotated {
            std::mem::swap(&mut frame.rect.width, &mut frame.rect.height);
        }
        if let Some(Area { x, y, .. }) = self.sprite_source_size {
            (frame.trimmed.x, frame.trimmed.y) = (x.0, y.0);
        }
        Ok(Frame {
            page,
            rotated: self.rotated,
            source_size: self.source_size.map_or(frame.source_size, |size| [size.w.0, size.h.0]),
            pivot: self.pivot.or(self.anchor).map(|point| [point.x, point.y]),
            duration: self
                .duration
                .map(|time| Duration::from_millis(u64::from(time.0.round() as u32))),
            ..frame
        })
    }
}

impl SheetTag {
    fn convert(self, number: impl Fn(u32) -> usize) -> Result<Tag> {
        let direction = match self.direction.as_deref() {
            None | Some("forward") => Direction::Forward,
            Some("reverse") => Direction::Reverse,
            Some("pingpong") => Direction::PingPong,
            Some("pingpong_reverse") => Direction::PingPongReverse,
            Some(other) => bail!(Invalid, "\"{other}\" is not a direction of play"),
        };
        Ok(Tag {
            name: self.name,
            frames: number(self.from)..=number(self.to),
            direction,
            repeat: self.repeat.map(|count| count.0 as u32).filter(|&count| count > 0),
            user_data: self.data,
        })
    }
}

impl SheetSlice {
    fn convert(self, number: impl Fn(u32) -> usize) -> Slice {
        let key = |key: SheetSliceKey| SliceKey {
            frame: number(key.frame),
            bounds: key.bounds.into(),
            center: key.center.map(Rect::from),
            pivot: key.pivot.map(|point| [point.x as i32, point.y as i32]),
        };
        Slice {
            name: self.name,
            user_data: self.data,
            keys: self.keys.into_iter().map(key).collect(),
        }
    }
}
