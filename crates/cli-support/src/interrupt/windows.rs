//! The console's events: Ctrl-C, Ctrl-Break and closing the window.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, process, thread};

use lysa_replace::remove_unfinished_then;
use windows_sys::Win32::Foundation::{STATUS_CONTROL_C_EXIT, TRUE};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::request::ask_to_stop;

/// A closed console's programs are ended when their handlers return, or after five seconds.
const TIME_TO_STOP: Duration = Duration::from_secs(4);

static CAUGHT: AtomicBool = AtomicBool::new(false);

#[expect(
    unsafe_code,
    reason = "the ctrlc crate leaves no time to clean up when the console closes"
)]
pub(crate) fn listen() -> io::Result<()> {
    // SAFETY: `on_event` lives as long as the process, and may be called on any thread.
    match unsafe { SetConsoleCtrlHandler(Some(on_event), TRUE) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

pub(crate) fn die_if_interrupted() {
    if CAUGHT.load(Ordering::SeqCst) {
        remove_unfinished_then(|| process::exit(STATUS_CONTROL_C_EXIT));
    }
}

/// Windows starts a thread for each event.
extern "system" fn on_event(event: u32) -> BOOL {
    CAUGHT.store(true, Ordering::SeqCst);
    match (ask_to_stop(), event) {
        (true, CTRL_C_EVENT | CTRL_BREAK_EVENT) => return TRUE,
        (true, _) => thread::sleep(TIME_TO_STOP),
        (false, _) => {}
    }
    die_if_interrupted();
    TRUE
}
