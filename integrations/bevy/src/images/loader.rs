use bevy::asset::io::{Reader, VecReader};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::image::{CompressedImageFormats, ImageArrayLayout, ImageLoader, ImageLoaderSettings};
use bevy::prelude::*;
use lysa_texture_format::{ColorSpace, Texture};

use super::error::ImageError;
use super::formats::gpu_support;
use super::pixels::Pixels;

/// The files that `rpack cook` can turn into KTX2 under their own names.
pub const SOURCE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "tga", "hdr", "exr"];

pub const KTX2_MAGIC: &[u8] = b"\xabKTX";

/// Loads an image that `rpack cook` has made KTX2 under its source's name, with its mips.
///
/// It takes the settings of Bevy's own [`ImageLoader`], to which it hands any other image.
#[derive(TypePath)]
pub struct CookedImageLoader {
    support: CompressedImageFormats,
    extensions: &'static [&'static str],
}

impl CookedImageLoader {
    pub(crate) fn new(world: &World, by_extension: bool) -> Self {
        let extensions = if by_extension { SOURCE_EXTENSIONS } else { &[] };
        Self { support: gpu_support(world), extensions }
    }

    fn cooked(&self, file: &[u8], settings: &ImageLoaderSettings) -> Result<Image, ImageError> {
        let texture = Texture::parse(file)?;
        // These two settings rearrange the source's pixels, which blocks and mips do not allow.
        let mut pixels = if settings.array_layout.is_some() || settings.texture_format.is_some() {
            Pixels::of(&texture, 1).decoded()?
        } else {
            Pixels::of(&texture, usize::MAX)
        };
        // `is_srgb` is true by default, so it cannot overrule a rule that says the image is data.
        if !settings.is_srgb {
            pixels.format =
                pixels.format.in_color_space(ColorSpace::Linear).unwrap_or(pixels.format);
        }
        let mut image = pixels.into_image(self.support, settings.asset_usage)?;
        image.sampler = settings.sampler.clone();
        if let Some(format) = settings.texture_format {
            image.texture_descriptor.format = format;
        }
        match settings.array_layout {
            Some(layout) => cut_into_layers(image, layout),
            None => Ok(image),
        }
    }
}

impl AssetLoader for CookedImageLoader {
    type Asset = Image;
    type Settings = ImageLoaderSettings;
    type Error = ImageError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ImageLoaderSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Image, ImageError> {
        let mut file = Vec::new();
        reader.read_to_end(&mut file).await?;
        if file.starts_with(KTX2_MAGIC) {
            return self.cooked(&file, settings);
        }
        Ok(ImageLoader::new(self.support)
            .load(&mut VecReader::new(file), settings, context)
            .await?)
    }

    fn extensions(&self) -> &[&str] {
        self.extensions
    }
}

fn cut_into_layers(mut image: Image, layout: ImageArrayLayout) -> Result<Image, ImageError> {
    let (columns, rows) = match layout {
        ImageArrayLayout::RowCount { rows } => (1, rows),
        ImageArrayLayout::RowHeight { pixels } => (1, image.height() / pixels),
        ImageArrayLayout::GridCount { columns, rows } => (columns, rows),
        ImageArrayLayout::GridSize { tile_width_pixels: width, tile_height_pixels: height } => {
            (image.width() / width, image.height() / height)
        }
    };
    if columns > 1 {
        return Ok(image.create_stacked_array_from_2d_grid(rows, columns)?);
    }
    image.reinterpret_stacked_2d_as_array(rows)?;
    Ok(image)
}
