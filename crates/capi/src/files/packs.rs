//! A build whose packs arrive on request.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use lysa_lazy_packs::{Packs, Status};

use super::mount::{LysaVfs, mount};
use crate::arguments::{cleared, disk_path, required, text};
use crate::status::{Failure, LysaStatus, Result, guarded, release};

/// The packs that `rpack cook --lazy` wrote. It must stay on the thread that opened it, though any
/// may read a file system in which it is mounted. In a build that is not lazy, every pack is ready.
pub struct LysaPacks {
    name: String,
    packs: Packs,
}

/// How far a pack had come at the last update.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LysaProgress {
    /// From 0 to 1, for a loading bar.
    pub fraction: f32,
    /// Whether its files can be read.
    pub is_ready: bool,
}

/// Opens the build in a folder, and mounts its boot pack.
///
/// # Safety
///
/// `folder` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_packs_open(
    folder: *const c_char,
    packs: Option<&mut MaybeUninit<Option<Box<LysaPacks>>>>,
) -> LysaStatus {
    guarded(|| {
        let out = cleared("packs", packs)?;
        // SAFETY: The caller's promise.
        let folder = unsafe { disk_path("folder", folder) }?;
        let name = folder.display().to_string();
        let packs =
            Packs::open_folder(folder).map_err(|error| Failure::from(&error).within(&name))?;
        *out = Some(LysaPacks { name, packs }.into());
        Ok(())
    })
}

/// Opens the build on a web server, and waits for its boot pack. Downloads are kept in
/// `cache_folder` for later runs, unless that is null. The library needs the feature `http` or
/// `https`; without, this gives `LYSA_STATUS_UNSUPPORTED`.
///
/// # Safety
///
/// `url` is a C string, and so is `cache_folder` unless it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_packs_open_url(
    url: *const c_char,
    cache_folder: *const c_char,
    packs: Option<&mut MaybeUninit<Option<Box<LysaPacks>>>>,
) -> LysaStatus {
    guarded(|| {
        let out = cleared("packs", packs)?;
        // SAFETY: The caller's promise.
        let url = unsafe { text("url", url) }?;
        let cache = (!cache_folder.is_null()).then(|| {
            // SAFETY: The caller's promise.
            unsafe { disk_path("cache_folder", cache_folder) }
        });
        let packs = download(url, cache.transpose()?).map_err(|failure| failure.within(url))?;
        *out = Some(LysaPacks { name: url.into(), packs }.into());
        Ok(())
    })
}

#[cfg(feature = "http")]
fn download(url: &str, cache: Option<&Path>) -> Result<Packs> {
    let transport = lysa_lazy_packs::HttpTransport::new(url);
    let packs = match cache {
        Some(folder) => Packs::open_keeping(transport, folder),
        None => Packs::open(transport),
    };
    packs.map_err(|error| Failure::from(&error))
}

#[cfg(not(feature = "http"))]
fn download(_: &str, _: Option<&Path>) -> Result<Packs> {
    let cause = "this library cannot download; build it with -DLYSA_ASSETS_FEATURES=https";
    Err(Failure::new(LysaStatus::Unsupported, cause))
}

/// Adds a layer that lists every file of the build, and serves those of each pack that is ready.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_vfs_mount_packs(
    vfs: Option<&mut LysaVfs>,
    packs: Option<&LysaPacks>,
) -> LysaStatus {
    mount(vfs, || required("packs", packs).map(|it| (it.name.clone(), it.packs.source())))
}

/// Asks for a pack, or asks again for one that failed. Packs arrive one at a time, in order.
///
/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_packs_request(
    packs: Option<&mut LysaPacks>,
    name: *const c_char,
) -> LysaStatus {
    guarded(|| {
        // SAFETY: The caller's promise.
        let (packs, name) = (required("packs", packs)?, unsafe { text("name", name) }?);
        packs.packs.retry(name, |(), _| {}).map_err(|error| Failure::from(&error))
    })
}

/// Moves the current download on, and mounts it once it is whole. Call it once a frame; it never
/// waits.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_packs_update(packs: Option<&mut LysaPacks>) -> LysaStatus {
    guarded(|| required("packs", packs).map(|it| it.packs.update(&mut ())))
}

/// Tells how far a pack has come. If it has failed, so does this call, with the cause.
///
/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_packs_progress(
    packs: Option<&LysaPacks>,
    name: *const c_char,
    progress: Option<&mut MaybeUninit<LysaProgress>>,
) -> LysaStatus {
    guarded(|| {
        let progress = cleared("progress", progress)?;
        // SAFETY: The caller's promise.
        let (packs, name) = (required("packs", packs)?, unsafe { text("name", name) }?);
        match packs.packs.status(name) {
            None => {
                Err(Failure::new(LysaStatus::NotFound, format_args!("no pack is named {name:?}")))
            }
            Some(Status::Failed(error)) => Err(Failure::from(&*error)),
            Some(status) => {
                *progress =
                    LysaProgress { fraction: status.progress(), is_ready: status.is_ready() };
                Ok(())
            }
        }
    })
}

/// Stops fetching. The packs that are ready stay mounted.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_packs_free(packs: Option<Box<LysaPacks>>) {
    release(packs);
}
