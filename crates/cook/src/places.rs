//! Where a build reads and writes, and the arrangements that would destroy something.

use std::io;
use std::path::{self, Path, PathBuf};

use crate::cache::Cache;
use crate::error::{Doing, Error};
use crate::sources::Sources;
use crate::{Cook, Report};

#[derive(Debug)]
pub(crate) struct Places {
    assets: PathBuf,
    follow_links: bool,
    /// Absolute and free of links.
    pub output: PathBuf,
    /// Everything that the build writes. Any of it may lie among the assets without being one.
    written: Vec<PathBuf>,
}

impl Places {
    pub fn of(cook: &Cook) -> Result<Self, Error> {
        let check = &cook.check;
        let assets = check.folder.canonicalize().doing("open the asset folder", &check.folder)?;
        let output = resolve(&cook.folder)?;
        let outside = cook.outside_inputs();
        let inputs = [&check.folder].into_iter().chain(&outside);
        let inputs: Vec<PathBuf> = inputs.map(|input| resolve(input)).collect::<Result<_, _>>()?;

        let mut written = Vec::new();
        for path in [&cook.folder].into_iter().chain(&cook.cache).chain(&cook.reports) {
            let place = resolve(path)?;
            if let Some(input) = inputs.iter().find(|input| input.starts_with(&place)) {
                let reason = format!("is or holds the input {}; name another", input.display());
                return Err(Error::refused(path, reason));
            }
            if !written.is_empty() && place.starts_with(&output) {
                let reason = "lies in the output folder, which is replaced whole; keep it outside";
                return Err(Error::refused(path, reason));
            }
            written.push(place);
        }
        if let Some(cache) = &cook.cache
            && resolve(cache)?.starts_with(&assets)
            && Cache::is_foreign(cache)
        {
            let reason = "holds assets, which a cache would hide; give it a folder of its own";
            return Err(Error::refused(cache, reason));
        }
        for report in &cook.reports {
            if is_reached_through(&assets, report) && Report::would_destroy(report) {
                return Err(Error::refused(report, "is an asset, not a report; name another file"));
            }
        }
        Ok(Self { assets, follow_links: check.follow_links, output, written })
    }

    pub fn scan(&self) -> Result<Sources, Error> {
        Sources::scan(&self.assets, self.follow_links, &self.written)
    }
}

/// Whether `path` leads into `folder` at any step, even if a link there then leads out again.
pub(crate) fn is_reached_through(folder: &Path, path: &Path) -> bool {
    let Ok(path) = path::absolute(path) else { return false };
    // What lies before a `..` is left again.
    let mut steps = path.ancestors().filter(|step| {
        path.strip_prefix(step).is_ok_and(|rest| rest.iter().all(|name| name != ".."))
    });
    steps.any(|step| step.canonicalize().is_ok_and(|place| place.starts_with(folder)))
}

/// Like `canonicalize`, for a path whose last names need not exist yet.
fn resolve(path: &Path) -> Result<PathBuf, Error> {
    fn from_absolute(path: &Path) -> io::Result<PathBuf> {
        path.canonicalize().or_else(|error| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => Ok(from_absolute(parent)?.join(name)),
            _ => Err(error),
        })
    }
    path::absolute(path).and_then(|absolute| from_absolute(&absolute)).doing("find", path)
}
