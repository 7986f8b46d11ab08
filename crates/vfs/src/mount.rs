//! Making a file system from paths on disk.

use std::path::{Path, PathBuf};

use crate::{ArchiveSource, Bytes, DirSource, Result, Source, Vfs};

/// Lysa's `VirtualFSConfiguration`: a pack file or else a directory, never both.
///
/// ```no_run
/// use lysa_vfs::{AppConfig, Vfs};
///
/// let mut config = AppConfig::default();
/// if !cfg!(debug_assertions) {
///     config.pack_file = "game.rpack".into();
/// }
/// let shader = Vfs::from_config(&config)?.read("app://shaders/forward.frag.spv")?;
/// # Ok::<(), lysa_vfs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AppConfig {
    /// The pack that serves every read. Empty, the default, means none.
    pub pack_file: PathBuf,
    /// The directory that serves every read when there is no pack; `.` by default.
    pub directory: PathBuf,
}

impl Default for AppConfig {
    fn default() -> Self {
        Self { pack_file: PathBuf::new(), directory: ".".into() }
    }
}

impl Vfs {
    /// Layers folders, packs and zips in the order given, each named by its path. A missing one is
    /// an error.
    pub fn mount(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut builder = Self::builder();
        for path in paths {
            builder = builder.layer(path.as_ref().to_string_lossy(), open_source(&path)?);
        }
        Ok(builder.build())
    }

    /// The one layer that `config` asks for.
    pub fn from_config(config: &AppConfig) -> Result<Self> {
        let has_pack = !config.pack_file.as_os_str().is_empty();
        Self::mount([if has_pack { &config.pack_file } else { &config.directory }])
    }
}

/// Opens a folder, an `.rpack` or a zip, told apart by content and not by extension.
pub fn open_source(path: impl AsRef<Path>) -> Result<Box<dyn Source>> {
    let path = path.as_ref();
    if path.is_dir() {
        return Ok(Box::new(DirSource::new(path)?));
    }
    Ok(Box::new(ArchiveSource::open(path)?))
}

/// Opens an `.rpack` or a zip that is embedded, downloaded or read from another source.
pub fn source_from_bytes(bytes: impl Into<Bytes>) -> Result<Box<dyn Source>> {
    Ok(Box::new(ArchiveSource::from_bytes(bytes)?))
}
