//! Signals, heard on a thread because removing files is too much for a signal handler.

use std::sync::OnceLock;
use std::{io, thread};

use lysa_replace::remove_unfinished_then;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::request::ask_to_stop;

static CAUGHT: OnceLock<i32> = OnceLock::new();

pub(crate) fn listen() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let listener = thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            _ = CAUGHT.set(signal);
            if !ask_to_stop() {
                die_if_interrupted();
            }
        }
    });
    listener.map(drop)
}

pub(crate) fn die_if_interrupted() {
    if let Some(&signal) = CAUGHT.get() {
        remove_unfinished_then(|| _ = emulate_default_handler(signal));
    }
}
