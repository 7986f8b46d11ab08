//! The side files that a model names.

use serde_json::Value;

use crate::blob::Blob;
use crate::document::{self, extensions};
use crate::error::Error;
use crate::uri;

/// A side file that a model names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Where it is named, such as `images[2].uri`.
    pub json_path: String,
    /// Its path, as [`import`](crate::import) would give it to the callback.
    pub path: String,
    /// What it holds.
    pub kind: LinkKind,
}

/// What a side file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// Geometry, clips or images.
    Buffer,
    /// An uncompressed copy of meshopt data, which only a reader without meshopt needs.
    FallbackBuffer,
    /// An image.
    Image,
}

/// Lists every side file that a model names, used or not. Only the JSON is read. A URI that
/// names no file, such as a web address, is left to [`check`](crate::check), which refuses it if it
/// is used.
///
/// # Errors
///
/// If the file is not glTF.
pub fn links(file: impl Into<Blob>) -> Result<Vec<Link>, Error> {
    let json = document::parse(&file.into())?;
    let mut links = Vec::new();
    for (list, kind) in [("buffers", LinkKind::Buffer), ("images", LinkKind::Image)] {
        for (index, item) in json[list].as_array().into_iter().flatten().enumerate() {
            let Some(uri) = item["uri"].as_str().filter(|uri| !uri::is_data(uri)) else { continue };
            let Ok(path) = uri::path(uri) else { continue };
            let json_path = format!("{list}[{index}].uri");
            let kind = if is_fallback(item) { LinkKind::FallbackBuffer } else { kind };
            links.push(Link { json_path, path, kind });
        }
    }
    Ok(links)
}

fn is_fallback(buffer: &Value) -> bool {
    extensions::MESHOPT.iter().any(|name| buffer["extensions"][name]["fallback"] == true)
}
