//! What became of one texture, or could become of an image.

use lysa_convert::ImageReport;
use lysa_texture_build::{Comparison, ImageStats, Preview, Shape, TexturePlan};
use lysa_vfs::AssetPath;
use serde::{Deserialize, Serialize};

use crate::data_url::data_url;

/// JSON has no infinity, so this stands for "nothing was lost".
const MAX_PSNR: f64 = 99.0;

/// One texture of a converted model, or an image that a rule has cooked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureReport {
    /// The shipped file that holds it: an `.assets` file, or the cooked image itself.
    pub model: String,
    /// Its name there.
    pub name: String,
    /// What a material uses it for, such as `albedo`. For a cooked image, `image` or `cube map`.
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
    /// Its size in the file, mips included.
    pub bytes: u64,
    /// What a player downloads of it. Files that hold the same texture share this.
    pub stored_bytes: u64,
    /// Its size on a GPU that has its format, mips included.
    pub gpu_bytes: u64,
    /// What block compression left of its top level, in decibels up to 99, if that was measured.
    pub psnr: Option<f64>,
}

/// An image that ships as it is, and what a rule with only `match` would make of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImageSaving {
    /// From the top of the asset folder.
    pub path: String,
    /// Its width and height.
    pub size: (u32, u32),
    /// Its size on a GPU with mips, as RGBA8 or, if it is HDR, as half floats.
    pub gpu_bytes: u64,
    /// The format that the rule would give.
    pub format: String,
    /// Its size on a GPU then.
    pub cooked_gpu_bytes: u64,
}

/// Small pictures of a texture before and after compression, as `data:` addresses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Previews {
    pub before: String,
    pub after: String,
}

impl TextureReport {
    pub(crate) fn of_model(source: &str, model: &str, image: &ImageReport) -> Self {
        let side_file = |link: &String| AssetPath::new(source).and_then(|s| s.resolve(link)).ok();
        let shape = Shape::flat(image.size.0, image.size.1);
        let gpu_bytes = image
            .format
            .texture_format()
            .map(|format| (0..image.mip_levels).map(|level| shape.level_len(format, level)).sum());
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
            stored_bytes: image.bytes,
            gpu_bytes: gpu_bytes.unwrap_or(image.bytes),
            psnr: image.comparison.as_ref().map(|comparison| rounded(comparison.psnr)),
        }
    }

    pub(crate) fn of_image(
        path: &str,
        source_bytes: u64,
        plan: &TexturePlan<'_>,
        stats: &ImageStats,
    ) -> Self {
        Self {
            model: path.to_owned(),
            name: path.to_owned(),
            role: if plan.shape.cube { "cube map" } else { "image" }.to_owned(),
            source: path.to_owned(),
            source_size: plan.source_size,
            source_bytes,
            format: plan.format.to_string(),
            size: (plan.shape.width, plan.shape.height),
            bytes: stats.bytes,
            stored_bytes: stats.bytes,
            gpu_bytes: plan.gpu_bytes,
            psnr: stats.fidelity.map(|fidelity| rounded(fidelity.psnr)),
        }
    }

    /// Whether it is a file of its own.
    pub fn is_standalone(&self) -> bool {
        self.model == self.source
    }
}

impl ImageSaving {
    /// How much less GPU memory it would take.
    pub fn saved_bytes(&self) -> u64 {
        self.gpu_bytes.saturating_sub(self.cooked_gpu_bytes)
    }
}

impl Previews {
    pub fn of(comparison: &Comparison) -> Option<Self> {
        Some(Self { before: png_url(&comparison.before)?, after: png_url(&comparison.after)? })
    }
}

fn rounded(psnr: f64) -> f64 {
    (psnr.min(MAX_PSNR) * 100.0).round() / 100.0
}

fn png_url(Preview { width, height, rgba, .. }: &Preview) -> Option<String> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, *width, *height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba)).ok()?;
    Some(data_url("image/png", &file))
}
