//! The output's images: what the materials ask for, put to the texture pipeline.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Seek, Write};

use lysa_assets_format::write::{self, Writer};
use lysa_gltf_import::{Filter, Image, Texture};
use lysa_texture_build::{EncodeError, Plan, Recipe, SourceFault};

use crate::error::{Error, ImageFault, Result, write_failure};
use crate::loss::{LossKind, Losses, label};
use crate::options::{Hooks, Options};
use crate::report::{ImageReport, Note, Role};

/// An image that a material's slot asks for.
pub(crate) struct Request {
    pub role: Role,
    pub recipe: Recipe,
    pub texture: Texture,
    /// The factor that is baked into a plain base colour image.
    pub tint: Option<[f32; 4]>,
}

impl Request {
    pub fn new(role: Role, texture: Texture, recipe: Recipe) -> Self {
        let recipe = recipe.nearest(texture.sampler.mag_filter == Filter::Nearest);
        Self { role, recipe, texture, tint: None }
    }
}

pub(crate) struct Images {
    sources: Vec<Image>,
    pub requests: Vec<Request>,
    plan: Plan,
}

impl Images {
    pub fn plan(
        sources: Vec<Image>,
        requests: Vec<Request>,
        options: &Options,
        losses: &mut Losses,
    ) -> Result<Self> {
        let recipes: Vec<_> = requests.iter().map(|request| request.recipe).collect();
        let plan =
            Plan::new(&recipes, &|source| fetch(&sources[source]), options.texture_settings())
                .map_err(|faults| failure(&sources, faults))?;

        for image in &plan.images {
            let (name, (width, height)) = (label_of(&sources[image.source]), image.source_size);
            // No size in common use suits ASTC's larger blocks, so only an odd one is worth a word.
            let is_odd = width % 4 != 0 || height % 4 != 0;
            if !image.capped && is_odd && (width, height) != (image.width, image.height) {
                let item = format!("{name} ({width}x{height} to {}x{})", image.width, image.height);
                losses.lost(LossKind::Resampled, item);
            }
            for warning in &image.warnings {
                losses.lost(LossKind::Mended, format!("{name}: {warning}"));
            }
        }
        Ok(Self { sources, requests, plan })
    }

    pub fn image_of(&self, request: usize) -> usize {
        self.plan.image_of_recipe[request]
    }

    pub fn record(&self, index: usize) -> write::Image<'_> {
        let image = &self.plan.images[index];
        write::Image {
            name: name_of(&self.sources[image.source]),
            width: image.width,
            height: image.height,
            level_count: image.mip_levels,
        }
    }

    /// A note for each source that tints have multiplied in `reports`, which starts with image 0.
    pub fn notes(&self, reports: &[ImageReport]) -> Vec<Note> {
        let mut copies: BTreeMap<usize, BTreeMap<[u32; 4], usize>> = BTreeMap::new();
        for (request, &image) in self.requests.iter().zip(&self.plan.image_of_recipe) {
            if let Some(tint) = request.tint.filter(|_| image < reports.len()) {
                copies
                    .entry(request.texture.image)
                    .or_default()
                    .insert(tint.map(f32::to_bits), image);
            }
        }
        let copies = (copies.into_iter())
            .map(|(source, tints)| (source, BTreeSet::from_iter(tints.into_values())))
            .filter(|(_, images)| images.len() > 1);
        let notes = copies.map(|(source, images)| Note::Tints {
            image: label_of(&self.sources[source]),
            copies: images.len(),
            bytes: images.iter().map(|&image| reports[image].bytes).sum(),
        });
        notes.collect()
    }

    /// The first `of_lysa` images are those of Lysa's view, which come last in the file.
    pub fn write<W: Write + Seek + Send>(
        &mut self,
        of_lysa: usize,
        writer: &mut Writer<W>,
        Hooks { progress, cancel, cache, compare }: Hooks<'_>,
    ) -> Result<Vec<ImageReport>> {
        self.plan.images.rotate_left(of_lysa);
        let outcome = self.plan.encode(
            &|source| fetch(&self.sources[source]),
            lysa_texture_build::Hooks { progress, cancel, cache, compare, measure: false },
            &mut |format, levels| writer.write_image(format, levels),
        );
        self.plan.images.rotate_right(of_lysa);
        let mut stats = outcome.map_err(|error| match error {
            EncodeError::Source(fault) => failure(&self.sources, vec![fault]),
            EncodeError::Cancelled => Error::Cancelled,
            EncodeError::Write(error) => write_failure(error),
        })?;
        stats.rotate_right(of_lysa);
        let reports = stats.into_iter().enumerate().map(|(index, stats)| {
            let image = &self.plan.images[index];
            let source = &self.sources[image.source];
            ImageReport {
                name: name_of(source).to_owned(),
                source_path: source.path.clone(),
                source_bytes: source.data.len(),
                source_size: image.source_size,
                role: self.requests[image.first_recipe].role,
                format: image.format.into(),
                size: (image.width, image.height),
                mip_levels: image.mip_levels,
                bytes: stats.bytes,
                time: stats.time,
                cached: stats.cached,
                capped: image.capped,
                promoted: image.promoted,
                comparison: stats.comparison,
            }
        });
        Ok(reports.collect())
    }
}

fn fetch(image: &Image) -> Result<Cow<'static, [u8]>, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Vec::from(image.data.read()?).into())
}

/// Its own name, else that of its file.
fn name_of(image: &Image) -> &str {
    let file_name = image.path.as_deref().and_then(|path| path.rsplit('/').next());
    file_name.filter(|_| image.name.is_empty()).unwrap_or(&image.name)
}

fn label_of(image: &Image) -> String {
    label(name_of(image), "images", image.source_index)
}

fn failure(sources: &[Image], faults: Vec<SourceFault>) -> Error {
    let faults = faults.into_iter().map(|SourceFault { source, cause }| {
        let Image { name, path, source_index, .. } = &sources[source];
        let name = path.as_ref().unwrap_or(name).clone();
        ImageFault { json_path: format!("images[{source_index}]"), name, cause }
    });
    Error::Images(faults.collect())
}
