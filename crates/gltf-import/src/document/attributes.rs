//! Finds the attributes that an application added, whose names the `gltf` crate's model forgets.

use std::collections::BTreeSet;

use serde_json::Value;

use super::extensions::INSTANCING;
use super::label;
use crate::{Omission, OmissionKind};

pub(super) fn note_custom(json: &Value, omissions: &mut Vec<Omission>) {
    let mut note = |list: &str, index: usize, names: BTreeSet<&str>| {
        omissions.extend(names.into_iter().map(|name| {
            let owner = label(json[list][index]["name"].as_str(), list, index);
            Omission::new(OmissionKind::Extras, format!("{owner} (attribute {name})"))
        }));
    };
    for (index, mesh) in items(&json["meshes"]).enumerate() {
        note("meshes", index, items(&mesh["primitives"]).flat_map(custom_names).collect());
    }
    for (index, node) in items(&json["nodes"]).enumerate() {
        note("nodes", index, custom_names(&node["extensions"][INSTANCING]).collect());
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn custom_names(owner: &Value) -> impl Iterator<Item = &str> {
    let attributes = owner["attributes"].as_object().into_iter().flatten();
    attributes.map(|(name, _)| name.as_str()).filter(|name| name.starts_with('_'))
}
