//! From a file's bytes to its JSON model, with every reference in range.

mod attributes;
mod container;
pub(crate) mod extensions;
mod references;
mod repair;
mod text;

use gltf::json::Root;
use serde_json::Value;

pub(crate) use attributes::MAX_UV_SETS;
pub(crate) use container::{LFS_POINTER, is_lfs_pointer};

use crate::error::{Result, invalid};
use crate::{Blob, Omission, OmissionKind};

/// A file whose JSON is parsed but not yet understood.
pub(crate) struct RawDocument {
    pub json: Value,
    bin: Option<Blob>,
    is_utf8: bool,
}

/// A file's JSON model. Any index that the importer follows can be used unchecked.
pub(crate) struct Document {
    pub root: Root,
    /// The binary chunk of a GLB.
    pub bin: Option<Blob>,
}

pub(crate) fn open(file: &Blob) -> Result<RawDocument> {
    let container::Parts { json, bin } = container::split(file)?;
    let (text, is_utf8) = text::decode(&json);
    Ok(RawDocument { json: text::parse(&text)?, bin, is_utf8 })
}

impl Document {
    pub fn new(file: &Blob, omissions: &mut Vec<Omission>) -> Result<Self> {
        let RawDocument { mut json, bin, is_utf8 } = open(file)?;
        if !is_utf8 {
            omissions.push(Omission::new(OmissionKind::Text, "text that is not UTF-8"));
        }
        check_version(&json["asset"])?;
        extensions::check_required(&json)?;
        repair::apply(&mut json, omissions);
        attributes::note_unread(&json, omissions);
        references::check(&mut json)?;
        repair::disarm_channels_without_a_node(&mut json);
        let root = serde_path_to_error::deserialize(json)
            .map_err(|error| invalid(error.path(), error.inner()))?;
        Ok(Self { root, bin })
    }
}

fn check_version(asset: &Value) -> Result<()> {
    let Some(version) = asset["version"].as_str() else {
        return Err(invalid("asset.version", "it is missing or not text, so this is not glTF 2.0"));
    };
    if version.split('.').next() != Some("2") {
        return Err(invalid("asset.version", format!("glTF {version} is not supported, only 2.x")));
    }
    match asset["minVersion"].as_str() {
        None | Some("2" | "2.0" | "2.0.0") => Ok(()),
        Some(least) => {
            Err(invalid("asset.minVersion", format!("it needs glTF {least}, and we read 2.0")))
        }
    }
}

/// What to call item `index` of one of the file's lists in a message.
pub(crate) fn label(name: Option<&str>, list: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{list}[{index}]"), str::to_owned)
}
