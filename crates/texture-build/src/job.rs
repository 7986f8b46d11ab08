//! Making one image, or taking it from the cache.

use std::time::Instant;

use crate::cache;
use crate::compare::Comparer;
use crate::hooks::ImageStats;
use crate::memory::fit;
use crate::source::Stop;
use crate::stream::{self, Held, Job, Pass};

/// The buffers of one image in flight.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The finished levels, back to back.
    pub blocks: Vec<u8>,
    held: Held,
}

pub(crate) fn run(job: &Job<'_, '_>, workspace: &mut Workspace) -> Result<ImageStats, Stop> {
    let (start, Job { image, hooks, .. }, Workspace { blocks, held }) =
        (Instant::now(), job, workspace);
    let hit = hooks.cache.and_then(|cache| cache::fetch(cache, &image.key, image.stored_len()));
    let cached = hit.is_some();
    if let Some(found) = hit {
        *blocks = found;
        let _ = (job.progress)(image.block_count() as usize);
    }
    let blocks_out = fit(blocks, image.stored_len())?;

    let comparer = (hooks.measure || hooks.compare).then(|| Comparer::new(image, hooks.compare));
    let comparer = comparer.transpose()?;
    let mut lost_alpha = false;
    if !cached || comparer.is_some() {
        let pass = Pass { encodes: !cached, comparer: comparer.as_ref() };
        lost_alpha = stream::make(job, pass, blocks_out, held)?.lost_alpha;
    }
    if let Some(cache) = hooks.cache.filter(|_| !cached) {
        cache::store(cache, &image.key, blocks);
    }
    let (fidelity, comparison) = comparer.map(Comparer::finish).transpose()?.unzip();
    let (time, comparison) = (start.elapsed(), comparison.flatten());
    Ok(ImageStats { bytes: 0, time, cached, lost_alpha, clipped: false, fidelity, comparison })
}
