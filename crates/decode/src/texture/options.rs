//! What may be done to an image on its way to a texture.

/// How an image becomes a texture. The defaults change nothing.
///
/// They hold for a cooked image as for its source. Any other KTX2 or DDS file is never changed: it
/// states its own colour space, alpha and orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureOptions {
    /// Tags the pixels as sRGB, so that the GPU converts them to linear light when sampling.
    pub srgb: bool,
    /// Multiplies colour by alpha: in linear light with `srgb`, else as stored.
    pub premultiply_alpha: bool,
    /// Puts the bottom row first.
    pub flip_vertically: bool,
}

impl TextureOptions {
    /// Sets [`srgb`](field@Self::srgb).
    #[must_use]
    pub const fn srgb(self, srgb: bool) -> Self {
        Self { srgb, ..self }
    }

    /// Sets [`premultiply_alpha`](field@Self::premultiply_alpha).
    #[must_use]
    pub const fn premultiply_alpha(self, premultiply_alpha: bool) -> Self {
        Self { premultiply_alpha, ..self }
    }

    /// Sets [`flip_vertically`](field@Self::flip_vertically).
    #[must_use]
    pub const fn flip_vertically(self, flip_vertically: bool) -> Self {
        Self { flip_vertically, ..self }
    }
}
