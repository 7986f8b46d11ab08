//! Memory that passes from image to image, since touching fresh pages costs more than making mips.

use std::hint::black_box;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bcn_encode::MipChain;

/// The buffers of one image in flight.
#[derive(Default)]
pub(super) struct Workspace {
    /// The finished levels, back to back.
    pub blocks: Vec<u8>,
    pub pixels: Pixels,
}

/// An image on its way to the encoder.
pub(super) struct Pixels {
    /// The largest level that is held whole.
    pub top: Vec<u8>,
    /// For resizing or combining.
    pub spare: Vec<u8>,
    pub chain: MipChain,
}

impl Default for Pixels {
    fn default() -> Self {
        Self { top: Vec::new(), spare: Vec::new(), chain: MipChain::new().parallel(true) }
    }
}

/// The memory was refused.
pub(super) struct OutOfMemory;

/// Gives `buffer` a length, and any content. New pages are left for their first writer to touch.
pub(super) fn fit(buffer: &mut Vec<u8>, length: usize) -> Result<(), OutOfMemory> {
    if buffer.capacity() < length {
        // `vec!` gets untouched zeroes but aborts on failure, so try the size first.
        *buffer = Vec::new();
        buffer.try_reserve_exact(length).map_err(|_| OutOfMemory)?;
        drop(black_box(std::mem::take(buffer)));
        *buffer = vec![0; length];
    }
    buffer.resize(length, 0);
    Ok(())
}

/// A panic under the lock reaches the caller through rayon, so others need not panic as well.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn rgba_len(width: u32, height: u32) -> usize {
    4 * width as usize * height as usize
}
