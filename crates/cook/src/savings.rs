//! What a rule would save on the images that have none.

use std::cmp::Reverse;
use std::fs;

use lysa_convert::Target;
use lysa_texture_build::{Encoding, HdrEncoding, TexturePlan};
use rayon::prelude::*;

use crate::project::Sources;
use crate::report::ImageSaving;
use crate::step::default_texture_options;

/// The largest first. An image that cannot be read has none, as no rule could cook it.
pub(crate) fn estimate(sources: &Sources, images: &[&str], target: Target) -> Vec<ImageSaving> {
    let mut savings: Vec<_> =
        images.par_iter().filter_map(|image| saving(sources, image, target)).collect();
    savings.sort_by_key(|saving| Reverse(saving.saved_bytes()));
    savings
}

fn saving(sources: &Sources, image: &str, target: Target) -> Option<ImageSaving> {
    let file = fs::read(sources.disk_path(image)).ok()?;
    let (files, mut options) = ([file.as_slice()], default_texture_options(target));
    let cooked = TexturePlan::new(&files, &options).ok()?;
    options.encoding = Some(match cooked.encoding {
        Encoding::Hdr(_) => Encoding::Hdr(HdrEncoding::Half),
        _ => Encoding::Rgba8,
    });
    Some(ImageSaving {
        path: image.to_owned(),
        size: cooked.source_size,
        gpu_bytes: TexturePlan::new(&files, &options).ok()?.gpu_bytes,
        format: cooked.format.to_string(),
        cooked_gpu_bytes: cooked.gpu_bytes,
    })
}
