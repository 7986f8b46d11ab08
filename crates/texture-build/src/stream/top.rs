//! Rows of the top level, from rows of the sources.

use std::mem::swap;
use std::ops::Range;

use bcn_encode::{Error, Resizer};

use super::strip::{Strip, Strips};
use crate::image::PlannedImage;
use crate::recipe::{INPUTS, Shader};

/// The sources are brought to the size of the largest, combined, and brought to the stored size.
pub(super) struct Top<'a> {
    image: &'a PlannedImage,
    to_common_size: [Option<Resizer>; INPUTS],
    shader: Shader,
    to_stored_size: Option<Resizer>,
}

impl<'a> Top<'a> {
    pub fn new(image: &'a PlannedImage) -> Result<Self, Error> {
        let (recipe, common) = (&image.recipe, image.source_size);
        let resizer =
            |filter, from, to| (from != to).then(|| Resizer::new(filter, from, to)).transpose();
        let mut to_common_size = [const { None }; INPUTS];
        for (index, input) in image.inputs.iter().enumerate() {
            let size = input.as_ref().map_or(common, |input| input.size());
            to_common_size[index] = resizer(recipe.input_filter(index), size, common)?;
        }
        let has_alpha = image.inputs[0].as_ref().is_some_and(|input| input.info.has_alpha);
        Ok(Self {
            image,
            to_common_size,
            shader: Shader::new(recipe.texels, recipe.alpha, has_alpha),
            to_stored_size: resizer(recipe.top_filter(), common, (image.width, image.height))?,
        })
    }

    /// The rows of an input that `rows` of the top level are made from.
    pub fn input_rows(&self, input: usize, rows: Range<u32>) -> Range<u32> {
        through(&self.to_common_size[input], through(&self.to_stored_size, rows))
    }

    /// Leaves in the first strip the rows that `rows` are resampled from, at the sources' size.
    pub fn combine(&self, rows: Range<u32>, Strips { inputs, spare }: &mut Strips) {
        let (width, rows) = (self.image.source_size.0, through(&self.to_stored_size, rows));
        let used = self.image.recipe.texels.input_count();
        for (index, strip) in inputs.iter_mut().enumerate().take(used) {
            if self.image.inputs[index].is_none() {
                strip.reset(width, rows.clone()).fill(255);
            }
            resize(strip, &self.to_common_size[index], width, rows.clone(), spare);
        }
        let [first, second, third] = inputs.each_mut().map(Strip::all_mut);
        self.shader.apply(first, second, third);
    }

    /// After [`combine`](Self::combine), leaves `rows` themselves in the first strip.
    pub fn resample(&self, rows: Range<u32>, Strips { inputs: [strip, ..], spare }: &mut Strips) {
        resize(strip, &self.to_stored_size, self.image.width, rows, spare);
    }
}

fn through(resizer: &Option<Resizer>, rows: Range<u32>) -> Range<u32> {
    resizer.as_ref().map_or(rows.clone(), |resizer| resizer.source_rows(rows))
}

fn resize(
    strip: &mut Strip,
    resizer: &Option<Resizer>,
    width: u32,
    rows: Range<u32>,
    spare: &mut Strip,
) {
    if let Some(resizer) = resizer {
        spare.resize_from(strip, resizer, width, rows);
        swap(strip, spare);
    }
}
