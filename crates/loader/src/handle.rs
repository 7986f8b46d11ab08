//! One load, from its submission to its result.

use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex};
use std::task::{Context, Poll, Waker};

use crate::pool::{Job, JobId, Pool, WhenFull};
use crate::sync::{lock, wait_while};
use crate::{Error, ErrorKind, Result};

/// A pending or finished load. Poll it each frame, [`wait`](Self::wait) for it, or `.await` it on any executor.
///
/// Dropping it does not cancel the load.
#[must_use = "the result of the load is only in the handle"]
pub struct Handle<T> {
    name: String,
    slot: Arc<Slot<T>>,
    job: Option<(Arc<Pool>, JobId)>,
}

struct Slot<T> {
    state: Mutex<State<T>>,
    finished: Condvar,
}

enum State<T> {
    Pending(Option<Waker>),
    /// `None` once the result is taken.
    Finished(Option<Result<T>>),
}

impl<T: Send + 'static> Handle<T> {
    pub(crate) fn submit(
        pool: &Arc<Pool>,
        name: &str,
        when_full: WhenFull,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Self {
        let slot =
            Arc::new(Slot { state: Mutex::new(State::Pending(None)), finished: Condvar::new() });
        let id = pool.submit(
            Box::new(Load { work: Some(work), result: None, slot: slot.clone() }),
            when_full,
        );
        if id.is_none() {
            let closed = Error::new(name, ErrorKind::Closed, "the loader is closed");
            *lock(&slot.state) = State::Finished(Some(Err(closed)));
        }
        Self { name: name.to_owned(), slot, job: id.map(|id| (pool.clone(), id)) }
    }
}

impl<T> Handle<T> {
    /// The name that was submitted.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the load has finished, successfully or not.
    pub fn is_ready(&self) -> bool {
        matches!(*lock(&self.slot.state), State::Finished(_))
    }

    /// The result, the first time that this is called after the load has finished. It never waits.
    pub fn try_take(&mut self) -> Option<Result<T>> {
        match &mut *lock(&self.slot.state) {
            State::Pending(_) => None,
            State::Finished(result) => result.take(),
        }
    }

    /// Waits for the result. Without workers, or inside another decoder, it runs a load that has not started.
    pub fn wait(mut self) -> Result<T> {
        self.help();
        drop(wait_while(&self.slot.finished, lock(&self.slot.state), |state| {
            matches!(state, State::Pending(_))
        }));
        self.try_take().unwrap_or_else(|| Err(self.taken()))
    }

    fn help(&self) {
        if let Some((pool, id)) = &self.job {
            pool.help(*id);
        }
    }

    fn taken(&self) -> Error {
        Error::new(&self.name, ErrorKind::Taken, "the result was already taken from this handle")
    }
}

/// Without workers, the first poll runs the load.
impl<T> Future for Handle<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        self.help();
        match &mut *lock(&self.slot.state) {
            State::Pending(waker) => {
                *waker = Some(context.waker().clone());
                Poll::Pending
            }
            State::Finished(result) => {
                Poll::Ready(result.take().unwrap_or_else(|| Err(self.taken())))
            }
        }
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("name", &self.name).field("ready", &self.is_ready()).finish()
    }
}

struct Load<T, F> {
    work: Option<F>,
    result: Option<Result<T>>,
    slot: Arc<Slot<T>>,
}

impl<T: Send, F: FnOnce() -> Result<T> + Send> Job for Load<T, F> {
    fn decode(&mut self) -> bool {
        self.result = self.work.take().map(|work| work());
        matches!(self.result, Some(Ok(_)))
    }

    fn publish(&mut self) -> Option<Waker> {
        let before =
            std::mem::replace(&mut *lock(&self.slot.state), State::Finished(self.result.take()));
        self.slot.finished.notify_all();
        match before {
            State::Pending(waker) => waker,
            State::Finished(_) => None,
        }
    }
}
