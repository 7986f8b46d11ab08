use crate::error::{Error, MAX_SIDE};
use crate::kind::Kind;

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
    /// Whether it is a texture that declares just two channels, as normal maps often do. The first
    /// is in red. The second is in alpha if `has_alpha`, and otherwise in green.
    pub two_channels: bool,
}

impl Info {
    pub(crate) fn new(kind: Kind, (width, height): (u32, u32), has_alpha: bool) -> Self {
        Self { kind, width, height, has_alpha, two_channels: false }
    }

    /// Checks a size against the limit, and against the most pixels that the file could hold.
    pub(crate) fn checked(self, most_pixels: u64) -> Result<Self, Error> {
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

    pub(crate) fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }
}
