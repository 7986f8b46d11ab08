//! Settling each image's format and size, and finding the equal ones, from headers and hashes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bcn_encode::{ENCODER_VERSION, Format};
use lysa_assets_format::{ImageFormat, level_count};
use lysa_pixels::{Info, Reader};
use rayon::prelude::*;

use super::{Alpha, CacheKey, Plan, PlannedImage, Recipe, Settings, SourceFault, Sources};

/// Raise this whenever the same recipe starts to give other pixels, so that caches miss.
pub(crate) const RECIPE_VERSION: u32 = 1;

/// What planning saw of a source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    pub info: Info,
    pub digest: blake3::Hash,
}

pub(super) type Surveys = BTreeMap<usize, Survey>;

pub(super) fn make(
    recipes: &[Recipe],
    sources: &Sources<'_>,
    settings: Settings,
) -> Result<Plan, Vec<SourceFault>> {
    let surveys = survey_all(recipes, sources)?;
    let mut images = Vec::new();
    let mut index_of_key = HashMap::new();
    let image_of_recipe = recipes.iter().enumerate().map(|(index, &recipe)| {
        let image = settle(index, simplify(recipe, &surveys), &surveys, settings);
        *index_of_key.entry(image.key).or_insert_with(|| {
            images.push(image);
            images.len() - 1
        })
    });
    Ok(Plan { image_of_recipe: image_of_recipe.collect(), images, settings, surveys })
}

fn survey_all(recipes: &[Recipe], sources: &Sources<'_>) -> Result<Surveys, Vec<SourceFault>> {
    let survey = |source: usize| {
        let file = sources(source).map_err(|cause| SourceFault { source, cause })?;
        let info = Reader::new(&file).map_err(|cause| SourceFault::new(source, cause))?.info();
        Ok((source, Survey { info, digest: blake3::hash(&file) }))
    };
    let used: BTreeSet<usize> = recipes.iter().flat_map(Recipe::sources).flatten().collect();
    let (surveys, faults): (Surveys, Vec<_>) =
        Vec::from_iter(used).into_par_iter().partition_map(|source| match survey(source) {
            Ok(survey) => rayon::iter::Either::Left(survey),
            Err(fault) => rayon::iter::Either::Right(fault),
        });
    if faults.is_empty() { Ok(surveys) } else { Err(faults) }
}

/// Drops an alpha that can only come out as 255, which allows sharing and BC1.
fn simplify(mut recipe: Recipe, surveys: &Surveys) -> Recipe {
    let (source, factor, alpha) = match &mut recipe {
        Recipe::Color { source, factor, alpha } => (Some(*source), &mut factor[3], alpha),
        Recipe::SpecularColor { material, alpha } => {
            (material.diffuse, &mut material.diffuse_factor[3], alpha)
        }
        _ => return recipe,
    };
    let has_alpha = source.is_some_and(|source| surveys[&source].info.has_alpha);
    let lowest = if has_alpha { 0.0 } else { *factor };
    let matters = match *alpha {
        Alpha::Opaque => false,
        Alpha::Mask { cutoff } => lowest < cutoff,
        Alpha::Blend => lowest < 1.0,
    };
    if !matters {
        (*factor, *alpha) = (1.0, Alpha::Opaque);
    }
    recipe
}

fn settle(index: usize, recipe: Recipe, surveys: &Surveys, settings: Settings) -> PlannedImage {
    let sources = || recipe.sources().into_iter().flatten();
    let source_size = sources()
        .map(|source| surveys[&source].info)
        .fold((1, 1), |(width, height), info| (info.width.max(width), info.height.max(height)));
    let ((width, height), capped) = stored_size(source_size, settings.max_size);
    let promoted = settings.color_format == Format::Bc1 && recipe.alpha() != Alpha::Opaque;
    let (blocks, format) = match settings.color_format {
        _ if !recipe.is_color() => (Format::Bc7, ImageFormat::BC7),
        Format::Bc1 if !promoted => (Format::Bc1, ImageFormat::BC1_SRGB),
        Format::Bc1 | Format::Bc3 => (Format::Bc3, ImageFormat::BC3_SRGB),
        Format::Bc2 => (Format::Bc2, ImageFormat::BC2_SRGB),
        _ => (Format::Bc7, ImageFormat::BC7_SRGB),
    };
    let output = [format.0, settings.quality as u32, width, height];
    PlannedImage {
        first_recipe: index,
        source: sources().next().unwrap_or_default(),
        format,
        width,
        height,
        mip_levels: level_count(width, height),
        source_size,
        capped,
        promoted,
        blocks,
        recipe,
        key: key(recipe, surveys, output),
    }
}

/// Sides grow to whole blocks, which loses no detail, unless `max_size` makes the image shrink.
fn stored_size((width, height): (u32, u32), max_size: Option<u32>) -> ((u32, u32), bool) {
    let limit = (max_size.unwrap_or(u32::MAX) / 4 * 4).max(4);
    let longest = width.max(height);
    if longest <= limit {
        return ((width.next_multiple_of(4), height.next_multiple_of(4)), false);
    }
    let shrink = |side: u32| ((side * limit / longest + 2) / 4 * 4).max(4);
    ((shrink(width), shrink(height)), true)
}

fn key(recipe: Recipe, surveys: &Surveys, output: [u32; 4]) -> CacheKey {
    let (kind, factors) = match recipe {
        Recipe::Color { factor, .. } => (0, factor.to_vec()),
        Recipe::Data { .. } => (1, Vec::new()),
        Recipe::Normal { .. } => (2, Vec::new()),
        Recipe::SpecularColor { material, .. } => (3, material.all_factors()),
        Recipe::SpecularMetalRough { material } => (4, material.all_factors()),
    };
    let alpha = match recipe.alpha() {
        Alpha::Opaque => [0, 0],
        Alpha::Mask { cutoff } => [1, cutoff.to_bits()],
        Alpha::Blend => [2, 0],
    };
    let mut hasher = blake3::Hasher::new();
    let words = [RECIPE_VERSION, ENCODER_VERSION, kind].into_iter().chain(alpha).chain(output);
    for word in words.chain(factors.into_iter().map(f32::to_bits)) {
        hasher.update(&word.to_le_bytes());
    }
    for source in recipe.sources() {
        hasher.update(&source.map_or([0; 32], |source| surveys[&source].digest.into()));
    }
    CacheKey(hasher.finalize().into())
}
