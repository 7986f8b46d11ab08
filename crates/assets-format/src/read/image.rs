use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::records::Context;
use crate::cursor::{Cursor, slice};
use crate::error::Result;
use crate::{ErrorKind, ImageFormat, LevelLayout, RowPitch, raw};

/// An image with its mip levels.
#[derive(Clone, Copy)]
pub struct Image<'data> {
    name: &'data str,
    record: &'data raw::Pixels,
    mips: &'data [raw::Mip],
    data: &'data [u8],
    row_pitch: RowPitch,
    hash: Option<&'data [u8; 16]>,
}

/// Tells images apart by their format, size and blocks, whatever their names and padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentHash(pub u128);

impl ContentHash {
    /// `rows` are those of all levels, without padding. Where they are cut makes no difference.
    pub(crate) fn of<'a>(record: &raw::Pixels, rows: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut hasher = Xxh3Default::new();
        for field in [record.format, record.width, record.height, record.level_count] {
            hasher.update(&field.to_bytes());
        }
        rows.for_each(|row| hasher.update(row));
        Self(hasher.digest128())
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl<'data> Image<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let name = at.name(cursor.take()?)?;
        let row_pitch = context.tag.map(|tag| tag.row_pitch);
        Self::read_pixels(at, cursor, name, at.at(context.image_data).rest(), row_pitch)
    }

    /// Reads what follows the name in the record `at`. Its offset counts from the start of `stored`.
    pub(crate) fn read_pixels(
        at: Cursor<'data>,
        cursor: &mut Cursor<'data>,
        name: &'data str,
        stored: &'data [u8],
        row_pitch: Option<RowPitch>,
    ) -> Result<Self> {
        let record: &raw::Pixels = cursor.take()?;
        let mips = cursor.take_slice(record.level_count)?;
        let (width, height) = (record.width.get(), record.height.get());
        if width == 0 || height == 0 {
            return Err(at.error(ErrorKind::BadImage, "its width or height is 0"));
        }
        if !(1..=crate::level_count(width.max(height), u32::MAX))
            .contains(&record.level_count.get())
        {
            let cause = "its number of mip levels does not suit its size";
            return Err(at.error(ErrorKind::BadImage, cause).found(record.level_count));
        }
        let data = slice(stored, record.data_offset.get(), record.data_size.get())
            .ok_or_else(|| at.error(ErrorKind::Truncated, "the file ends before its pixels do"))?;

        let image = Self { name, record, mips, data, row_pitch: RowPitch::default(), hash: None };
        let found = match row_pitch {
            Some(row_pitch) => Some(image.with_pitch(row_pitch)).filter(Self::fits),
            None => image.infer_pitch(),
        };
        found.ok_or_else(|| at.error(ErrorKind::BadImage, "a mip level has too few bytes"))
    }

    pub(crate) fn with_hash(self, hash: &'data [u8; 16]) -> Self {
        Self { hash: Some(hash), ..self }
    }

    fn with_pitch(self, row_pitch: RowPitch) -> Self {
        Self { row_pitch, ..self }
    }

    /// Trusts the recorded sizes if they match one rule. Some writers record too much, and then the
    /// room between the levels decides.
    fn infer_pitch(self) -> Option<Self> {
        let [vulkan, d3d12, tight] =
            [RowPitch::Vulkan, RowPitch::D3d12, RowPitch::Tight].map(|rule| self.with_pitch(rule));
        let exact = |image: &Self| image.layouts().all(|(mip, l)| mip.size == l.padded_len());
        [vulkan, d3d12, tight].into_iter().filter(exact).chain([vulkan, tight]).find(Self::fits)
    }

    /// Whether every level ends before the image does, and before any other level starts.
    fn fits(&self) -> bool {
        self.layouts().all(|(mip, layout)| {
            let later = self.mips.iter().map(|other| other.offset).filter(|&at| at > mip.offset);
            let end = later.fold(self.record.data_size, Ord::min).get();
            end.checked_sub(mip.offset.get()).is_some_and(|room| room >= layout.span())
        })
    }

    fn layouts(&self) -> impl Iterator<Item = (&'data raw::Mip, LevelLayout)> + Clone + use<'data> {
        let (format, row_pitch) = (self.format().texture_format(), self.row_pitch);
        let (width, height) = (self.width(), self.height());
        (self.mips.iter().zip(0..=u32::MAX)).map_while(move |(mip, level)| {
            Some((mip, row_pitch.layout(format?, width, height, level)))
        })
    }

    /// Its name.
    pub fn name(&self) -> &'data str {
        self.name
    }

    /// Its pixel format, which may be one that this crate does not know.
    pub fn format(&self) -> ImageFormat {
        ImageFormat(self.record.format.get())
    }

    /// The width of level 0, at least 1.
    pub fn width(&self) -> u32 {
        self.record.width.get()
    }

    /// The height of level 0, at least 1.
    pub fn height(&self) -> u32 {
        self.record.height.get()
    }

    /// The number of mip levels, at least 1.
    pub fn level_count(&self) -> u32 {
        self.record.level_count.get()
    }

    /// The rule that its rows follow: from the header's tag, or else inferred from its sizes.
    pub fn row_pitch(&self) -> RowPitch {
        self.row_pitch
    }

    /// Its mip levels, largest first. There are none if the format is unknown.
    pub fn levels(&self) -> impl Iterator<Item = Level<'data>> + Clone + use<'data> {
        let (data, start) = (self.data, self.record.data_offset.get());
        self.layouts().map_while(move |(mip, layout)| {
            let data = slice(data, mip.offset.get(), layout.span())?;
            Some(Level { layout, image_offset: start, offset: mip.offset.get(), data })
        })
    }

    /// The bytes of all its levels, with their padding.
    pub fn data(&self) -> &'data [u8] {
        self.data
    }

    /// The same for equal images in any files. The whole model's tables hold it; for an image of
    /// Lysa's view it is computed, which reads the pixels.
    pub fn content_hash(&self) -> ContentHash {
        match self.hash {
            Some(&hash) => ContentHash(u128::from_le_bytes(hash)),
            None if self.levels().next().is_none() => {
                ContentHash::of(self.record, [self.data].into_iter())
            }
            None => ContentHash::of(self.record, self.levels().flat_map(|level| level.runs())),
        }
    }

    /// Its record and those of its levels, as stored.
    pub fn raw(&self) -> (&'data raw::Pixels, &'data [raw::Mip]) {
        (self.record, self.mips)
    }
}

