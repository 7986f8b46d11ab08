use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::io::{
    AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader,
};
use bevy::tasks::futures_lite::stream;
use lysa_vfs::ErrorKind;

use super::file::File;
use super::files::{Files, name_of};
use super::meta;
use super::watch::{Watch, assets_in};

pub fn builder(files: &Arc<Files>) -> AssetSourceBuilder {
    let (read, watched) = (files.clone(), files.clone());
    AssetSourceBuilder::new(move || Box::new(LayerReader(read.clone()))).with_watcher(
        move |events| watched.watch.get_or_init(|| Watch::new(&watched.vfs)).start(events),
    )
}

struct LayerReader(Arc<Files>);

impl AssetReader for LayerReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Ok(File::new(&self.0.vfs, self.0.require(path).await?))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let missing = || AssetReaderError::NotFound(path.with_added_extension("meta"));
        meta::read(&self.0, path).await?.map(VecReader::new).ok_or_else(missing)
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let folder = name_of(path)?;
        let children = assets_in(&self.0.vfs, &folder).map_err(|error| for_bevy(path, error))?;
        let paths: Vec<PathBuf> = children.iter().map(|child| child.as_str().into()).collect();
        if let Some(watch) = self.0.watch.get() {
            watch.add_folder(folder, children);
        }
        Ok(Box::new(stream::iter(paths)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        match self.0.vfs.stat(name_of(path)?) {
            Ok(stat) => Ok(!stat.is_file()),
            Err(error) if error.pending_pack().is_some() => Ok(false),
            Err(error) => Err(for_bevy(path, error)),
        }
    }
}

fn for_bevy(path: &Path, error: lysa_vfs::Error) -> AssetReaderError {
    match error.kind() {
        ErrorKind::NotFound => AssetReaderError::NotFound(path.into()),
        _ => io::Error::from(error).into(),
    }
}
