//! Finding a bundle's files, in a folder or a zip.

use lysa_vfs::{AssetPath, AssetPathBuf, Kind, Vfs};

use crate::error::not_a;
use crate::{Bytes, Error, Result};

pub(crate) const OBJECT_FILE: &str = "object.asset";
pub(crate) const MATERIAL_FILE: &str = "material.asset";

/// Where a bundle's files are.
pub(crate) struct Folder {
    pub(crate) vfs: Vfs,
    pub(crate) path: AssetPathBuf,
    /// The bundle's own name, which for a zip is not `path`.
    pub(super) bundle: AssetPathBuf,
}

impl Folder {
    pub(super) fn new(vfs: Vfs, path: &AssetPath, bundle: &AssetPath) -> Self {
        Self { vfs, path: path.to_owned(), bundle: bundle.to_owned() }
    }

    /// The zip's root or, as when a file manager has zipped a folder, the one folder in it.
    pub(crate) fn in_archive(path: &AssetPath, file: Bytes) -> Result<Self> {
        if !file.starts_with(b"PK") {
            return Err(not_a("a bundle, which is a folder or a zip", &file));
        }
        let vfs = Vfs::new(lysa_vfs::source_from_bytes(file).map_err(Error::invalid)?);
        let mut entries = vfs.list("")?;
        entries.retain(|entry| entry.path != "__MACOSX");
        let root = match &entries[..] {
            [only] if only.kind == Kind::Directory => &only.path,
            _ => AssetPath::root(),
        };
        Ok(Self::new(vfs, root, path))
    }

    /// Decodes a meta file, if the bundle has it.
    pub(crate) fn meta<T>(
        &self,
        name: &str,
        decode: impl FnOnce(Bytes, &AssetPath) -> Result<T>,
    ) -> Result<Option<T>> {
        let path = self.path.join(name)?;
        let exists = self.vfs.exists(&path)?;
        exists.then(|| crate::load_with(&self.vfs, path.as_str(), decode)).transpose()
    }
}