impl PartialEq for Image<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.content_hash() == other.content_hash()
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height, levels) = (self.width(), self.height(), self.level_count());
        write!(f, "Image({:?}, {}, {width}x{height}, {levels} levels)", self.name, self.format())
    }
}

/// One mip level of an [`Image`].
#[derive(Clone, Copy)]
pub struct Level<'data> {
    layout: LevelLayout,
    image_offset: u64,
    offset: u64,
    data: &'data [u8],
}

impl<'data> Level<'data> {
    /// Its size and row pitch.
    pub fn layout(&self) -> LevelLayout {
        self.layout
    }

    /// For an image of an [`AssetsPack`](crate::AssetsPack), where it starts in `image_data`.
    pub fn offset(&self) -> u64 {
        self.image_offset.saturating_add(self.offset)
    }

    /// Where it starts in [`Image::data`].
    pub fn offset_in_image(&self) -> u64 {
        self.offset
    }

    /// Its rows, a pitch apart, without the padding after the last.
    pub fn data(&self) -> &'data [u8] {
        self.data
    }

    /// Its rows of blocks, top first, without padding.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &'data [u8]> + Clone + use<'data> {
        let row_bytes = self.layout.row_bytes as usize;
        self.data.chunks(self.layout.pitch as usize).map(move |row| &row[..row_bytes])
    }

    /// The same bytes as `rows`, in as few pieces as the padding allows.
    fn runs(&self) -> impl Iterator<Item = &'data [u8]> + use<'data> {
        let tight = self.layout.pitch == self.layout.row_bytes;
        tight.then_some(self.data).into_iter().chain(self.rows().take_while(move |_| !tight))
    }
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({:?} at {})", self.layout, self.offset)
    }
}
