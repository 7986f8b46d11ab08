//! What a step gives.

use std::ops::Range;
use std::path::PathBuf;

use super::definition::{Facts, Step};
use crate::hash::Hash;
use crate::report::Rebuilt;

/// One file of the game as it is shipped.
#[derive(Debug)]
pub(crate) struct Product<'a> {
    pub step: &'a Step<'a>,
    pub file: ProductFile,
    /// `None` if it was not made in this build.
    pub work: Option<Work>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProductFile {
    /// In the asset folder for a copy, else in the cache.
    pub disk_path: PathBuf,
    pub hash: Hash,
    pub bytes: u64,
    pub facts: Facts,
}

/// What had to be done for one product, and why.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub product: Rebuilt,
    /// A model's own. A cooked image is its one texture, so it has none.
    pub textures: Vec<Rebuilt>,
    pub textures_encoded: usize,
}

impl Product<'_> {
    pub fn path(&self) -> &str {
        &self.step.product
    }
}

impl ProductFile {
    /// Where each of its textures lies.
    pub fn texture_ranges(&self) -> Vec<Range<u64>> {
        let lens = self.facts.textures.iter().map(|(texture, _)| texture.bytes);
        let start = self.bytes.saturating_sub(lens.clone().sum());
        lens.scan(start, |end, len| Some(std::mem::replace(end, *end + len)..*end)).collect()
    }
}

impl Work {
    pub fn new(product: &str, reason: String, facts: &Facts) -> Self {
        let textures = facts.encoded.iter().filter(|_| facts.model.is_some()).map(|name| Rebuilt {
            what: format!("{product}, texture {name}"),
            reason: "its source or settings are new to the cache, or its entry is damaged".into(),
        });
        Self {
            product: Rebuilt { what: product.to_owned(), reason },
            textures: textures.collect(),
            textures_encoded: facts.encoded.len(),
        }
    }
}
