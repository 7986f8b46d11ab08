//! Takes out the attributes that are not read, so that their faults cannot matter, and names them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::extensions::INSTANCING;
use super::pattern::each_object;
use crate::notes::{Notes, label};
use crate::scene::OmissionKind;

const MAX_UV_SETS: u32 = 32;

pub(super) fn remove_unread(json: &mut Value, notes: &Notes) {
    remove(json, "meshes", "primitives.*.attributes", is_of_vertices, notes);
    remove(json, "meshes", "primitives.*.targets.*", is_of_targets, notes);
    remove(json, "nodes", &format!("extensions.{INSTANCING}.attributes"), is_of_instances, notes);
}

fn remove(json: &mut Value, list: &str, pattern: &str, is_read: fn(&str) -> bool, notes: &Notes) {
    let noun = if pattern.contains("targets") { "morphed attribute" } else { "attribute" };
    let items = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    for (index, item) in items.enumerate() {
        let mut unread = BTreeSet::new();
        each_object(item, pattern, |attributes| {
            unread.extend(attributes.keys().filter(|name| !is_read(name)).cloned());
            attributes.retain(|name, _| is_read(name));
        });
        for name in unread {
            let owner = label(item["name"].as_str(), list, index);
            let is_color = list == "meshes" && name.starts_with("COLOR_");
            let kind = if is_color { OmissionKind::ColorSet } else { OmissionKind::Extras };
            notes.omit(kind, format!("{owner} ({noun} {name})"));
        }
    }
}

fn is_of_vertices(name: &str) -> bool {
    match name.split_once('_').map(|(kind, set)| (kind, set.parse::<u32>())) {
        None => is_of_targets(name),
        Some(("TEXCOORD", Ok(set))) => set < MAX_UV_SETS,
        Some(("COLOR", Ok(set))) => set == 0,
        Some((kind, set)) => matches!(kind, "JOINTS" | "WEIGHTS") && set.is_ok(),
    }
}

fn is_of_targets(name: &str) -> bool {
    matches!(name, "POSITION" | "NORMAL" | "TANGENT")
}

fn is_of_instances(name: &str) -> bool {
    matches!(name, "TRANSLATION" | "ROTATION" | "SCALE")
}
