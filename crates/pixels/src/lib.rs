//! Image files to straight RGBA8, told apart by content.
//!
//! PNG and JPEG are always read; the features `webp`, `tga` and `basis` add more. Stored values
//! come out as they are, with no gamma, colour profile or rotation applied. A cut-off file is an
//! error in every format. So is one that makes a decoder panic, unless panics abort.
//!
//! [`decode`] gives a whole image. [`Reader`] gives the size first, then rows as they are needed.
//!
//! ```
//! # let mut file = Vec::new();
//! # png::Encoder::new(&mut file, 1, 2).write_header()?.write_image_data(&[10, 20])?;
//! let mut reader = lysa_pixels::Reader::new(&file)?;
//! assert_eq!((reader.info().width, reader.info().height), (1, 2));
//! let mut row = [0; 4];
//! reader.read_rows(&mut row)?;
//! assert_eq!(row, [10, 10, 10, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "basis")]
mod basis;
mod error;
mod jpeg;
mod kind;
#[cfg(any(feature = "webp", feature = "tga"))]
mod other;
mod png;
mod rows;

use std::fmt;

pub use error::Error;
use error::contain;
pub use kind::Kind;
use rows::Rows;

/// The longest side that an image may have, which is also the limit of today's GPUs.
pub const MAX_SIDE: u32 = 16384;

/// Decodes a whole image.
pub fn decode(file: &[u8]) -> Result<Image, Error> {
    let reader = Reader::new(file)?;
    let Info { width, height, .. } = reader.info();
    let mut rgba = Vec::new();
    reader.read_to_end(&mut rgba)?;
    Ok(Image { width, height, rgba })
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
}

/// What a file's header says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The file format.
    pub kind: Kind,
    /// The width in pixels, from 1 to [`MAX_SIDE`].
    pub width: u32,
    /// The height in pixels, from 1 to [`MAX_SIDE`].
    pub height: u32,
    /// Whether the file stores transparency. If not, every alpha is 255.
    pub has_alpha: bool,
}

impl Info {
    /// Checks a size against the limit, and against the most pixels that the file could hold.
    fn checked(self, most_pixels: u64) -> Result<Self, Error> {
        let Self { kind, width, height, .. } = self;
        if width == 0 || height == 0 {
            Err(Error::damaged(kind, "it has no pixels"))
        } else if width.max(height) > MAX_SIDE {
            Err(Error::TooLarge { width, height })
        } else if self.pixel_count() as u64 > most_pixels {
            Err(Error::TooShort { kind, width, height })
        } else {
            Ok(self)
        }
    }

    fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// Decodes an image from the top down.
///
/// A plain PNG or JPEG needs memory for only a few rows. Other files are decoded whole when their
/// first row is read.
pub struct Reader<'a> {
    info: Info,
    rows: Box<dyn Rows + 'a>,
    bytes_left: usize,
    failure: Option<Error>,
}

impl<'a> Reader<'a> {
    /// Reads and checks the header.
    pub fn new(file: &'a [u8]) -> Result<Self, Error> {
        let unreadable = || Error::Unreadable { what: kind::describe(file) };
        let kind = Kind::of(file).ok_or_else(unreadable)?;
        let (info, rows) = contain(kind, || match kind {
            Kind::Png => png::open(file),
            Kind::Jpeg => jpeg::open(file),
            #[cfg(feature = "webp")]
            Kind::WebP => other::open_webp(file),
            #[cfg(feature = "tga")]
            Kind::Tga => other::open_tga(file),
            #[cfg(feature = "basis")]
            Kind::Ktx2 => basis::open(file),
            #[allow(unreachable_patterns, reason = "every feature may be on")]
            _ => Err(unreadable()),
        })?;
        Ok(Self { info, rows, bytes_left: 4 * info.pixel_count(), failure: None })
    }

    /// The format and size.
    pub fn info(&self) -> Info {
        self.info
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
