//! Palettes and pixel art, in which one texel may paint a whole face, are kept as RGBA8.
//!
//! That takes four to eight times the memory of blocks, so only small images are considered. One is
//! kept if its sides would be stretched to whole blocks, or if a trial encoding moves a colour.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::settle::{Surveys, settle};
use crate::encoding::Encoding;
use crate::hooks::Hooks;
use crate::image::PlannedImage;
use crate::job::{self, Workspace};
use crate::settings::Settings;
use crate::source::Sources;
use crate::stream::{Job, StripPool};

const MOST_TEXELS: u32 = 128 * 128;
const MOST_TEXELS_IF_NEAREST: u32 = 512 * 512;
/// Of 255, in any channel of a visible texel.
const MOST_ERROR: u8 = 4;

pub(super) fn keep_small_images(
    images: &mut [PlannedImage],
    sources: &Sources<'_>,
    surveys: &Surveys,
    settings: Settings,
) {
    let small: HashMap<_, _> =
        images.iter().filter(|image| is_small(image)).map(|image| (image.key, image)).collect();
    let changed = small.into_par_iter().filter(|(_, image)| is_visibly_changed(image, sources));
    let changed: HashSet<_> = changed.map(|(key, _)| key).collect();
    let exact = settings.all_in(Encoding::Rgba8);
    for image in images.iter_mut().filter(|image| is_small(image) && changed.contains(&image.key)) {
        *image = settle(image.first_recipe, image.recipe, surveys, exact);
    }
}

fn is_small(image: &PlannedImage) -> bool {
    let most = if image.recipe.nearest { MOST_TEXELS_IF_NEAREST } else { MOST_TEXELS };
    let (width, height) = image.source_size;
    image.format.is_compressed() && !image.capped && width * height <= most
}

fn is_visibly_changed(image: &PlannedImage, sources: &Sources<'_>) -> bool {
    if image.source_size != (image.width, image.height) {
        return true;
    }
    let trial = Job {
        image: &PlannedImage { mip_levels: 1, ..image.clone() },
        sources,
        hooks: Hooks { measure: true, ..Hooks::default() },
        progress: &|_| ControlFlow::Continue(()),
        strips: &StripPool::default(),
    };
    // A damaged source is reported when its turn comes in the real encoding.
    let fidelity =
        job::run(&trial, &mut Workspace::default()).ok().and_then(|stats| stats.fidelity);
    fidelity.is_some_and(|fidelity| fidelity.worst_error > MOST_ERROR)
}
