//! Running a decoder: catching its panic, and recording the files that it asks for.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use lysa_vfs::{AssetPath, Bytes, Vfs};

use crate::sync::lock;
use crate::{BoxError, Error, ErrorKind, Result};

pub(crate) type Names = BTreeSet<String>;

/// The one spelling of a name that may have come with `app://`.
pub(crate) fn canonical(name: &str) -> &str {
    AssetPath::new(name).map_or(name, AssetPath::as_str)
}

/// Turns a decoder of bytes into a decoder of a name.
pub(crate) fn of_bytes<T, E: Into<BoxError>>(
    decode: impl FnOnce(Bytes) -> Result<T, E>,
) -> impl FnOnce(&Vfs, &str) -> Result<T, BoxError> {
    |vfs, name| decode(vfs.read(name)?).map_err(Into::into)
}

pub(crate) fn run<T, E: Into<BoxError>>(
    vfs: &Vfs,
    name: &str,
    decode: impl FnOnce(&Vfs, &str) -> Result<T, E>,
) -> Result<T> {
    // A name may be a mere label, so it counts as missing only if the decoder looked for it.
    let was_sought = Arc::new(AtomicBool::new(false));
    let (note, own_name) = (was_sought.clone(), canonical(name).to_owned());
    let observed = vfs.observed(move |path| {
        if path.as_str() == own_name {
            note.store(true, Relaxed);
        }
    });
    let is_missing = || was_sought.load(Relaxed) && matches!(vfs.exists(name), Ok(false));
    match lysa_contain::contain(|| decode(&observed, name).map_err(Into::into)) {
        Ok(result) => result.map_err(|cause| Error::from_decoder(name, cause, is_missing)),
        Err(panic) => {
            Err(Error::new(name, ErrorKind::Panicked, format!("the decoder panicked: {panic}")))
        }
    }
}

/// Also gives the names that the decoder asked for. `before_use` sees each before the file system does.
pub(crate) fn run_recorded<T, E: Into<BoxError>>(
    vfs: &Vfs,
    name: &str,
    before_use: impl Fn(&AssetPath) + Send + Sync + 'static,
    decode: impl FnOnce(&Vfs, &str) -> Result<T, E>,
) -> (Result<T>, Names) {
    let names = Arc::new(Mutex::new(Names::new()));
    // Weak, so that a decoded value which keeps this file system records nothing afterwards.
    let record = Arc::downgrade(&names);
    let recording = vfs.observed(move |path| {
        if let Some(names) = record.upgrade() {
            before_use(path);
            lock(&names).insert(path.as_str().to_owned());
        }
    });
    let result = run(&recording, name, decode);
    (result, std::mem::take(&mut lock(&names)))
}
