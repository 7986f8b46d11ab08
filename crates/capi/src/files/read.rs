//! Reading whole files, and asking about them.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use lysa_vfs::Vfs;

use super::mount::{LysaVfs, ask};
use crate::owner::{LysaOwner, pointer_to};
use crate::status::{LysaStatus, release};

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
    let read = |files: &Vfs, path: &str| {
        let (file, mut owner) = (files.read(path)?, LysaOwner::default());
        let (data, size) = (pointer_to(&file), file.len());
        owner.keep(file);
        Ok(LysaBytes { data, size, owner: Some(owner.into()) })
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, path, bytes, read) }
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
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, path, exists, |files, path| Ok(files.exists(path)?)) }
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
    let stat = |files: &Vfs, path: &str| {
        let found = files.stat(path)?;
        Ok(LysaStat { size: found.len, is_directory: !found.is_file() })
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, path, info, stat) }
}
