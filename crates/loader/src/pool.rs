//! The queue of jobs behind a loader, and the rules for who runs them and who may wait.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::task::Waker;
use std::thread::{self, ThreadId};

use crate::Progress;
use crate::sync::{lock, wait_while};

const QUEUE_CAPACITY: usize = 256;

/// A job's place in the order of submission.
pub(crate) type JobId = usize;

/// A load of any type. The pool calls each step once, in this order.
pub(crate) trait Job: Send {
    /// Reads and decodes, and says whether that succeeded.
    fn decode(&mut self) -> bool;
    /// Makes the handle ready. It runs under the pool's lock, so that handles and the progress counts always agree.
    fn publish(&mut self) -> Option<Waker>;
}

/// What submitting does when the queue is full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenFull {
    Block,
    Grow,
}

#[derive(Default)]
pub(crate) struct Pool {
    state: Mutex<State>,
    job_queued: Condvar,
    room_made: Condvar,
    all_done: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<(JobId, Box<dyn Job>)>,
    /// The threads that are inside a job, once for each job.
    busy: Vec<ThreadId>,
    progress: Progress,
    has_workers: bool,
    closed: bool,
}

impl State {
    fn caller_is_decoder(&self) -> bool {
        self.busy.contains(&thread::current().id())
    }

    /// Whether waiting for a worker could mean waiting for ever.
    fn caller_must_help(&self) -> bool {
        !self.has_workers || self.caller_is_decoder()
    }
}

impl Pool {
    pub fn set_has_workers(&self) {
        lock(&self.state).has_workers = true;
    }

    pub fn progress(&self) -> Progress {
        lock(&self.state).progress
    }

    pub fn caller_is_decoder(&self) -> bool {
        lock(&self.state).caller_is_decoder()
    }

    /// `None` if the pool is closed.
    pub fn submit(&self, job: Box<dyn Job>, when_full: WhenFull) -> Option<JobId> {
        let mut state = lock(&self.state);
        if when_full == WhenFull::Block && !state.caller_must_help() {
            state = wait_while(&self.room_made, state, |state| {
                state.queue.len() >= QUEUE_CAPACITY && !state.closed
            });
        }
        if state.closed {
            return None;
        }
        let id = state.progress.total;
        state.progress.total += 1;
        state.queue.push_back((id, job));
        self.job_queued.notify_one();
        Some(id)
    }

    /// A worker's life: runs jobs until the pool is closed and empty.
    pub fn work(&self) {
        loop {
            let state = wait_while(&self.job_queued, lock(&self.state), |state| {
                state.queue.is_empty() && !state.closed
            });
            if !self.run(state, 0) {
                return;
            }
        }
    }

    /// Runs up to `limit` jobs on this thread if there is no worker to do it.
    pub fn pump(&self, limit: usize) -> usize {
        let run_one = || {
            let state = lock(&self.state);
            !state.has_workers && self.run(state, 0)
        };
        (0..limit).take_while(|_| run_one()).count()
    }

    /// Runs job `id` on this thread if it is still queued and no worker can be counted on to take it.
    pub fn help(&self, id: JobId) {
        let state = lock(&self.state);
        if state.caller_must_help()
            && let Ok(position) = state.queue.binary_search_by_key(&id, |(id, _)| *id)
        {
            self.run(state, position);
        }
    }

    pub fn wait(&self) {
        if self.caller_is_decoder() {
            return;
        }
        self.pump(usize::MAX);
        drop(wait_while(&self.all_done, lock(&self.state), |state| {
            !state.busy.is_empty() || (state.has_workers && !state.queue.is_empty())
        }));
    }

    pub fn close(&self) {
        lock(&self.state).closed = true;
        self.job_queued.notify_all();
        self.room_made.notify_all();
    }

    /// Runs the job at `position` in the queue, without the lock. False if there is none.
    fn run(&self, mut state: MutexGuard<'_, State>, position: usize) -> bool {
        let Some((_, mut job)) = state.queue.remove(position) else { return false };
        let this_thread = thread::current().id();
        state.busy.push(this_thread);
        self.room_made.notify_one();
        drop(state);

        let succeeded = job.decode();

        let mut state = lock(&self.state);
        let waker = job.publish();
        state.progress.done += 1;
        state.progress.failed += usize::from(!succeeded);
        if let Some(position) = state.busy.iter().position(|&thread| thread == this_thread) {
            state.busy.swap_remove(position);
        }
        if state.busy.is_empty() {
            self.all_done.notify_all();
        }
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
        true
    }
}
