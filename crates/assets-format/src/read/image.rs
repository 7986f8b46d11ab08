use core::fmt;

use super::cursor::Cursor;
use super::{AssetsPack, Result};
use crate::{ErrorKind, ImageFormat, LevelLayout, RowPitch, raw};

/// An image with its mip levels.
#[derive(Clone, Copy)]
pub struct Image<'data> {
    name: &'data str,
    record: &'data raw::Image,
    mips: &'data [raw::Mip],
    data: &'data [u8],
    row_pitch: RowPitch,
}

impl<'data> Image<'data> {
    pub(super) fn read(cursor: &mut Cursor<'data>, pack: &mut AssetsPack<'data>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Image = cursor.take()?;
        let mips = cursor.take_slice(record.level_count)?;
        let name = at.name(&record.name)?;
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
        let data = slice(pack.image_data(), record.data_offset.get(), record.data_size.get())
            .ok_or_else(|| at.error(ErrorKind::Truncated, "the file ends before its pixels do"))?;

        let image = Self { name, record, mips, data, row_pitch: RowPitch::default() };
        let found = match pack.tag {
            Some(tag) => Some(image.with_pitch(tag.row_pitch)).filter(Self::fits),
            None => image.infer_pitch(),
        };
        found.ok_or_else(|| at.error(ErrorKind::BadImage, "a mip level has too few bytes"))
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
        let image = *self;
        self.mips.iter().zip(0..=u32::MAX).map_while(move |(mip, level)| {
            let layout =
                image.row_pitch.layout(image.format(), image.width(), image.height(), level);
            Some((mip, layout?))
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
            Some(Level { layout, offset: start.checked_add(mip.offset.get())?, data })
        })
    }

    /// The bytes of all its levels, with their padding.
    pub fn data(&self) -> &'data [u8] {
        self.data
    }

    /// Its record and those of its levels, as stored.
    pub fn raw(&self) -> (&'data raw::Image, &'data [raw::Mip]) {
        (self.record, self.mips)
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
    offset: u64,
    data: &'data [u8],
}

impl<'data> Level<'data> {
    /// Its size and row pitch.
    pub fn layout(&self) -> LevelLayout {
        self.layout
    }

    /// Where it starts in [`AssetsPack::image_data`].
    pub fn offset(&self) -> u64 {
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
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({:?} at {})", self.layout, self.offset)
    }
}

/// The engine reads as many bytes as the sizes add up to, so that much may follow the last image.
pub(super) fn check_sizes(pack: &AssetsPack<'_>) -> Result<()> {
    let (mut sum, mut last) = (0_u64, 0);
    for image in pack.images() {
        let size = image.record.data_size.get();
        sum = sum.saturating_add(size);
        last = last.max(image.record.data_offset.get().saturating_add(size));
    }
    let (start, stored) = (pack.sections.image_data, pack.image_data().len() as u64);
    if sum > super::sharing_limit(stored) {
        let cause = "the images use over 64 times as many bytes as are stored";
        return Err(start.error(ErrorKind::LimitExceeded, cause).found(sum));
    }
    match stored.saturating_sub(sum.max(last)) {
        0 => Ok(()),
        extra => {
            let cause = "there are bytes that belong to no image";
            Err(start.error(ErrorKind::TrailingData, cause).found(extra))
        }
    }
}

fn slice(data: &[u8], offset: u64, len: u64) -> Option<&[u8]> {
    data.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(len).ok()?)
}
