//! What an image's channels mean, which decides how they are averaged.

/// What an image's red, green and blue mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// sRGB colour, which is filtered in linear light.
    Color,
    /// Values that are filtered as they are, such as roughness or height.
    Linear,
    /// Vectors, with -1 to 1 stored as 0 to 255, which are kept at unit length.
    Normal,
}

/// What an image's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing, or data of its own. It has no effect on the other channels.
    Independent,
    /// Transparency, not premultiplied. A pixel's colour counts as far as it is visible.
    Blend,
    /// A pixel is visible if its alpha is at least this. Alpha becomes 0 or 255, and the visible
    /// share of the image stays the same at every size.
    Cutout(u8),
}

/// How to average an image's pixels. The result is the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    pub(super) content: Content,
    pub(super) alpha: Alpha,
}

impl Filter {
    /// A filter for images with these meanings.
    pub const fn new(content: Content, alpha: Alpha) -> Self {
        Self { content, alpha }
    }
}
