//! Custom properties. They are taken out before anything is mended, so they stay as written.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

use super::extensions::LIGHT_LIST;
use super::pattern::{Place, each_match};
use crate::notes::Notes;
use crate::scene::OmissionKind;

/// The lists whose items keep their extras.
const KEPT: [&str; 7] =
    ["scenes", "nodes", "meshes", "materials", "animations", "cameras", LIGHT_LIST];

/// The member in which exporters name a mesh's morph targets.
const TARGET_NAMES: &str = "targetNames";

#[derive(Default)]
pub(crate) struct Extras {
    texts: BTreeMap<(&'static str, usize), String>,
    target_names: BTreeMap<usize, Vec<String>>,
}

impl Extras {
    /// Removes every `extras` member, and names those that are not kept.
    pub(super) fn take(json: &mut Value, notes: &Notes) -> Self {
        let meshes = json["meshes"].as_array().into_iter().flatten().enumerate();
        let named = meshes.filter_map(|(index, mesh)| Some((index, target_names(mesh)?)));
        let mut kept = Self { target_names: named.collect(), ..Self::default() };
        for list in KEPT {
            each_match(json, &format!("{list}.*"), &mut |item, place| {
                let extras = item.as_object_mut().and_then(|item| item.remove("extras"));
                if let (Some(mut extras), &Place::Item(_, index)) = (extras.filter(is_set), place) {
                    // Another crate in a program may turn on `serde_json`'s `preserve_order`.
                    extras.sort_all_objects();
                    kept.texts.insert((list, index), extras.to_string());
                }
            });
        }
        remove_the_rest(json, &mut String::new(), notes);
        kept
    }

    /// The JSON text of an item's extras, which is empty if it has none.
    pub fn of(&self, list: &'static str, index: usize) -> String {
        self.texts.get(&(list, index)).cloned().unwrap_or_default()
    }

    pub fn target_names(&self, mesh: usize) -> &[String] {
        self.target_names.get(&mesh).map_or(&[], Vec::as_slice)
    }
}

/// Blender puts the names on the mesh, and UniGLTF on each primitive.
fn target_names(mesh: &Value) -> Option<Vec<String>> {
    let owners = [mesh, &mesh["primitives"][0]];
    let names = owners.iter().find_map(|owner| owner["extras"][TARGET_NAMES].as_array())?;
    Some(names.iter().map(|name| name.as_str().unwrap_or_default().to_owned()).collect())
}

fn is_set(extras: &Value) -> bool {
    !extras.is_null() && extras.as_object().is_none_or(|members| !members.is_empty())
}

/// The parser has bounded the depth.
fn remove_the_rest(value: &mut Value, path: &mut String, notes: &Notes) {
    let path_len = path.len();
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if item.is_object() {
                    _ = write!(path, "[{index}]");
                }
                remove_the_rest(item, path, notes);
                path.truncate(path_len);
            }
        }
        Value::Object(members) => {
            if members.remove("extras").is_some_and(|extras| holds_user_data(&extras)) {
                let name = members.get("name").and_then(Value::as_str);
                let place = path.strip_prefix('.').unwrap_or("the file");
                notes.omit(OmissionKind::Extras, name.filter(|n| !n.is_empty()).unwrap_or(place));
            }
            for (key, member) in members {
                path.extend([".", key]);
                remove_the_rest(member, path, notes);
                path.truncate(path_len);
            }
        }
        _ => {}
    }
}

fn holds_user_data(extras: &Value) -> bool {
    match extras {
        Value::Object(members) => members.keys().any(|key| key != TARGET_NAMES),
        other => !other.is_null(),
    }
}
