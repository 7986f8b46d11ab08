//! Saying why a name was not found, and what was probably meant.

use std::io;

use super::layer::Obstacle;
use super::stack::{Search, Stack};
use crate::error::{Error, Miss};
use crate::names::near_match;
use crate::path::{AssetPath, AssetPathBuf};
use crate::source::{Kind, Source};

/// The error for a `search` that found nothing.
#[cold]
pub(crate) fn explain_miss<T>(stack: &Stack, path: &AssetPath, search: Search<'_, T>) -> Error {
    if kind(stack, path) == Some(Kind::Directory) {
        return Error::io(path.as_str(), io::ErrorKind::IsADirectory);
    }
    let (layer, miss) = match (cooked_model(stack, path), search) {
        (Some(model), _) => (None, Miss::Cooked(model)),
        (None, Search::Blocked(layer, Obstacle::File(file))) => {
            (Some(layer), Miss::Hidden(file.to_string()))
        }
        (None, Search::Blocked(layer, Obstacle::Deletion(deleted))) => {
            (Some(layer), Miss::Deleted(deleted.deletion_marker().into()))
        }
        (None, _) => (None, similar_name(stack, path).map_or(Miss::Plain, Miss::Misspelled)),
    };
    Error::not_found(path, layer.map(|layer| layer.name.as_str()), miss)
}

fn kind(stack: &Stack, path: &AssetPath) -> Option<Kind> {
    stack.search(path, Source::stat).ok()?.found().map(|(_, stat)| stat.kind)
}

/// What a cook ships in place of a glTF file.
fn cooked_model(stack: &Stack, path: &AssetPath) -> Option<String> {
    let (stem, _) = path.as_str().rsplit_once('.')?;
    let model = AssetPathBuf::new(format!("{stem}.assets")).ok()?;
    let is_gltf = path.has_extension("gltf") || path.has_extension("glb");
    (is_gltf && kind(stack, &model) == Some(Kind::File)).then(|| model.into())
}

/// An existing path like `path`, found by correcting one segment after another.
fn similar_name(stack: &Stack, path: &AssetPath) -> Option<String> {
    let mut found = AssetPathBuf::default();
    for segment in path.segments() {
        let as_written = found.join_checked(segment);
        found = if kind(stack, &as_written).is_some() {
            as_written
        } else {
            let siblings = stack.children(&found, &mut |_| Ok(())).ok()?;
            found.join_checked(&near_match(segment, siblings.map(|(name, _)| name))?)
        };
    }
    (*found != *path).then(|| found.into())
}
