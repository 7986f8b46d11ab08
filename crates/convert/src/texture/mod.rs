//! Source images to the finished mip chains of an `.assets` file.
//!
//! The file's headers come before its image data, so the work has two steps. [`Plan::new`] reads
//! only the sources' headers and settles every image's format and size. [`Plan::encode`] then makes
//! the images and hands them over in order. Both run on the current rayon pool, and neither keeps a
//! source's bytes for longer than it needs them.

mod bake;
mod buffers;
mod hooks;
mod job;
mod pipeline;
mod plan;
mod specular;
mod stream;
#[cfg(test)]
mod tests;
mod whole;

use std::borrow::Cow;
use std::error::Error;
use std::ops::Range;
use std::time::Duration;

use bcn_encode::{Content, Filter, Format, Quality};
use lysa_assets_format::ImageFormat;
use lysa_assets_format::write::WriteError;

pub use hooks::{CacheKey, Comparison, Preview, TextureCache};
pub(crate) use plan::RECIPE_VERSION;

/// Fetches the encoded bytes (PNG, JPEG, WebP, KTX2) of a source, by the number that recipes use
/// for it: the glTF image index. Called from any thread, in planning and again in encoding.
pub(crate) type Sources<'a> =
    dyn Fn(usize) -> Result<Cow<'a, [u8]>, Box<dyn Error + Send + Sync>> + Sync + 'a;

/// The writer's `write_image`: it takes tight levels, pads them, and returns the bytes written.
pub(crate) type WriteImage<'a> =
    dyn FnMut(ImageFormat, &[&[u8]]) -> Result<u64, WriteError> + Send + 'a;

/// How to make one image. Ask for one per material slot: those that come out equal are shared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Recipe {
    /// Albedo or emissive, in sRGB. The linear `factor` is baked in.
    Color { source: usize, factor: [f32; 4], alpha: Alpha },
    /// Linear channels that are filtered each on its own, such as metallic and roughness.
    Data { source: usize },
    /// A tangent-space normal map.
    Normal { source: usize },
    /// The base colour of a specular-glossiness material that has a texture. Store white with it.
    SpecularColor { material: Specular, alpha: Alpha },
    /// That material's roughness (green) and metallic (blue). Store factors of 1 with it.
    SpecularMetalRough { material: Specular },
}

/// What a colour image's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    /// Nothing: it becomes 255. Emissive images use this too.
    Opaque,
    /// It becomes 0 or 255 at every level, with the coverage kept.
    Mask { cutoff: f32 },
    /// Transparency.
    Blend,
}

/// The inputs of KHR_materials_pbrSpecularGlossiness. [`Specular::factors`] converts them alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Specular {
    pub diffuse: Option<usize>,
    pub specular_glossiness: Option<usize>,
    pub diffuse_factor: [f32; 4],
    pub specular_factor: [f32; 3],
    pub glossiness_factor: f32,
}

/// The nearest metallic-roughness values to specular-glossiness ones. All are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MetalRough {
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
}

/// The options that decide an image's bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// For sRGB images: BC1, BC2, BC3 or BC7. The others are always BC7.
    pub color_format: Format,
    pub quality: Quality,
    /// The longest side allowed.
    pub max_size: Option<u32>,
}

/// Every image that the file will hold.
#[derive(Debug)]
pub(crate) struct Plan {
    /// In file order.
    pub images: Vec<PlannedImage>,
    /// For each recipe given, its index in `images`.
    pub image_of_recipe: Vec<usize>,
    settings: Settings,
    surveys: plan::Surveys,
}

/// What the file's headers and the loss report need to know of an image.
#[derive(Clone, Debug)]
pub(crate) struct PlannedImage {
    /// The index of the first recipe that asked for it.
    pub first_recipe: usize,
    /// The source to name it after.
    pub source: usize,
    pub format: ImageFormat,
    pub width: u32,
    pub height: u32,
    pub mip_levels: u32,
    /// Differs from `(width, height)` if the image is resampled.
    pub source_size: (u32, u32),
    /// `max_size`, and not only the block grid, made it smaller.
    pub capped: bool,
    /// BC1 was asked for, but alpha matters, so it is BC3.
    pub promoted: bool,
    blocks: Format,
    recipe: Recipe,
    key: CacheKey,
}

