//! Finds the attributes that are not read, whose names the `gltf` crate's model forgets.

use std::collections::BTreeSet;

use serde_json::Value;

use super::extensions::INSTANCING;
use super::label;
use crate::{Omission, OmissionKind};

pub(crate) const MAX_UV_SETS: u32 = 32;

pub(super) fn note_unread(json: &Value, omissions: &mut Vec<Omission>) {
    let mut note = |list: &str, index: usize, names: BTreeSet<&str>| {
        omissions.extend(names.into_iter().map(|name| {
            let owner = label(json[list][index]["name"].as_str(), list, index);
            Omission::new(OmissionKind::Extras, format!("{owner} (attribute {name})"))
        }));
    };
    for (index, mesh) in items(&json["meshes"]).enumerate() {
        let names = items(&mesh["primitives"]).flat_map(names);
        note("meshes", index, names.filter(|name| !is_of_vertices(name)).collect());
    }
    for (index, node) in items(&json["nodes"]).enumerate() {
        let names = names(&node["extensions"][INSTANCING]);
        note("nodes", index, names.filter(|name| !is_of_instances(name)).collect());
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn names(owner: &Value) -> impl Iterator<Item = &str> {
    owner["attributes"].as_object().into_iter().flatten().map(|(name, _)| name.as_str())
}

fn is_of_vertices(name: &str) -> bool {
    match name.split_once('_').map(|(kind, set)| (kind, set.parse::<u32>())) {
        None => matches!(name, "POSITION" | "NORMAL" | "TANGENT"),
        Some(("TEXCOORD", Ok(set))) => set < MAX_UV_SETS,
        Some((kind, set)) => matches!(kind, "COLOR" | "JOINTS" | "WEIGHTS") && set.is_ok(),
    }
}

fn is_of_instances(name: &str) -> bool {
    matches!(name, "TRANSLATION" | "ROTATION" | "SCALE")
}
