//! From a file or an image to a texture.

use lysa_texture_format::{Meaning, Shape, TextureFormat};

use super::options::TextureOptions;
use super::stored::Texture;
use super::{flip, premultiply};
use crate::Bytes;
use crate::image::Image;
use crate::origin::{Origin, is_ktx2};

impl Texture {
    /// Reads a texture file as [`decode`](Self::decode) does. Any KTX2 under an image's name, such
    /// as `hero.png`, counts as cooked.
    pub fn load(vfs: &lysa_vfs::Vfs, name: &str, options: &TextureOptions) -> crate::Result<Self> {
        crate::load_with(vfs, name, |file, path| Self::read(file, Origin::of(path), options))
    }

    /// Decodes a PNG, JPEG, Radiance, KTX2 or DDS file, told by content. One whose feature is off
    /// fails with [`FeatureOff`](crate::ErrorKind::FeatureOff).
    ///
    /// A cooked image keeps its blocks, unless `options` flip it or change a pixel.
    pub fn decode(file: Bytes, options: &TextureOptions) -> crate::Result<Self> {
        Self::read(file, Origin::Unknown, options)
    }

    pub(crate) fn read(
        file: Bytes,
        origin: Origin,
        options: &TextureOptions,
    ) -> crate::Result<Self> {
        if is_ktx2(&file) || file.starts_with(b"DDS ") {
            return Self::read_container(file, origin, options);
        }
        #[cfg(feature = "image")]
        if lysa_pixels::Kind::of(&file) == Some(lysa_pixels::Kind::Radiance) {
            #[cfg(feature = "hdr")]
            return super::radiance::read(&file, options);
            #[cfg(not(feature = "hdr"))]
            return Err(crate::error::feature_off("Radiance", "hdr"));
        }
        Ok(Self::from_image(Image::decode(&file)?, options))
    }

    #[cfg(feature = "ktx2")]
    fn read_container(
        file: Bytes,
        origin: Origin,
        options: &TextureOptions,
    ) -> crate::Result<Self> {
        let texture = super::container::read(&file)?;
        let is_cooked = match origin {
            Origin::Image => is_ktx2(&file),
            Origin::Container => false,
            Origin::Unknown => texture.meaning().source_size.is_some(),
        };
        if is_cooked { super::cooked::apply(texture, options) } else { Ok(texture) }
    }

    #[cfg(not(feature = "ktx2"))]
    fn read_container(_: Bytes, origin: Origin, _: &TextureOptions) -> crate::Result<Self> {
        Err(match origin {
            Origin::Image => crate::error::feature_off("a cooked image", "cooked"),
            _ => crate::error::feature_off("KTX2 or DDS", "ktx2"),
        })
    }

    /// Reads a KTX2 or DDS file. Plain levels share `file`; Zstandard and zlib levels are inflated.
    #[cfg(feature = "ktx2")]
    pub fn from_ktx2(file: Bytes) -> crate::Result<Self> {
        super::container::read(&file)
    }

    /// Makes a one-level RGBA8 texture.
    pub fn from_image(image: Image, options: &TextureOptions) -> Self {
        let (width, height) = (image.width(), image.height());
        let warnings = image.warnings().to_vec();
        let mut data = image.into_pixels();
        if options.premultiply_alpha || options.flip_vertically {
            let mut pixels = Vec::from(data);
            if options.premultiply_alpha {
                premultiply::apply(&mut pixels, options.srgb);
            }
            if options.flip_vertically {
                flip::rows(&mut pixels, width as usize * 4);
            }
            data = pixels.into();
        }
        let format = if options.srgb { TextureFormat::RGBA8_SRGB } else { TextureFormat::RGBA8 };
        let mut meaning = Meaning::default();
        meaning.premultiplied = options.premultiply_alpha;
        meaning.flipped = options.flip_vertically;
        Self::new(format, Shape::flat(width, height), meaning, [data]).warned(warnings)
    }
}
