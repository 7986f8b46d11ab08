//! Choosing a file's decoder, and reading its rows.

use std::fmt;

use crate::error::{Error, contain};
use crate::flaw::Flaw;
use crate::info::Info;
use crate::kind::{self, Kind};
use crate::rows::{self, Opened, Rows};

/// Decodes a whole image.
pub fn decode(file: &[u8]) -> Result<Image, Error> {
    let reader = Reader::new(file)?;
    let Info { width, height, .. } = reader.info();
    let (mut rgba, flaws) = (Vec::new(), reader.flaws.clone());
    reader.read_to_end(&mut rgba)?;
    Ok(Image { width, height, rgba, flaws })
}

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel, top row first.
    pub rgba: Vec<u8>,
    /// What was passed over in the file.
    pub flaws: Vec<Flaw>,
}

/// Decodes an image from the top down.
///
/// A plain PNG or JPEG needs memory for only a few rows. Other files are decoded whole when their
/// first row is read.
pub struct Reader<'a> {
    info: Info,
    rows: Box<dyn Rows + 'a>,
    flaws: Vec<Flaw>,
    bytes_left: usize,
    failure: Option<Error>,
}

impl<'a> Reader<'a> {
    /// Reads and checks the header.
    pub fn new(file: &'a [u8]) -> Result<Self, Error> {
        let unreadable = || Error::Unreadable { what: kind::describe(file) };
        let kind = Kind::of(file).ok_or_else(unreadable)?;
        let Opened { info, rows, flaws } = contain(kind, || match kind {
            Kind::Png => crate::png::open(file),
            Kind::Jpeg => crate::jpeg::open(file),
            #[cfg(feature = "webp")]
            Kind::WebP => crate::other::open_webp(file),
            #[cfg(feature = "tga")]
            Kind::Tga => crate::other::open_tga(file),
            #[cfg(feature = "bmp")]
            Kind::Bmp => crate::other::open_bmp(file),
            #[cfg(feature = "gif")]
            Kind::Gif => crate::other::open_gif(file),
            #[cfg(feature = "basis")]
            Kind::Ktx2 if crate::basis::is_basis(file) => crate::basis::open(file),
            #[cfg(feature = "textures")]
            Kind::Ktx2 | Kind::Dds => crate::texture::open(kind, file),
            #[allow(unreachable_patterns, reason = "every feature may be on")]
            _ => Err(unreadable()),
        })?;
        Ok(Self { info, rows, flaws, bytes_left: 4 * info.pixel_count(), failure: None })
    }

    /// The format and size.
    pub fn info(&self) -> Info {
        self.info
    }

    /// What is wrong with the file, but does not keep it from being read.
    pub fn flaws(&self) -> &[Flaw] {
        &self.flaws
    }

    /// Fills `rgba` with the next rows. Damage may only show with the last of them, and an error
    /// is final.
    ///
    /// # Panics
    ///
    /// If `rgba` is not a whole number of rows, or more rows than are left.
    pub fn read_rows(&mut self, rgba: &mut [u8]) -> Result<(), Error> {
        let whole_rows = rgba.len().is_multiple_of(4 * self.info.width as usize);
        assert!(whole_rows && rgba.len() <= self.bytes_left, "the buffer must hold unread rows");
        self.bytes_left -= rgba.len();
        if self.failure.is_none() && !rgba.is_empty() {
            let read = contain(self.info.kind, || {
                self.rows.read(rgba)?;
                if self.bytes_left == 0 { self.rows.finish() } else { Ok(()) }
            });
            self.failure = read.err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Replaces the contents of `rgba` with all unread rows, reusing its memory if that suffices.
    pub fn read_to_end(mut self, rgba: &mut Vec<u8>) -> Result<(), Error> {
        if rgba.capacity() < self.bytes_left {
            *rgba = Vec::new();
            *rgba = rows::zeroed(self.bytes_left, self.info)?;
        }
        rgba.resize(self.bytes_left, 0);
        self.read_rows(rgba)
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("info", &self.info).finish_non_exhaustive()
    }
}
