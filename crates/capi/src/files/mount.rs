//! Making a file system, layer by layer.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use lysa_vfs::{Bytes, DirSource, MemorySource, PackSource, Source, SubSource, Vfs};

use crate::arguments::{cleared, disk_path, input, required, text};
use crate::status::{Failure, LysaStatus, Result, guarded, release};

/// A stack of layers that is read as one tree. The layer that was mounted first wins, and
/// directories merge. Paths in it are relative, use `/`, may start with `app://`, and match exactly.
pub struct LysaVfs {
    layers: Vec<(String, Arc<dyn Source>)>,
    files: Vfs,
}

/// One file for `lysa_vfs_mount_files`.
#[repr(C)]
pub struct LysaMemoryFile {
    /// Its path in the file system.
    pub path: *const c_char,
    /// Its content.
    pub data: *const c_void,
    /// In bytes.
    pub size: usize,
}

/// The body of every call that mounts. `open` gives the layer's name and source.
pub(super) fn mount<S: Source>(
    vfs: Option<&mut LysaVfs>,
    open: impl FnOnce() -> Result<(String, S)>,
) -> LysaStatus {
    guarded(|| {
        let (vfs, (name, source)) = (required("vfs", vfs)?, open()?);
        vfs.layers.push((name, Arc::new(source)));
        let layers = vfs.layers.iter().cloned();
        vfs.files = layers.fold(Vfs::builder(), |all, (name, it)| all.layer(name, it)).build();
        Ok(())
    })
}

/// The body of every call that asks a file system about a path.
///
/// # Safety
///
/// `path` is null or a C string.
pub(crate) unsafe fn ask<T: Default>(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    result: Option<&mut MaybeUninit<T>>,
    answer: impl FnOnce(&Vfs, &str) -> Result<T>,
) -> LysaStatus {
    guarded(|| {
        let result = cleared("for the result", result)?;
        // SAFETY: The caller's promise.
        *result = answer(&required("vfs", vfs)?.files, unsafe { text("path", path) }?)?;
        Ok(())
    })
}

/// Makes a file system without layers.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_vfs_new(vfs: Option<&mut MaybeUninit<Option<Box<LysaVfs>>>>) -> LysaStatus {
    guarded(|| {
        let empty = LysaVfs { layers: Vec::new(), files: Vfs::builder().build() };
        *cleared("vfs", vfs)? = Some(empty.into());
        Ok(())
    })
}

/// Frees a file system. Its packs close once all that was read from them is freed too.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_vfs_free(vfs: Option<Box<LysaVfs>>) {
    release(vfs);
}

/// Adds a folder, an `.rpack` of any kind or a zip beneath the other layers. They are told apart by
/// content.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount(
    vfs: Option<&mut LysaVfs>,
    path: *const c_char,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's promise.
        let path = unsafe { disk_path("path", path) }?;
        Ok((path.display().to_string(), lysa_vfs::open_source(path)?))
    })
}

/// Adds a folder that need not exist, such as one for mods. It is empty until it appears.
///
/// # Safety
///
/// `folder` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_optional(
    vfs: Option<&mut LysaVfs>,
    folder: *const c_char,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's promise.
        let folder = unsafe { disk_path("folder", folder) }?;
        Ok((folder.display().to_string(), DirSource::optional(folder)))
    })
}

/// Adds an `.rpack` by mapping it into memory, so that reads from a plain one copy nothing.
///
/// # Safety
///
/// `path` is a C string. The file is not written to or cut short until the file system and all that
/// was read from it are freed. Renaming a new pack over it is safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_mapped(
    vfs: Option<&mut LysaVfs>,
    path: *const c_char,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's first promise.
        let path = unsafe { disk_path("path", path) }?;
        // SAFETY: The caller's second promise.
        Ok((path.display().to_string(), unsafe { PackSource::map(path) }?))
    })
}

/// Adds a copy of an `.rpack` or zip that is in memory. Messages call the layer `name`.
///
/// # Safety
///
/// `name` is a C string, and `data` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_bytes(
    vfs: Option<&mut LysaVfs>,
    name: *const c_char,
    data: *const c_void,
    size: usize,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's promise.
        let (name, data) = unsafe { (text("name", name)?, input("data", data.cast(), size)?) };
        archive(name, Bytes::copy_from_slice(data))
    })
}

/// Like `lysa_vfs_mount_bytes` without the copy, for an archive that is embedded in the program.
///
/// # Safety
///
/// `name` is a C string. `data` has `size` bytes, which stay as they are until the file system and
/// all that was read from it are freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_embedded(
    vfs: Option<&mut LysaVfs>,
    name: *const c_char,
    data: *const c_void,
    size: usize,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's promise, by which the bytes outlive every use of them.
        let (name, data) = unsafe { (text("name", name)?, input("data", data.cast(), size)?) };
        archive(name, Bytes::from_static(data))
    })
}

/// Adds copies of single files as one layer, which messages call `name`.
///
/// # Safety
///
/// `name` is a C string, and `files` has `count` entries with a C string and `size` bytes each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_files(
    vfs: Option<&mut LysaVfs>,
    name: *const c_char,
    files: *const LysaMemoryFile,
    count: usize,
) -> LysaStatus {
    mount(vfs, || {
        // SAFETY: The caller's promise.
        let (name, files) = unsafe { (text("name", name)?, input("files", files, count)?) };
        let mut source = MemorySource::new();
        for &LysaMemoryFile { path, data, size } in files {
            // SAFETY: The caller's promise.
            let (path, data) = unsafe { (text("path", path)?, input("data", data.cast(), size)?) };
            source.insert(path, Bytes::copy_from_slice(data))?;
        }
        Ok((name.to_owned(), source))
    })
}

/// Adds what lies at `path` in another file system: a directory as a root of its own, such as
/// `assets` in an APK, or an archive, which is read into memory. `from` may then be freed.
///
/// # Safety
///
/// `vfs` and `from` are file systems, which may be the same one, and `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_vfs_mount_from(
    vfs: *mut LysaVfs,
    from: *const LysaVfs,
    path: *const c_char,
) -> LysaStatus {
    // SAFETY: The caller's promise. This borrow ends before the next begins.
    let from = unsafe { from.as_ref() }.map(|from| from.files.clone());
    // SAFETY: The caller's promise.
    mount(unsafe { vfs.as_mut() }, || {
        // SAFETY: The caller's promise.
        let (from, path) = (required("from", from)?, unsafe { text("path", path) }?);
        if from.stat(path)?.is_file() {
            return archive(path, from.read(path)?);
        }
        Ok((path.to_owned(), Box::new(SubSource::new(from, path)?)))
    })
}

fn archive(name: &str, bytes: Bytes) -> Result<(String, Box<dyn Source>)> {
    let source = lysa_vfs::source_from_bytes(bytes);
    Ok((name.to_owned(), source.map_err(|error| Failure::from(error).within(name))?))
}