/// Optional ways to watch and shorten the encoding.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hooks<'a> {
    /// Told the blocks finished so far and their total, from any thread.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
    pub cache: Option<&'a dyn TextureCache>,
    /// Whether to fill in [`ImageStats::comparison`].
    pub compare: bool,
}

/// What making one image took.
#[derive(Clone, Debug)]
pub(crate) struct ImageStats {
    /// Its length in the file, padding included.
    pub bytes: u64,
    /// From fetching its source to its last block.
    pub time: Duration,
    /// It came from the cache.
    pub cached: bool,
    pub comparison: Option<Comparison>,
}

/// A source that could not be used. The caller knows its name and JSON path.
#[derive(Debug)]
pub(crate) struct SourceFault {
    pub source: usize,
    /// The error of [`Sources`] itself, or a `lysa_pixels::Error`.
    pub cause: Box<dyn Error + Send + Sync>,
}

/// Why [`Plan::encode`] stopped.
#[derive(Debug)]
pub(crate) enum EncodeError {
    Source(SourceFault),
    Write(WriteError),
}

impl Plan {
    /// Settles the images. A failure lists every faulty source, in order.
    pub fn new(
        recipes: &[Recipe],
        sources: &Sources<'_>,
        settings: Settings,
    ) -> Result<Self, Vec<SourceFault>> {
        plan::make(recipes, sources, settings)
    }

    /// Calls `write` once for each of `images`, in order.
    pub fn encode(
        &self,
        sources: &Sources<'_>,
        hooks: Hooks<'_>,
        write: &mut WriteImage<'_>,
    ) -> Result<Vec<ImageStats>, EncodeError> {
        pipeline::run(self, sources, hooks, write)
    }
}

impl Recipe {
    fn sources(&self) -> [Option<usize>; 2] {
        match *self {
            Self::Color { source, .. } | Self::Data { source } | Self::Normal { source } => {
                [Some(source), None]
            }
            Self::SpecularColor { material, .. } | Self::SpecularMetalRough { material } => {
                [material.diffuse, material.specular_glossiness]
            }
        }
    }

    fn is_color(&self) -> bool {
        matches!(self, Self::Color { .. } | Self::SpecularColor { .. })
    }

    fn alpha(&self) -> Alpha {
        match *self {
            Self::Color { alpha, .. } | Self::SpecularColor { alpha, .. } => alpha,
            _ => Alpha::Opaque,
        }
    }

    /// For a recipe of one source. No shader reads a data map's alpha, so it gets no bits.
    fn bake(&self, source: lysa_pixels::Info) -> bake::Bake {
        let factor = if let Self::Color { factor, .. } = *self { factor } else { [1.0; 4] };
        bake::Bake::new(factor, self.alpha(), source.has_alpha)
    }

    /// For baked texels, in which a mask's alpha is already 0 or 255.
    fn filter(&self) -> Filter {
        let content = match self {
            Self::Normal { .. } => Content::Normal,
            _ if self.is_color() => Content::Color,
            _ => Content::Linear,
        };
        let alpha = match self.alpha() {
            Alpha::Opaque => bcn_encode::Alpha::Independent,
            Alpha::Mask { .. } => bcn_encode::Alpha::Cutout(128),
            Alpha::Blend => bcn_encode::Alpha::Blend,
        };
        Filter::new(content, alpha)
    }
}

impl PlannedImage {
    /// Where each level lies when all are back to back, with tight rows.
    fn level_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.mip_levels).scan(0, |end, level| {
            let start = *end;
            *end += self.blocks.encoded_len(self.width >> level, self.height >> level);
            Some(start..*end)
        })
    }

    fn block_count(&self) -> u64 {
        self.level_ranges().map(|range| (range.len() / self.blocks.block_bytes()) as u64).sum()
    }
}

impl SourceFault {
    fn new(source: usize, cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { source, cause: cause.into() }
    }
}
