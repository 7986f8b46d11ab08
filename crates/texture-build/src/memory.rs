//! Buffers that pass from image to image, since touching fresh pages costs more than making mips.

use std::hint::black_box;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::source::Stop;

/// Gives `buffer` a length, and any content. New pages are left for their first writer to touch.
pub(crate) fn fit(buffer: &mut Vec<u8>, length: usize) -> Result<&mut [u8], Stop> {
    if buffer.capacity() < length {
        // `vec!` gets untouched zeroes but aborts on failure, so try the size first.
        *buffer = Vec::new();
        buffer.try_reserve_exact(length).map_err(|_| Stop::OutOfMemory)?;
        drop(black_box(std::mem::take(buffer)));
        *buffer = vec![0; length];
    }
    buffer.resize(length, 0);
    Ok(buffer)
}

/// A panic under the lock reaches the caller through rayon, so others need not panic as well.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn rgba_len((width, height): (u32, u32)) -> usize {
    4 * width as usize * height as usize
}
