//! Reading and decoding away from the frame.

use std::fmt;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use lysa_vfs::{Bytes, Vfs};

use crate::pool::{Pool, WhenFull};
use crate::sync::lock;
use crate::{BoxError, Handle, Progress, decode};

/// Reads and decodes assets on worker threads, in the order submitted, so that a loading screen keeps drawing.
///
/// A decoder should make CPU data; upload it on the main thread once its handle is ready. Dropping the loader
/// [closes](Self::close) it.
pub struct Loader {
    vfs: Vfs,
    pool: Arc<Pool>,
    workers: Mutex<Vec<JoinHandle<()>>>,
}

impl Loader {
    /// Starts `workers` threads, or one for each CPU if that is 0.
    ///
    /// Where no thread can be started, as on `wasm32-unknown-unknown`, the loader is [threadless](Self::threadless).
    pub fn new(vfs: Vfs, workers: usize) -> Self {
        let loader = Self::threadless(vfs);
        let count = NonZero::new(workers)
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZero::get);
        for number in 0..count {
            let pool = loader.pool.clone();
            let builder = thread::Builder::new().name(format!("asset loader {number}"));
            let Ok(worker) = builder.spawn(move || pool.work()) else { break };
            loader.pool.set_has_workers();
            lock(&loader.workers).push(worker);
        }
        loader
    }

    /// A loader with no threads, for the web and for tests. Loads run in [`pump`](Self::pump), or when waited for.
    pub fn threadless(vfs: Vfs) -> Self {
        Self { vfs, pool: Arc::default(), workers: Mutex::default() }
    }

    /// The file system that loads read from.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Reads `name` and decodes its bytes on a worker.
    ///
    /// While 256 loads wait for a worker this blocks, unless it is called from a decoder or there are no workers.
    /// After [`close`](Self::close) it gives a ready handle with [`ErrorKind::Closed`](crate::ErrorKind::Closed).
    pub fn load<T: Send + 'static, E: Into<BoxError> + 'static>(
        &self,
        name: &str,
        decode: impl FnOnce(Bytes) -> Result<T, E> + Send + 'static,
    ) -> Handle<T> {
        self.load_with(name, decode::of_bytes(decode))
    }

    /// Like [`load`](Self::load), for a decoder that reads the file, and any side files, itself.
    pub fn load_with<T: Send + 'static, E: Into<BoxError>>(
        &self,
        name: &str,
        decode: impl FnOnce(&Vfs, &str) -> Result<T, E> + Send + 'static,
    ) -> Handle<T> {
        self.submit(name, WhenFull::Block, decode)
    }

    /// Like [`load`](Self::load), but it never blocks: the queue grows instead.
    pub fn enqueue<T: Send + 'static, E: Into<BoxError> + 'static>(
        &self,
        name: &str,
        decode: impl FnOnce(Bytes) -> Result<T, E> + Send + 'static,
    ) -> Handle<T> {
        self.enqueue_with(name, decode::of_bytes(decode))
    }

    /// Like [`load_with`](Self::load_with), but it never blocks: the queue grows instead.
    pub fn enqueue_with<T: Send + 'static, E: Into<BoxError>>(
        &self,
        name: &str,
        decode: impl FnOnce(&Vfs, &str) -> Result<T, E> + Send + 'static,
    ) -> Handle<T> {
        self.submit(name, WhenFull::Grow, decode)
    }

    /// The loads finished and requested so far.
    pub fn progress(&self) -> Progress {
        self.pool.progress()
    }

    /// Runs up to `max_loads` waiting loads on this thread, and says how many it ran.
    ///
    /// A loader that has workers leaves the loads to them, so a game can call this each frame on every platform.
    pub fn pump(&self, max_loads: usize) -> usize {
        self.pool.pump(max_loads)
    }

    /// Blocks until every submitted load has finished, and leaves the loader open.
    ///
    /// A decoder cannot wait for itself, so inside one this returns at once.
    pub fn wait(&self) {
        self.pool.wait();
    }

    /// Refuses further loads, finishes the accepted ones and joins the workers. Any thread may call it, repeatedly.
    ///
    /// Inside a decoder it only refuses further loads.
    pub fn close(&self) {
        self.pool.close();
        if self.pool.caller_is_decoder() {
            return;
        }
        self.pool.wait();
        // The lock is held throughout, so that a concurrent call also returns only when all workers are gone.
        for worker in lock(&self.workers)
            .drain(..)
            .filter(|worker| worker.thread().id() != thread::current().id())
        {
            // A worker dies only of a panic in a value's `drop`, which the panic hook has reported.
            let _ = worker.join();
        }
    }

    fn submit<T: Send + 'static, E: Into<BoxError>>(
        &self,
        name: &str,
        when_full: WhenFull,
        decoder: impl FnOnce(&Vfs, &str) -> Result<T, E> + Send + 'static,
    ) -> Handle<T> {
        let (vfs, owned_name) = (self.vfs.clone(), name.to_owned());
        Handle::submit(&self.pool, name, when_full, move || decode::run(&vfs, &owned_name, decoder))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("progress", &self.progress()).finish_non_exhaustive()
    }
}
