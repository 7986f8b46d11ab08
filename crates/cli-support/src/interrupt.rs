//! Ctrl-C as a request to stop, so that work in progress is dropped in order.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The number of the signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C and `SIGTERM` set the returned flag; a second one ends the program at once.
///
/// The work should then return an error soon. [`run`](crate::run) does not print it, and ends the
/// program by that signal, so that a calling shell or Make stops too.
pub fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&stop))?;
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
        flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

pub(crate) fn die_if_interrupted() {
    if let signal @ 1.. = CAUGHT.load(Ordering::SeqCst) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
}
