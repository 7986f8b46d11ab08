//! The side files that a model names.

use serde_json::Value;

use crate::document::{self, extensions};
use crate::error::{Result, invalid};
use crate::{Blob, Error, uri};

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

/// Lists every side file that a model names, used or not. Only the JSON is read.
///
/// # Errors
///
/// If the file is not glTF, or a URI is neither data nor the name of a file.
pub fn links(file: impl Into<Blob>) -> Result<Vec<Link>, Error> {
    let json = document::open(&file.into())?.json;
    let mut links = Vec::new();
    for (list, kind) in [("buffers", LinkKind::Buffer), ("images", LinkKind::Image)] {
        for (index, item) in json[list].as_array().into_iter().flatten().enumerate() {
            let Some(uri) = item["uri"].as_str().filter(|uri| !uri::is_data(uri)) else { continue };
            let json_path = format!("{list}[{index}].uri");
            let path = uri::path(uri).map_err(|cause| invalid(&json_path, cause))?;
            let kind = if is_fallback(item) { LinkKind::FallbackBuffer } else { kind };
            links.push(Link { json_path, path, kind });
        }
    }
    Ok(links)
}

fn is_fallback(buffer: &Value) -> bool {
    extensions::MESHOPT.iter().any(|name| buffer["extensions"][name]["fallback"] == true)
}
