//! From a file or an image to a texture.

use lysa_texture_format::{Meaning, Shape, TextureFormat};

use super::options::TextureOptions;
use super::premultiply;
use super::stored::Texture;
use crate::Bytes;
use crate::image::Image;

impl Texture {
    /// Reads a texture file as [`decode`](Self::decode) does.
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str, options: &TextureOptions) -> crate::Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file, options))
    }

    /// Decodes a PNG, JPEG, KTX2 or DDS file, told by content. One whose feature is off fails with
    /// [`FeatureOff`](crate::ErrorKind::FeatureOff).
    pub fn decode(file: Bytes, options: &TextureOptions) -> crate::Result<Self> {
        if !file.starts_with(b"\xABKTX") && !file.starts_with(b"DDS ") {
            return Ok(Self::from_image(Image::decode(&file)?, options));
        }
        #[cfg(feature = "ktx2")]
        return Self::from_ktx2(file);
        #[cfg(not(feature = "ktx2"))]
        Err(crate::error::feature_off("KTX2 or DDS", "ktx2"))
    }

    /// Reads a KTX2 or DDS file. Plain levels share `file`; Zstandard and zlib levels are inflated.
    #[cfg(feature = "ktx2")]
    pub fn from_ktx2(file: Bytes) -> crate::Result<Self> {
        super::container::read(&file)
    }

    /// Makes a one-level RGBA8 texture.
    pub fn from_image(image: Image, options: &TextureOptions) -> Self {
        let (width, height) = (image.width(), image.height());
        let mut data = image.into_pixels();
        if options.premultiply_alpha || options.flip_vertically {
            let mut pixels = Vec::from(data);
            if options.premultiply_alpha {
                premultiply::apply(&mut pixels, options.srgb);
            }
            if options.flip_vertically {
                flip_rows(&mut pixels, width as usize * 4);
            }
            data = pixels.into();
        }
        let format = if options.srgb { TextureFormat::RGBA8_SRGB } else { TextureFormat::RGBA8 };
        let mut meaning = Meaning::default();
        meaning.premultiplied = options.premultiply_alpha;
        meaning.flipped = options.flip_vertically;
        Self::new(format, Shape::flat(width, height), meaning, [data])
    }
}

fn flip_rows(pixels: &mut [u8], row_length: usize) {
    let mut rows = pixels.chunks_exact_mut(row_length);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}
