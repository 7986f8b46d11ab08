//! Settling a texture's format and shape, and writing its file.

use std::fmt;
use std::io::{self, Write};
use std::time::Instant;

use lysa_texture_format::{Meaning, Shape, Texture, TextureFormat, bc1_has_holes};

use super::error::TextureError;
use super::layers::{Layers, about};
use super::levels;
use super::options::TextureOptions;
use crate::encoding::{Encoding, HdrEncoding};
use crate::hooks::{Hooks, ImageStats};
use crate::plan::Plan;

/// Makes one KTX2 or DDS file, on the threads of the current rayon pool.
///
/// `files` is one image, or the faces or layers that `options` ask for.
pub fn make_texture(
    files: &[&[u8]],
    options: &TextureOptions,
    hooks: Hooks<'_>,
) -> Result<MadeTexture, TextureError> {
    let plan = TexturePlan::new(files, options)?;
    let mut file = Vec::new();
    let stats = plan.write(hooks, &mut file)?;
    let TexturePlan { format, shape, mip_levels, source_size, gpu_bytes, warnings, .. } = plan;
    Ok(MadeTexture { file, format, shape, mip_levels, source_size, gpu_bytes, warnings, stats })
}

/// A finished texture. Its fields are those of [`TexturePlan`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MadeTexture {
    /// The KTX2 or DDS file.
    pub file: Vec<u8>,
    /// What the GPU is given.
    pub format: TextureFormat,
    /// Of the top level.
    pub shape: Shape,
    /// At least 1.
    pub mip_levels: u32,
    /// Of one face or layer, before any resampling.
    pub source_size: (u32, u32),
    /// The length of all levels with tight rows.
    pub gpu_bytes: u64,
    /// What was mended in its sources, each as a clause that can follow the file's name.
    pub warnings: Vec<String>,
    /// Its error, which is that of the worst face or layer, and what it lost.
    pub stats: ImageStats,
}

/// What a texture will be, known from its files' headers.
pub struct TexturePlan<'a> {
    /// The one asked for, or else the platform's.
    pub encoding: Encoding,
    /// What the GPU is given. A BC1 cut-out that turns out to have no hole is written without alpha.
    pub format: TextureFormat,
    /// Of the top level.
    pub shape: Shape,
    /// At least 1.
    pub mip_levels: u32,
    /// Of one face or layer, before any resampling.
    pub source_size: (u32, u32),
    /// The length of all levels with tight rows.
    pub gpu_bytes: u64,
    /// What was mended in its sources, each as a clause that can follow the file's name.
    pub warnings: Vec<String>,
    options: TextureOptions,
    layers: Layers<'a>,
    /// If each file is one image, and the encoding is not HDR.
    images: Option<Plan>,
}

impl<'a> TexturePlan<'a> {
    /// `files` is one image, or the faces or layers that `options` ask for.
    pub fn new(files: &[&'a [u8]], options: &TextureOptions) -> Result<Self, TextureError> {
        options.check()?;
        let mut layers = Layers::new(files, options)?;
        let encoding = choose_encoding(&layers, options)?;
        let options = TextureOptions { encoding: Some(encoding), ..*options };
        options.check()?;

        let (format, settings) = (options.format(), options.settings());
        layers.fit_to_blocks(format.block().width);
        let (size, _) = settings.stored_size(layers.size, format.block());
        let (shape, mip_levels) =
            (shape(size, &layers, &options)?, settings.mips.level_count(size));
        shape.check(format, mip_levels.into()).map_err(TextureError::unsuitable)?;

        let is_direct = layers.has_one_image_a_file() && !matches!(encoding, Encoding::Hdr(_));
        let images = is_direct.then(|| levels::plan(files, &options)).transpose()?;
        Ok(Self {
            encoding,
            format,
            shape,
            mip_levels,
            source_size: layers.size,
            gpu_bytes: (0..mip_levels).map(|level| shape.level_len(format, level)).sum(),
            warnings: images.as_ref().map_or_else(|| layers.warnings.clone(), warnings_of),
            options,
            layers,
            images,
        })
    }

    /// Makes the texture and writes its file, on the threads of the current rayon pool. The error
    /// is that of the worst face or layer. [`Hooks::cache`] does not keep HDR textures.
    pub fn write(
        &self,
        hooks: Hooks<'_>,
        out: &mut (dyn Write + Send),
    ) -> Result<ImageStats, TextureError> {
        let (start, Self { layers, options, .. }) = (Instant::now(), self);
        let finish = &mut |levels: &[&[u8]]| options.container.write(&self.texture(levels)?, out);
        let stats = match (&self.images, self.encoding) {
            (Some(plan), _) => levels::of_plan(plan, &layers.files, hooks, finish),
            (None, Encoding::Hdr(encoding)) => {
                let stored = (encoding, self.shape, self.mip_levels);
                levels::of_floats(layers, options, stored, hooks, finish)
            }
            (None, _) => levels::of_cubes(layers, options, hooks, finish),
        }?;
        Ok(ImageStats { time: start.elapsed(), ..stats })
    }

    fn texture<'levels>(&self, levels: &[&'levels [u8]]) -> io::Result<Texture<'levels>> {
        let is_solid = || !levels.iter().any(|level| bc1_has_holes(level));
        let format = match self.format {
            TextureFormat::BC1_RGBA_SRGB if is_solid() => TextureFormat::BC1_RGB_SRGB,
            format => format,
        };
        let mut meaning = Meaning::default();
        meaning.source_size = Some(self.source_size).filter(|_| self.options.stand_in);
        let texture = Texture::new(format, self.shape, levels.iter().copied());
        Ok(texture.map_err(io::Error::other)?.with_meaning(meaning))
    }
}

impl fmt::Debug for TexturePlan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TexturePlan");
        fields.field("format", &self.format).field("shape", &self.shape).finish_non_exhaustive()
    }
}

fn choose_encoding(
    layers: &Layers<'_>,
    options: &TextureOptions,
) -> Result<Encoding, TextureError> {
    match (options.encoding, layers.has_hdr()) {
        (_, false) | (Some(Encoding::Hdr(_)), _) => Ok(options.ldr_encoding()),
        (None, true) if layers.has_translucent_hdr() => Ok(HdrEncoding::Half.into()),
        (None, true) => Ok(options.hdr_default().into()),
        (Some(asked), true) => Err(TextureError::Unsuitable(format!(
            "{} would clip an HDR image at 1; use the format bc6h, rgb9e5 or rgba16f",
            asked.name()
        ))),
    }
}

fn shape(
    (width, height): (u32, u32),
    layers: &Layers<'_>,
    &TextureOptions { cube, array, .. }: &TextureOptions,
) -> Result<Shape, TextureError> {
    let (count, faces) = (layers.count(), if cube { 6 } else { 1 });
    if !count.is_multiple_of(faces) {
        let cause = format!("a cube map takes six square images, not {count}");
        Err(TextureError::Unsuitable(cause))
    } else if count > faces && !array {
        let (count, what) = (count / faces, if cube { "cube maps" } else { "images" });
        Err(TextureError::Unsuitable(format!("{count} {what} make one texture only as an array")))
    } else {
        let layers = array.then_some((count / faces) as u32);
        Ok(Shape { layers, cube, ..Shape::flat(width, height) })
    }
}

fn warnings_of(plan: &Plan) -> Vec<String> {
    let count = plan.image_of_recipe.len();
    let each = plan.images.iter().flat_map(|image| {
        image.warnings.iter().map(move |warning| about(image.source, count, warning))
    });
    each.collect()
}
