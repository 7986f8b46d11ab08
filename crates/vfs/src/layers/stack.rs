//! Looking a name up, and listing a directory, from the top layer down.

use std::io;
use std::sync::Arc;

use super::layer::{Children, Layer, Lower, Obstacle};
use crate::error::{Error, Result};
use crate::path::{AssetPath, AssetPathBuf};
use crate::source::{Kind, Source};

#[derive(Clone, Debug)]
pub(crate) struct Stack {
    /// The first wins.
    pub layers: Arc<[Layer]>,
}

/// How a search through the layers ended.
pub(crate) enum Search<'a, T> {
    /// In the layer with this index.
    Found(usize, T),
    Missing,
    /// A lower layer holds the name, but this one is in the way.
    Blocked(&'a Layer, Obstacle<'a>),
}

/// One of the methods of [`Source`] that may find nothing.
pub(crate) trait Ask<T>:
    Fn(&(dyn Source + 'static), &AssetPath) -> io::Result<Option<T>>
{
}

impl<T, F: Fn(&(dyn Source + 'static), &AssetPath) -> io::Result<Option<T>>> Ask<T> for F {}

/// Decides whether a layer's failure ends a listing.
type OnError<'a> = &'a mut dyn FnMut(Error) -> Result<()>;

impl<T> Search<'_, T> {
    pub fn found(self) -> Option<(usize, T)> {
        match self {
            Self::Found(index, answer) => Some((index, answer)),
            _ => None,
        }
    }
}

impl Stack {
    pub fn search<'a, T>(&'a self, path: &'a AssetPath, ask: impl Ask<T>) -> Result<Search<'a, T>> {
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(answer) = ask(&*layer.source, path).transpose() else { continue };
            // Hiding is rare, so it is looked for only once there is something to hide.
            for higher in &self.layers[..index] {
                if let Some(obstacle) = higher.obstacle(path)? {
                    return Ok(Search::Blocked(higher, obstacle));
                }
            }
            let answer = answer.map_err(|cause| Error::in_layer(path, &layer.name, cause))?;
            return Ok(Search::Found(index, answer));
        }
        Ok(Search::Missing)
    }

    /// Sorted, and with the deletion markers, which a stack that is itself a layer hands on.
    pub fn children_and_markers(
        &self,
        dir: &AssetPath,
        on_error: OnError<'_>,
    ) -> Result<impl Iterator<Item = (String, Kind)> + use<>> {
        let mut children = Children::new();
        for layer in &*self.layers {
            match layer.add_children(dir, &mut children) {
                Ok(Lower::Visible) => {}
                Ok(Lower::Hidden) => break,
                Err(error) => on_error(error)?,
            }
        }
        Ok(children.into_iter().filter_map(|(name, kind)| Some((name, kind?))))
    }

    pub fn children(
        &self,
        dir: &AssetPath,
        on_error: OnError<'_>,
    ) -> Result<impl Iterator<Item = (String, Kind)> + use<>> {
        let all = self.children_and_markers(dir, on_error)?;
        Ok(all
            .filter(|(name, kind)| *kind != Kind::File || AssetPath::deleted_name(name).is_none()))
    }

    pub fn files_under(&self, dir: &AssetPath, on_error: OnError<'_>) -> Result<Vec<AssetPathBuf>> {
        let (mut files, mut pending) = (Vec::new(), vec![dir.to_owned()]);
        while let Some(dir) = pending.pop() {
            for (name, kind) in self.children(&dir, on_error)? {
                match kind {
                    Kind::File => files.push(dir.join_checked(&name)),
                    Kind::Directory => pending.push(dir.join_checked(&name)),
                }
            }
        }
        files.sort_unstable();
        Ok(files)
    }
}
