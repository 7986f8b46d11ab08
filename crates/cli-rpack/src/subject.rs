//! The file that a command is about, which may lie in a pack.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lysa_pack::Archive;
use lysa_vfs::{AssetPath, Stream};

pub struct Subject {
    /// What messages call it.
    pub name: String,
    /// Its path, if it is a file of its own.
    pub on_disk: Option<PathBuf>,
    pub stream: Stream,
}

impl Subject {
    /// Opens `file` or, with `path`, that entry of it.
    pub fn open(file: &Path, path: Option<&str>) -> Result<Self> {
        path.map_or_else(|| Self::on_disk(file), |path| Self::in_pack(file, path))
    }

    fn on_disk(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let stream = Stream::open(path).context(name.clone())?;
        Ok(Self { name, on_disk: Some(path.into()), stream })
    }

    fn in_pack(pack: &Path, path: &str) -> Result<Self> {
        let archive = Archive::open(pack)?;
        let stream = archive.vfs().open(AssetPath::clean(path)?);
        let stream = stream.with_context(|| format!("in {}", pack.display()))?;
        Ok(Self { name: format!("{path} in {}", pack.display()), on_disk: None, stream })
    }
}
