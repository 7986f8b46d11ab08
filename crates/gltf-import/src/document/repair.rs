//! Mends JSON that is legal, or harmlessly wrong, but that the `gltf` crate's model refuses.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::references::each_match;
use crate::{Omission, OmissionKind};

/// Lists that exporters leave out when they are empty.
const REQUIRED_LISTS: [(&str, &str); 5] = [
    ("scenes.*", "nodes"),
    ("meshes.*", "primitives"),
    ("skins.*", "joints"),
    ("animations.*", "channels"),
    ("animations.*", "samplers"),
];

/// Members that are never read, so that a fault in them need not matter.
const UNREAD: [(&str, &str); 9] = [
    ("", "cameras"),
    ("", "extensions"),
    ("asset", "copyright"),
    ("asset", "generator"),
    ("images.*", "mimeType"),
    ("skins.*", "skeleton"),
    ("accessors.*", "min"),
    ("accessors.*", "max"),
    ("bufferViews.*", "target"),
];

pub(super) fn apply(json: &mut Value, omissions: &mut Vec<Omission>) {
    tidy(json, &mut String::new(), omissions);
    for (owner, member) in UNREAD {
        each_object(json, owner, |object| _ = object.remove(member));
    }
    for (owner, list) in REQUIRED_LISTS {
        each_object(json, owner, |object| _ = object.entry(list).or_insert(json!([])));
    }
    each_object(json, "meshes.*.primitives.*", |primitive| {
        primitive.entry("attributes").or_insert(json!({}));
    });
    // Some writers spell an unset filter as -1.
    each_object(json, "samplers.*", |sampler| sampler.retain(|_, code| *code != -1));
    if json["scenes"].as_array().is_none_or(Vec::is_empty) {
        each_object(json, "", |root| _ = root.remove("scene"));
    }
}

/// Gives each channel that has no node a path that the reader skips. Removing the channel instead
/// would make the JSON paths of later ones wrong.
pub(super) fn disarm_channels_without_a_node(json: &mut Value) {
    each_object(json, "animations.*.channels.*.target", |target| {
        if !target.contains_key("node") {
            target.extend([("node".to_owned(), json!(0)), ("path".to_owned(), json!("pointer"))]);
        }
    });
}

fn each_object(json: &mut Value, pattern: &str, mut mend: impl FnMut(&mut Map<String, Value>)) {
    each_match(json, pattern, &mut |value, _| {
        if let Value::Object(object) = value {
            mend(object);
        }
    });
}

/// Takes out extras and null members, and turns `4.0` into `4`. The parser has bounded the depth.
fn tidy(value: &mut Value, path: &mut String, omissions: &mut Vec<Omission>) {
    let path_len = path.len();
    match value {
        Value::Number(number) if number.is_f64() => {
            let whole = |x: &f64| x.fract() == 0.0 && x.is_sign_positive() && *x < u64::MAX as f64;
            if let Some(x) = number.as_f64().filter(whole) {
                *number = (x as u64).into();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if item.is_object() {
                    _ = write!(path, "[{index}]");
                }
                tidy(item, path, omissions);
                path.truncate(path_len);
            }
        }
        Value::Object(members) => {
            if members.remove("extras").is_some_and(|extras| holds_user_data(&extras)) {
                let name = members.get("name").and_then(Value::as_str);
                let place = path.strip_prefix('.').unwrap_or("the file");
                let item = name.filter(|name| !name.is_empty()).unwrap_or(place);
                omissions.push(Omission::new(OmissionKind::Extras, item));
            }
            members.retain(|_, member| !member.is_null());
            for (key, member) in members {
                path.extend([".", key]);
                tidy(member, path, omissions);
                path.truncate(path_len);
            }
        }
        _ => {}
    }
}

/// Exporters put the names of morph targets in `extras`, unasked.
fn holds_user_data(extras: &Value) -> bool {
    match extras {
        Value::Object(members) => members.keys().any(|key| key != "targetNames"),
        other => !other.is_null(),
    }
}
