//! Checks a cached product only when its bytes are needed, so that an unchanged build reads none.

use std::sync::{Mutex, PoisonError};

use lysa_diagnostics::Error;

use super::product::{Product, Work};
use super::runner::Runner;

pub(crate) struct CacheRepair<'a> {
    runner: &'a Runner<'a>,
    done: Mutex<Vec<Work>>,
}

impl<'a> CacheRepair<'a> {
    pub fn new(runner: &'a Runner<'a>) -> Self {
        Self { runner, done: Mutex::default() }
    }

    /// Makes `product` again if its file in the cache is damaged, and says whether it was.
    pub fn ensure_whole(&self, product: &Product<'_>) -> Result<bool, Error> {
        let (Product { step, file, work }, stop) = (product, &self.runner.request.stop);
        let Some(maker) = &step.maker else { return Ok(false) };
        if work.is_some() || file.hash.is_of_file(&file.disk_path, stop) {
            return Ok(false);
        }
        stop.check()?;
        let (hash, work) = self.runner.remake(step, &**maker)?;
        if hash != file.hash {
            let reason = "came from another converter and has been replaced; build again";
            return Err(Error::refused(&file.disk_path, reason));
        }
        self.done.lock().unwrap_or_else(PoisonError::into_inner).push(work);
        Ok(true)
    }

    /// The work that the repairs took, for the report.
    pub fn finish(&self) -> Vec<Work> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner).split_off(0);
        done.sort_by(|a, b| a.product.what.cmp(&b.product.what));
        done
    }
}
