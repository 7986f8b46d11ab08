//! The products of a watch's last build, which stand in for those whose sources are broken.

use std::collections::{HashMap, HashSet};

use super::definition::Step;
use super::product::{Product, ProductFile};
use crate::project::Project;

/// By source. Copies are not kept, as their bytes are the source's.
#[derive(Debug, Default)]
pub(crate) struct LastGood(HashMap<String, Kept>);

#[derive(Debug)]
struct Kept {
    inputs: Vec<String>,
    file: ProductFile,
}

impl LastGood {
    pub fn of(products: &[Product<'_>]) -> Self {
        let kept = products.iter().filter(|product| !product.step.is_copy()).map(|product| {
            let inputs = product.step.inputs.iter().map(ToString::to_string).collect();
            (product.step.source.to_owned(), Kept { inputs, file: product.file.clone() })
        });
        Self(kept.collect())
    }

    /// A source that cannot be read names no side files, which would then ship by themselves.
    pub fn restore_inputs<'a>(&self, step: &mut Step<'a>, project: &Project<'a>) {
        if let Some(kept) = self.0.get(step.source)
            && !project.graph.has_links_of(step.source)
        {
            let found =
                kept.inputs.iter().flat_map(|it| project.assets.binary_search(&it.as_str()));
            step.inputs.extend(found.map(|at| project.assets[at]));
        }
    }

    /// A product for each of `steps`: the new one, or the last good one if it reads a `broken` file.
    pub fn stand_in<'a>(
        &self,
        steps: &'a [Step<'a>],
        mut products: Vec<Product<'a>>,
        broken: &HashSet<String>,
    ) -> Vec<Product<'a>> {
        products.retain(|product| !product.step.reads_any(broken));
        products.extend(steps.iter().filter(|step| step.reads_any(broken)).filter_map(|step| {
            let file = self.0.get(step.source)?.file.clone();
            // A prune may have taken it.
            file.disk_path.is_file().then_some(Product { step, file, work: None })
        }));
        products.sort_by(|a, b| a.path().cmp(b.path()));
        products
    }
}
