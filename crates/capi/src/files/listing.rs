//! Listing directories.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};

use lysa_vfs::{AssetPathBuf, Kind, Vfs};

use super::mount::{LysaVfs, ask};
use crate::owner::LysaOwner;
use crate::status::{LysaStatus, release};

/// A file or directory in a listing.
#[repr(C)]
pub struct LysaEntry {
    /// Its full path.
    pub path: *const c_char,
    /// Whether it is a directory.
    pub is_directory: bool,
}

/// Entries from all layers, sorted by path.
#[repr(C)]
#[derive(Default)]
pub struct LysaListing {
    /// There are `count`.
    pub entries: *const LysaEntry,
    /// It may be 0.
    pub count: usize,
    owner: Option<Box<LysaOwner>>,
}

impl LysaListing {
    fn new(found: impl ExactSizeIterator<Item = (AssetPathBuf, Kind)>) -> Self {
        let (mut owner, count) = (LysaOwner::default(), found.len());
        let entries = owner.table(found, |owner, (path, kind)| LysaEntry {
            path: owner.text(path.as_str()),
            is_directory: kind == Kind::Directory,
        });
        Self { entries, count, owner: Some(owner.into()) }
    }
}

/// Lists the children of a directory. The root is "".
///
/// # Safety
///
/// `directory` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_list(
    vfs: Option<&LysaVfs>,
    directory: *const c_char,
    listing: Option<&mut MaybeUninit<LysaListing>>,
) -> LysaStatus {
    let list = |files: &Vfs, path: &str| {
        Ok(LysaListing::new(files.list(path)?.into_iter().map(|entry| (entry.path, entry.kind))))
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, directory, listing, list) }
}

/// Lists all files under a directory, at any depth.
///
/// # Safety
///
/// `directory` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_walk(
    vfs: Option<&LysaVfs>,
    directory: *const c_char,
    listing: Option<&mut MaybeUninit<LysaListing>>,
) -> LysaStatus {
    let walk = |files: &Vfs, path: &str| {
        Ok(LysaListing::new(files.walk(path)?.into_iter().map(|file| (file, Kind::File))))
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, directory, listing, walk) }
}

/// Frees a listing, and zeroes the struct.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_listing_free(listing: Option<&mut LysaListing>) {
    release(listing.map(take));
}
