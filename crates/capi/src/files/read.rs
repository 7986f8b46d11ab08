//! Reading whole files, and asking about them.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use super::mount::LysaVfs;
use crate::arguments::{cleared, required, text};
use crate::owner::{LysaOwner, pointer_to};
use crate::status::{LysaStatus, guarded, release};

/// A whole file, at any alignment and without a NUL after it.
#[repr(C)]
#[derive(Default)]
pub struct LysaBytes {
    /// Its content.
    pub data: *const u8,
    /// In bytes.
    pub size: usize,
    owner: Option<Box<LysaOwner>>,
}

/// What is known of a path without reading it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LysaStat {
    /// A file's length in bytes, after any decompression.
    pub size: u64,
    /// Whether it is a directory.
    pub is_directory: bool,
}

/// Reads a whole file. From a plain pack that is mapped or in memory, nothing is copied.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_read(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    bytes: Option<&mut MaybeUninit<LysaBytes>>,
) -> LysaStatus {
    guarded(|| {
        let bytes = cleared("bytes", bytes)?;
        // SAFETY: The caller's promise.
        let file = required("vfs", vfs)?.files.read(unsafe { text("path", path) }?)?;
        (bytes.data, bytes.size) = (pointer_to(&file), file.len());
        bytes.owner.get_or_insert_default().keep(file);
        Ok(())
    })
}

/// Frees a file's bytes, and zeroes the struct.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_bytes_free(bytes: Option<&mut LysaBytes>) {
    release(bytes.map(take));
}

/// Tells whether a path is a file or a directory. That it is neither is no failure.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_exists(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    exists: Option<&mut MaybeUninit<bool>>,
) -> LysaStatus {
    guarded(|| {
        let exists = cleared("exists", exists)?;
        // SAFETY: The caller's promise.
        *exists = required("vfs", vfs)?.files.exists(unsafe { text("path", path) }?)?;
        Ok(())
    })
}

/// Tells what a path is, and how long.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_stat(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    info: Option<&mut MaybeUninit<LysaStat>>,
) -> LysaStatus {
    guarded(|| {
        let info = cleared("info", info)?;
        // SAFETY: The caller's promise.
        let found = required("vfs", vfs)?.files.stat(unsafe { text("path", path) }?)?;
        *info = LysaStat { size: found.len, is_directory: !found.is_file() };
        Ok(())
    })
}
