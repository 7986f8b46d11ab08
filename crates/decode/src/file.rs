//! Reading an asset, and naming it in whatever goes wrong.

use lysa_vfs::{AssetPath, Vfs};

use crate::{Bytes, Error, Result};

/// Reads the file `name` and decodes it with a decoder of your own, so that an error names the
/// asset and its layer as those of the built-in loaders do.
///
/// `decode` also gets the checked name, against which to [resolve](AssetPath::resolve) side files.
pub fn load_with<T>(
    vfs: &Vfs,
    name: &str,
    decode: impl FnOnce(Bytes, &AssetPath) -> Result<T>,
) -> Result<T> {
    let path = AssetPath::new(name)?;
    decode(vfs.read(path)?, path).map_err(|error| blame(error, vfs, path))
}

/// Reads a whole file.
pub fn load_bytes(vfs: &Vfs, name: &str) -> Result<Bytes> {
    Ok(vfs.read(name)?)
}

/// Names `path` as the file at fault or, if another is named, as needing that one.
pub(crate) fn blame(error: Error, vfs: &Vfs, path: &AssetPath) -> Error {
    let origin = error.asset().is_none().then(|| vfs.origin(path).ok()).flatten();
    match origin.filter(|origin| !origin.layer.is_empty()) {
        Some(origin) => error.in_layer(&origin.layer),
        None => error,
    }
    .in_asset(path.as_str())
}
