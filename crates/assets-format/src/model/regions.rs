//! What each stretch of a file holds, for those who compress it.

use alloc::vec::Vec;
use core::ops::Range;

use zerocopy::IntoBytes;

use super::container::Container;
use super::wire::{Elements, Encode, Sink};
use crate::Image;

/// A stretch of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Region<'a> {
    /// Where it lies.
    pub range: Range<usize>,
    /// What it holds.
    pub content: Content<'a>,
}

/// What a [`Region`] holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Content<'a> {
    /// Records, counts and padding.
    Tables,
    /// 32-bit indices.
    Indices,
    /// One attribute of many vertices.
    Vertices {
        /// The bytes from one vertex to the next.
        stride: usize,
    },
    /// Key times or values. In Lysa's view, each track's times are followed by its values.
    Keys {
        /// The bytes from one key to the next.
        stride: usize,
    },
    /// All the levels of one image: [`Image::data`].
    Image(Image<'a>),
}

impl<'a> Container<'a> {
    /// Regions that cover the file from start to end without overlap. No bulk data is read.
    pub fn regions(&self) -> Vec<Region<'a>> {
        let mut claims = Claims { file: self.file.rest(), regions: Vec::new(), in_clips: false };
        if let Some(pack) = self.lysa_view() {
            claims.add(pack.indices().as_bytes(), Content::Indices);
            for buffer in [pack.positions(), pack.normals(), pack.uvs(), pack.tangents()] {
                claims.add(buffer.as_bytes(), Content::Vertices { stride: 16 });
            }
            let keys = pack.sections.keys.offset()..pack.sections.image_data.offset();
            claims.add(&claims.file[keys], Content::Keys { stride: 16 });
            pack.images().for_each(|image| claims.add(image.data(), Content::Image(image)));
        }
        if self.tail().is_some() {
            let model = self.model();
            model.images.iter().for_each(|image| claims.add(image.data(), Content::Image(image)));
            model.meshes.encode("", &mut claims);
            claims.in_clips = true;
            model.clips.encode("", &mut claims);
        }
        claims.cover()
    }
}

/// Regions in any order, which may overlap. Of two that start together, the earlier counts.
struct Claims<'a> {
    file: &'a [u8],
    regions: Vec<(&'static str, Region<'a>)>,
    in_clips: bool,
}

impl<'a> Claims<'a> {
    fn add(&mut self, part: &[u8], content: Content<'a>) {
        self.add_field("", part, content);
    }

    fn add_field(&mut self, field: &'static str, part: &[u8], content: Content<'a>) {
        if !part.is_empty() {
            let start = part.as_ptr().addr() - self.file.as_ptr().addr();
            self.regions.push((field, Region { range: start..start + part.len(), content }));
        }
    }

    /// Drops overlaps, joins neighbouring streams of one field, and fills the gaps.
    fn cover(mut self) -> Vec<Region<'a>> {
        self.regions.sort_by_key(|(_, region)| region.range.start);
        let (mut covered, mut end, mut last) = (Vec::<Region<'a>>::new(), 0, ("", 0));
        let tables = |range| Region { range, content: Content::Tables };
        for (field, region) in self.regions {
            let Range { start, end: next_end } = region.range;
            if start < end {
                continue;
            }
            let stride = match region.content {
                Content::Vertices { stride } | Content::Keys { stride } => stride,
                _ => 0,
            };
            match covered.last_mut() {
                Some(open) if start == end && !field.is_empty() && last == (field, stride) => {
                    open.range.end = next_end;
                }
                _ if start == end => covered.push(region),
                _ => covered.extend([tables(end..start), region]),
            }
            (end, last) = (next_end, (field, stride));
        }
        covered.extend((end < self.file.len()).then(|| tables(end..self.file.len())));
        covered
    }
}

impl<'a> Sink<'a> for Claims<'a> {
    fn bytes(&mut self, _: &[u8]) {}

    fn stream(&mut self, field: &'static str, elements: Elements<'a>) {
        let stride = elements.stride as usize;
        let content = match (elements.is_index, self.in_clips) {
            (true, _) => Content::Indices,
            (false, true) => Content::Keys { stride },
            (false, false) => Content::Vertices { stride },
        };
        self.add_field(field, elements.bytes, content);
    }
}
