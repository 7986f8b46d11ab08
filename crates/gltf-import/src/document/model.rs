//! A file's JSON, mended and ready to be followed.

use gltf::json::Root;
use serde_json::Value;

use super::extras::Extras;
use super::fields::Fields;
use super::lists::{self, Faults};
use super::{attributes, container, extensions, repair, text};
use crate::blob::Blob;
use crate::error::{Result, invalid};
use crate::notes::Notes;
use crate::scene::OmissionKind;

pub(crate) struct Document {
    /// The lists that make up shapes and motion. Any index in them can be followed unchecked,
    /// except to a camera.
    pub root: Root,
    /// The items of those lists that are broken. Each is blank in `root`.
    pub faults: Faults,
    /// The rest, such as materials, in which a wrong value only falls back on its default.
    pub json: Value,
    pub extras: Extras,
    /// The binary chunk of a GLB.
    pub bin: Option<Blob>,
}

/// A file's JSON as it was written.
pub(crate) fn parse(file: &Blob) -> Result<Value> {
    Ok(split(file, &Notes::default())?.0)
}

fn split(file: &Blob, notes: &Notes) -> Result<(Value, Option<Blob>)> {
    let container::Parts { json, bin } = container::split(file, notes)?;
    let (text, is_damaged) = text::decode(&json);
    if is_damaged {
        notes.omit(OmissionKind::Text, "text that is not UTF-8");
    }
    Ok((text::parse(&text)?, bin))
}

impl Document {
    pub fn new(file: &Blob, notes: &Notes) -> Result<Self> {
        let (mut json, bin) = split(file, notes)?;
        check_version(&json["asset"])?;
        extensions::check_required(&json)?;
        let extras = Extras::take(&mut json, notes);
        repair::apply(&mut json, notes);
        attributes::remove_unread(&mut json, notes);
        let (root, faults) = lists::take(&mut json)?;
        Ok(Self { root, faults, json, extras, bin })
    }

    /// An item of one of the lists in `json`, if there is such an item.
    pub fn item<'a>(&'a self, list: &str, index: usize, notes: &'a Notes) -> Option<Fields<'a>> {
        let item = list.split('.').fold(&self.json, |owner, key| &owner[key]).get(index)?;
        item.is_object().then(|| Fields::new(item, format!("{list}[{index}]"), notes))
    }
}

fn check_version(asset: &Value) -> Result<()> {
    let spelled = |member: &str| match &asset[member] {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let Some(version) = spelled("version") else {
        return Err(invalid("asset.version", "it is missing, so this is not glTF 2.0"));
    };
    if version.split('.').next() != Some("2") {
        return Err(invalid("asset.version", format!("glTF {version} is not supported, only 2.x")));
    }
    match spelled("minVersion").as_deref() {
        None | Some("" | "2" | "2.0" | "2.0.0") => Ok(()),
        Some(least) => {
            Err(invalid("asset.minVersion", format!("it needs glTF {least}, and we read 2.0")))
        }
    }
}
