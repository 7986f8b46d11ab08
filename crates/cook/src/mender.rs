//! Checks a cached model only when its bytes are needed, so that an unchanged build reads none.

use std::sync::{Mutex, PoisonError};

use crate::Error;
use crate::model::{Converter, Model};
use crate::output::Item;
use crate::plan::Plan;

pub(crate) struct Mender<'a> {
    converter: &'a Converter<'a>,
    plan: &'a Plan<'a>,
    mended: Mutex<Vec<Model>>,
}

impl<'a> Mender<'a> {
    pub fn new(converter: &'a Converter<'a>, plan: &'a Plan<'a>) -> Self {
        Self { converter, plan, mended: Mutex::default() }
    }

    /// If `item` is a model whose file in the cache is damaged, converts it again.
    pub fn ensure_whole(&self, item: &Item<'_>) -> Result<(), Error> {
        let source = self.plan.models.get(item.path);
        let Some(source) = source.filter(|_| !item.hash.is_of_file(&item.disk_path)) else {
            return Ok(());
        };
        let model = self.converter.model_anew(source, item.path)?;
        if model.record.hash != item.hash {
            let reason = "came from another converter and has now been replaced; build again";
            return Err(Error::refused(&item.disk_path, reason));
        }
        self.mended.lock().unwrap_or_else(PoisonError::into_inner).push(model);
        Ok(())
    }

    /// Swaps in the models that were converted again, so that the report tells of that work.
    pub fn update(self, models: &mut [Model]) {
        for model in self.mended.into_inner().unwrap_or_else(PoisonError::into_inner) {
            if let Some(damaged) = models.iter_mut().find(|old| old.disk_path == model.disk_path) {
                *damaged = model;
            }
        }
    }
}
