//! What became of one texture.

use lysa_convert::{ImageReport, Preview};
use lysa_vfs::AssetPath;
use serde::{Deserialize, Serialize};

use crate::data_url::data_url;

/// JSON has no infinity, so this stands for "nothing was lost".
const MAX_PSNR: f64 = 99.0;

/// One texture of a converted model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureReport {
    /// The `.assets` file that holds it.
    pub model: String,
    /// Its name there.
    pub name: String,
    /// What a material uses it for, such as `albedo`.
    pub role: String,
    /// The image file that it came from, or the model if that embeds it.
    pub source: String,
    /// The source's width and height.
    pub source_size: (u32, u32),
    /// The size of the source's PNG, JPEG or other encoding.
    pub source_bytes: u64,
    /// Its format.
    pub format: String,
    /// Its width and height.
    pub size: (u32, u32),
    /// Its size, mips included.
    pub bytes: u64,
    /// What block compression left of its top level, in decibels up to 99, if that was measured.
    pub psnr: Option<f64>,
}

/// Small pictures of a texture before and after compression, as `data:` addresses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Previews {
    pub before: String,
    pub after: String,
}

impl TextureReport {
    pub(crate) fn new(source: &str, model: &str, image: &ImageReport) -> Self {
        let side_file = |link: &String| AssetPath::new(source).and_then(|s| s.resolve(link)).ok();
        Self {
            model: model.to_owned(),
            name: image.name.clone(),
            role: image.role.to_string(),
            source: image
                .source_path
                .as_ref()
                .and_then(side_file)
                .map_or(source.into(), Into::into),
            source_size: image.source_size,
            source_bytes: image.source_bytes,
            format: image.format.to_string(),
            size: image.size,
            bytes: image.bytes,
            psnr: image.comparison.as_ref().map(|c| (c.psnr.min(MAX_PSNR) * 100.0).round() / 100.0),
        }
    }
}

impl Previews {
    pub fn of(image: &ImageReport) -> Option<Self> {
        let comparison = image.comparison.as_ref()?;
        Some(Self { before: png_url(&comparison.before)?, after: png_url(&comparison.after)? })
    }
}

fn png_url(Preview { width, height, rgba, .. }: &Preview) -> Option<String> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, *width, *height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba)).ok()?;
    Some(data_url("image/png", &file))
}
