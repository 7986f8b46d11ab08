//! Reading a file piece by piece.

use std::ffi::{c_char, c_void};
use std::io::{Read, Seek, SeekFrom};
use std::mem::MaybeUninit;

use lysa_vfs::Vfs;

use super::mount::{LysaVfs, ask};
use crate::arguments::{cleared, output, required};
use crate::status::{Failure, LysaStatus, guarded, release};

/// An open file, with a position of its own.
pub struct LysaStream {
    path: String,
    file: lysa_vfs::Stream,
    position: u64,
    /// Whether `file` is at `position`, which after a seek or a failed read it is not.
    is_in_step: bool,
}

/// Opens a file without reading it.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_open(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    stream: Option<&mut MaybeUninit<Option<Box<LysaStream>>>>,
) -> LysaStatus {
    let open = |files: &Vfs, path: &str| {
        let (file, path) = (files.open(path)?, path.into());
        Ok(Some(LysaStream { path, file, position: 0, is_in_step: true }.into()))
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, path, stream, open) }
}

/// Reads up to `capacity` bytes. `count` is less only at the end of the file. A failure leaves the
/// position where it was.
///
/// # Safety
///
/// `buffer` has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_stream_read(
    stream: Option<&mut LysaStream>,
    buffer: *mut c_void,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LysaStatus {
    guarded(|| {
        let count = cleared("count", count)?;
        let LysaStream { path, file, position, is_in_step } = required("stream", stream)?;
        let wanted = file.len().saturating_sub(*position).min(capacity as u64) as usize;
        // SAFETY: The caller's promise.
        let buffer = unsafe { output("buffer", buffer.cast(), capacity, wanted) }?;
        if wanted > 0 {
            let named = |error| Failure::from(error).within(&path);
            if !std::mem::take(is_in_step) {
                file.seek(SeekFrom::Start(*position)).map_err(named)?;
            }
            file.read_exact(buffer).map_err(named)?;
            (*count, *position, *is_in_step) = (wanted, *position + wanted as u64, true);
        }
        Ok(())
    })
}

/// Moves to `position` bytes from the start. Past the end, reads give nothing.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_stream_seek(stream: Option<&mut LysaStream>, position: u64) -> LysaStatus {
    guarded(|| {
        let stream = required("stream", stream)?;
        stream.is_in_step &= stream.position == position;
        stream.position = position;
        Ok(())
    })
}

/// Tells where the next read starts.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_stream_position(
    stream: Option<&LysaStream>,
    position: Option<&mut MaybeUninit<u64>>,
) -> LysaStatus {
    guarded(|| {
        let position = cleared("position", position)?;
        required("stream", stream).map(|stream| *position = stream.position)
    })
}

/// Tells the file's length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_stream_size(
    stream: Option<&LysaStream>,
    size: Option<&mut MaybeUninit<u64>>,
) -> LysaStatus {
    guarded(|| {
        let size = cleared("size", size)?;
        required("stream", stream).map(|stream| *size = stream.file.len())
    })
}

/// Closes a stream.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_stream_free(stream: Option<Box<LysaStream>>) {
    release(stream);
}
