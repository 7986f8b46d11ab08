//! What one layer does to those below it.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::path::AssetPath;
use crate::source::{Kind, Source};

#[derive(Debug)]
pub(crate) struct Layer {
    pub name: String,
    pub source: Box<dyn Source>,
}

/// Why the layers below one cannot serve a path.
pub(crate) enum Obstacle<'a> {
    /// The layer has a directory of that name.
    Directory,
    /// The layer has this file where the path needs a directory.
    File(&'a AssetPath),
    /// The layer deletes the path, or this directory above it.
    Deletion(&'a AssetPath),
}

/// The names in a merged directory. `None` is a name that a higher layer has deleted.
pub(super) type Children = BTreeMap<String, Option<Kind>>;

/// Whether the layers beneath one can still add to a directory.
pub(super) enum Lower {
    Visible,
    Hidden,
}

impl Layer {
    pub(super) fn obstacle<'a>(&self, path: &'a AssetPath) -> Result<Option<Obstacle<'a>>> {
        for step in path.folders().chain([path]) {
            let is_last = std::ptr::eq(step, path);
            let kind = self.kind(step)?;
            match kind {
                Some(Kind::Directory) if is_last => return Ok(Some(Obstacle::Directory)),
                Some(Kind::File) if !is_last => return Ok(Some(Obstacle::File(step))),
                _ if self.deletes(step)? => return Ok(Some(Obstacle::Deletion(step))),
                None => break,
                Some(_) => {}
            }
        }
        Ok(None)
    }

    pub(super) fn add_children(&self, dir: &AssetPath, children: &mut Children) -> Result<Lower> {
        let mut lower = Lower::Visible;
        for step in dir.folders().chain((!dir.is_root()).then_some(dir)) {
            if self.deletes(step)? {
                lower = Lower::Hidden;
            }
            match self.kind(step)? {
                Some(Kind::Directory) => {}
                Some(Kind::File) => return Ok(Lower::Hidden),
                None => return Ok(lower),
            }
        }
        let mut deleted = Vec::new();
        let mut add = |name: &str, kind| {
            // A faulty source must not be able to make a path that breaks the rules.
            if dir.accepts_child(name) {
                children.entry(name.into()).or_insert(Some(kind));
                let target = AssetPath::deleted_name(name).filter(|_| kind == Kind::File);
                deleted.extend(target.map(str::to_owned));
            }
        };
        self.source.list(dir, &mut add).map_err(|cause| Error::in_layer(dir, &self.name, cause))?;
        // These come last, as a marker does not delete from its own layer.
        deleted.into_iter().for_each(|name| _ = children.entry(name).or_insert(None));
        Ok(lower)
    }

    fn deletes(&self, path: &AssetPath) -> Result<bool> {
        Ok(!path.is_root() && self.kind(&path.deletion_marker())? == Some(Kind::File))
    }

    fn kind(&self, path: &AssetPath) -> Result<Option<Kind>> {
        let stat =
            self.source.stat(path).map_err(|cause| Error::in_layer(path, &self.name, cause))?;
        Ok(stat.map(|stat| stat.kind))
    }
}
