use std::collections::{BTreeMap, HashMap};

use bcn_encode::Content;
use rayon::iter::Either;
use rayon::prelude::*;

use super::exact;
use super::settle::{Surveys, settle};
use crate::hooks::{EncodeError, Hooks, ImageStats, WriteImage};
use crate::image::PlannedImage;
use crate::queue;
use crate::recipe::Recipe;
use crate::settings::Settings;
use crate::source::{SourceFault, Sources, Survey};

/// Every image that a list of recipes comes to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    /// In the order of their first recipes.
    pub images: Vec<PlannedImage>,
    /// For each recipe given, its index in `images`.
    pub image_of_recipe: Vec<usize>,
}

impl Plan {
    /// Settles the images from the sources' headers, and from the pixels of the small ones. A
    /// failure lists every faulty source, in order.
    pub fn new(
        recipes: &[Recipe],
        sources: &Sources<'_>,
        settings: Settings,
    ) -> Result<Self, Vec<SourceFault>> {
        let surveys = survey_all(recipes, sources)?;
        let settle = |(index, &recipe)| settle(index, recipe, &surveys, settings);
        let mut all: Vec<_> = recipes.iter().enumerate().map(settle).collect();
        if settings.adaptive {
            exact::keep_small_images(&mut all, sources, &surveys, settings);
        }

        let (mut images, mut index_of_key) = (Vec::new(), HashMap::new());
        let image_of_recipe = all.into_iter().map(|image| {
            *index_of_key.entry(image.key).or_insert_with(|| {
                images.push(image);
                images.len() - 1
            })
        });
        Ok(Self { image_of_recipe: image_of_recipe.collect(), images })
    }

    /// Calls `write` once for each of `images`, in order. Several are made at once, but memory does
    /// not grow with their number.
    pub fn encode<E: Send>(
        &self,
        sources: &Sources<'_>,
        hooks: Hooks<'_>,
        write: &mut WriteImage<'_, E>,
    ) -> Result<Vec<ImageStats>, EncodeError<E>> {
        queue::run(&self.images, sources, hooks, write)
    }
}

fn survey_all(recipes: &[Recipe], sources: &Sources<'_>) -> Result<Surveys, Vec<SourceFault>> {
    let mut is_normal_map = BTreeMap::new();
    for recipe in recipes {
        for &source in recipe.sources.iter().flatten() {
            *is_normal_map.entry(source).or_default() |= recipe.content == Content::Normal;
        }
    }
    let survey = |(source, is_normal)| match Survey::new(sources, source, is_normal) {
        Ok(survey) => Either::Left((source, survey)),
        Err(fault) => Either::Right(fault),
    };
    let (surveys, faults): (Surveys, Vec<_>) = is_normal_map.into_par_iter().partition_map(survey);
    if faults.is_empty() { Ok(surveys) } else { Err(faults) }
}
