//! Where a build reads and writes, and the arrangements that would destroy something.

use std::io;
use std::path::{self, Path, PathBuf};

use lysa_diagnostics::{Doing, Error};
use lysa_replace::check_is_no_input;

use crate::cache::Cache;
use crate::output::{Previous, Staging};
use crate::page::Page;
use crate::project::Sources;
use crate::report::check_replaceable;
use crate::request::Request;

/// A request whose places are safe to use.
#[derive(Debug)]
pub(crate) struct Site {
    pub request: Request,
    pub staging: Staging,
    /// Everything that the build writes. Any of it may lie among the assets without being one.
    written: Vec<PathBuf>,
}

impl Site {
    pub fn prepare(request: Request) -> Result<Self, Error> {
        let folder = &request.scope.folder;
        let assets = folder.canonicalize().doing("open the asset folder", folder)?;
        let output = resolve(&request.folder)?;
        let mut inputs = vec![assets.clone()];
        for input in outside_inputs(&request) {
            inputs.push(resolve(&input)?);
        }

        let mut written = Vec::new();
        for path in [&request.folder].into_iter().chain(&request.cache).chain(&request.reports) {
            let place = resolve(path)?;
            if let Some(input) = inputs.iter().find(|input| input.starts_with(&place)) {
                let input = dunce::simplified(input).display();
                let reason = format!("is or holds the input {input}; name another");
                return Err(Error::refused(path, reason));
            }
            if !written.is_empty() && place.starts_with(&output) {
                let reason = "lies in the output folder, which is replaced whole; keep it outside";
                return Err(Error::refused(path, reason));
            }
            written.push(place);
        }
        if let Some(cache) = &request.cache
            && resolve(cache)?.starts_with(&assets)
            && Cache::is_foreign(cache)
        {
            let reason = "holds assets, which a cache would hide; give it a folder of its own";
            return Err(Error::refused(cache, reason));
        }
        for report in &request.reports {
            check_is_no_input(report, &inputs)?;
            match check_replaceable(report) {
                Err(_) if is_reached_through(&assets, report) => {
                    let reason = "is an asset, not a report; name another file";
                    return Err(Error::refused(report, reason));
                }
                Err(refusal) if !request.force => return Err(refusal),
                _ => {}
            }
        }
        Previous::list(&request.folder)?;
        let staging = Staging::beside(&output)?;
        written.push(staging.path().to_owned());
        Ok(Self { request, staging, written })
    }

    pub fn scan(&self) -> Result<Sources, Error> {
        Sources::scan(&self.request.scope, &self.written)
    }

    /// Without a folder of the caller's, the cache lasts as long as the site does.
    pub fn open_cache(&self) -> Result<Cache, Error> {
        Cache::open(self.request.cache.as_ref().unwrap_or(&self.staging.path().join("cache")))
    }
}

/// The settings file, the page, and the files that the page inlines or fails to.
pub(crate) fn outside_inputs(request: &Request) -> Vec<PathBuf> {
    let inlined = match request.page().map(|page| Page::read(page)) {
        Some(Ok(page)) => page.inlined,
        Some(Err(Error::Io { path, .. })) => vec![path],
        _ => Vec::new(),
    };
    request.scope.settings.iter().chain(request.page()).cloned().chain(inlined).collect()
}

/// Like `canonicalize`, for a path whose last names need not exist yet.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf, Error> {
    fn from_absolute(path: &Path) -> io::Result<PathBuf> {
        path.canonicalize().or_else(|error| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => Ok(from_absolute(parent)?.join(name)),
            _ => Err(error),
        })
    }
    path::absolute(path).and_then(|absolute| from_absolute(&absolute)).doing("find", path)
}

/// Whether `path` leads into `folder` at any step, even if a link there then leads out again.
fn is_reached_through(folder: &Path, path: &Path) -> bool {
    let Ok(path) = path::absolute(path) else { return false };
    // What lies before a `..` is left again.
    let mut steps = path.ancestors().filter(|step| {
        path.strip_prefix(step).is_ok_and(|rest| rest.iter().all(|name| name != ".."))
    });
    steps.any(|step| step.canonicalize().is_ok_and(|place| place.starts_with(folder)))
}
