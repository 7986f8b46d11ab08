//! Mends JSON that is legal, or harmlessly wrong, but that the `gltf` crate's model refuses.

use serde_json::{Value, json};

use super::pattern::{each_match, each_object};
use crate::notes::Notes;

type StandIn = fn() -> Value;

/// Members that exporters leave out when they are empty or cannot matter, each with its stand-in.
const IMPLIED: [(&str, &str, StandIn); 8] = [
    ("scenes.*", "nodes", || json!([])),
    ("meshes.*", "primitives", || json!([])),
    ("meshes.*.primitives.*", "attributes", || json!({})),
    ("skins.*", "joints", || json!([])),
    ("animations.*", "channels", || json!([])),
    ("animations.*", "samplers", || json!([])),
    ("animations.*.channels.*", "target", || json!({})),
    ("buffers.*", "byteLength", || json!(0)),
];

/// Members that are never read, so that a fault in them need not matter.
const UNREAD: [(&str, &str); 8] = [
    ("images.*", "mimeType"),
    ("skins.*", "skeleton"),
    ("accessors.*", "min"),
    ("accessors.*", "max"),
    ("accessors.*", "name"),
    ("bufferViews.*", "target"),
    ("bufferViews.*", "name"),
    ("buffers.*", "name"),
];

/// Objects in which -1 can only mean "none", as writers in C++ and C# spell it.
const INDEX_HOLDERS: [&str; 12] = [
    "",
    "nodes.*",
    "meshes.*.primitives.*",
    "meshes.*.primitives.*.attributes",
    "meshes.*.primitives.*.targets.*",
    "skins.*",
    "animations.*.channels.*.target",
    "textures.*",
    "samplers.*",
    "images.*",
    "accessors.*",
    "bufferViews.*",
];

/// Lists of numbers, each with the numbers that change nothing. The last of those repeats.
const NEUTRAL: [(&str, &[u8]); 6] = [
    ("nodes.*.translation", &[0]),
    ("nodes.*.rotation", &[0, 0, 0, 1]),
    ("nodes.*.scale", &[1]),
    ("nodes.*.matrix", &[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]),
    ("nodes.*.weights", &[0]),
    ("meshes.*.weights", &[0]),
];

/// `componentType`s of 32-bit integers. glTF has only the unsigned one.
const INT: u32 = 5124;
const UNSIGNED_INT: u32 = 5125;

pub(super) fn apply(json: &mut Value, notes: &Notes) {
    tidy(json);
    for (owner, member) in UNREAD {
        each_object(json, owner, |object| _ = object.remove(member));
    }
    for owner in INDEX_HOLDERS {
        each_object(json, owner, |object| object.retain(|_, index| *index != -1));
    }
    for (owner, member, implied) in IMPLIED {
        each_object(json, owner, |object| _ = object.entry(member).or_insert_with(implied));
    }
    each_match(json, "*.*.name", &mut |name, _| {
        if !name.is_string() {
            *name = name.to_string().into();
        }
    });
    each_object(json, "nodes.*", |node| {
        if !node.contains_key("mesh") {
            node.remove("skin");
        }
    });
    each_object(json, "accessors.*", |accessor| {
        accessor.retain(|key, member| key != "sparse" || member["count"].as_u64() > Some(0));
        let is_scalar = accessor.get("type").is_some_and(|kind| kind == "SCALAR");
        if let Some(kind) = accessor.get_mut("componentType").filter(|k| is_scalar && **k == INT) {
            *kind = UNSIGNED_INT.into();
        }
    });
    fill_nulls(json, notes);
}

/// JavaScript writes NaN as null.
fn fill_nulls(json: &mut Value, notes: &Notes) {
    for (pattern, neutral) in NEUTRAL {
        each_match(json, pattern, &mut |list, place| {
            let Some(numbers) = list.as_array_mut().filter(|all| all.contains(&Value::Null)) else {
                return;
            };
            for (at, number) in numbers.iter_mut().enumerate().filter(|(_, n)| n.is_null()) {
                *number = neutral[at.min(neutral.len() - 1)].into();
            }
            notes.mend(place, "null stands for a number; the default is used");
        });
    }
}

/// Takes out members that are null or empty, which writers give for those that are not set, and
/// turns `4.0` into `4`. The parser has bounded the depth.
fn tidy(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let whole = |x: &f64| x.fract() == 0.0 && x.is_sign_positive() && *x < u64::MAX as f64;
            if let Some(x) = number.as_f64().filter(whole) {
                *number = (x as u64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => {
            let is_empty = |member: &Value| member.as_array().is_some_and(Vec::is_empty);
            members.retain(|_, member| !(member.is_null() || is_empty(member) || member == ""));
            members.values_mut().for_each(tidy);
        }
        _ => {}
    }
}
