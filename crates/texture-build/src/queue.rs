//! Several images at once, written in order.
//!
//! A fixed number of workspaces circulates. Each takes the next image, and waits in the queue until
//! the images before it are written, so memory does not grow with the number of images. No thread
//! ever waits for its turn: it goes on to help with the images still under way.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::Scope;

use crate::hooks::{EncodeError, Hooks, ImageStats, WriteImage};
use crate::image::PlannedImage;
use crate::job::{self, Workspace};
use crate::memory::lock;
use crate::source::{Sources, Stop};
use crate::stream::{Job, StripPool};

pub(crate) fn run<E: Send>(
    images: &[PlannedImage],
    sources: &Sources<'_>,
    hooks: Hooks<'_>,
    write: &mut WriteImage<'_, E>,
) -> Result<Vec<ImageStats>, EncodeError<E>> {
    let pipeline = Pipeline {
        images,
        sources,
        hooks,
        next_image: AtomicUsize::new(0),
        first_failure: AtomicUsize::new(usize::MAX),
        blocks_done: AtomicU64::new(0),
        block_total: images.iter().map(PlannedImage::block_count).sum(),
        strips: StripPool::default(),
        queue: Mutex::new(Queue { write, waiting: BTreeMap::new(), outcome: Ok(Vec::new()) }),
    };
    // One image's decoder feeds several encoders, so many threads need fewer images than that.
    let threads = rayon::current_num_threads();
    rayon::scope(|scope| {
        for _ in 0..threads.min((threads / 2).max(4)) {
            pipeline.start_next(scope, Workspace::default());
        }
    });
    std::mem::replace(&mut lock(&pipeline.queue).outcome, Ok(Vec::new()))
}

struct Pipeline<'a, 'source, 'write, E> {
    images: &'a [PlannedImage],
    sources: &'a Sources<'source>,
    hooks: Hooks<'a>,
    next_image: AtomicUsize,
    /// Later images stop. Earlier ones go on, so that the error reported never depends on timing.
    first_failure: AtomicUsize,
    blocks_done: AtomicU64,
    block_total: u64,
    strips: StripPool,
    queue: Mutex<Queue<'a, 'write, E>>,
}

struct Queue<'a, 'write, E> {
    write: &'a mut WriteImage<'write, E>,
    waiting: BTreeMap<usize, (Workspace, Result<ImageStats, Stop>)>,
    /// The statistics of the images written so far.
    outcome: Result<Vec<ImageStats>, EncodeError<E>>,
}

impl<E: Send> Pipeline<'_, '_, '_, E> {
    fn start_next<'scope>(&'scope self, scope: &Scope<'scope>, mut workspace: Workspace) {
        scope.spawn(move |scope| {
            let index = self.next_image.fetch_add(1, Relaxed);
            if index >= self.images.len().min(self.first_failure.load(Relaxed)) {
                return;
            }
            let job = Job {
                image: &self.images[index],
                sources: self.sources,
                hooks: self.hooks,
                progress: &|blocks| self.report(index, blocks),
                strips: &self.strips,
            };
            let made = job::run(&job, &mut workspace);
            if made.is_err() {
                self.first_failure.fetch_min(index, Relaxed);
            }
            let mut queue = lock(&self.queue);
            queue.waiting.insert(index, (workspace, made));
            while let Some(workspace) = queue.write_next(self.images) {
                self.start_next(scope, workspace);
            }
            if queue.outcome.is_err() {
                self.first_failure.store(0, Relaxed);
            }
        });
    }

    fn report(&self, index: usize, blocks: usize) -> ControlFlow<()> {
        if let Some(progress) = self.hooks.progress {
            let blocks = blocks as u64;
            progress(self.blocks_done.fetch_add(blocks, Relaxed) + blocks, self.block_total);
        }
        match !self.hooks.is_cancelled() && index < self.first_failure.load(Relaxed) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    }
}

impl<E> Queue<'_, '_, E> {
    /// Writes the image whose turn it is, if it is ready, and returns its workspace.
    fn write_next(&mut self, images: &[PlannedImage]) -> Option<Workspace> {
        let written = self.outcome.as_mut().ok()?;
        let (workspace, made) = self.waiting.remove(&written.len())?;
        let image = &images[written.len()];
        let stats = made
            .map_err(|stop| EncodeError::new(stop, image.source, image.source_size))
            .and_then(|stats| {
                let levels: Vec<&[u8]> =
                    image.level_ranges().map(|at| &workspace.blocks[at]).collect();
                let bytes = (self.write)(image.format, &levels).map_err(EncodeError::Write)?;
                Ok(ImageStats { bytes, ..stats })
            });
        match stats {
            Ok(stats) => {
                written.push(stats);
                Some(workspace)
            }
            Err(error) => {
                self.outcome = Err(error);
                None
            }
        }
    }
}
