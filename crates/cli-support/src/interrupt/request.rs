//! An interrupt as a request to stop, so that work in progress is dropped in order.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Inside [`run`](crate::run), makes Ctrl-C, `SIGTERM` and the closing of a Windows console set the
/// returned flag. A second one ends the program at once, as the first does without this call.
///
/// The work should then return an error soon. `run` does not print it, and ends the program as the
/// interrupt would have, so that a calling shell or Make stops too.
pub fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    Ok(Arc::clone(STOP.get_or_init(Arc::default)))
}

/// False if the work cannot be asked, or has been already.
pub(super) fn ask_to_stop() -> bool {
    STOP.get().is_some_and(|stop| !stop.swap(true, Ordering::SeqCst))
}
