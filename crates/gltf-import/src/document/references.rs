//! Checks, in one place, every index that the importer follows.

use std::fmt::{self, Display};

use serde_json::Value;

use crate::error::{Result, invalid};

/// The longest that one of the file's lists may be.
const MAX_LIST_LEN: usize = 1 << 20;

/// Each list of the file, with the places that hold an index into it.
const REFERENCES: [(&str, &[&str]); 11] = [
    ("scenes", &["scene"]),
    (
        "nodes",
        &[
            "scenes.*.nodes.*",
            "nodes.*.children.*",
            "skins.*.joints.*",
            "animations.*.channels.*.target.node",
        ],
    ),
    ("meshes", &["nodes.*.mesh"]),
    ("skins", &["nodes.*.skin"]),
    ("materials", &["meshes.*.primitives.*.material"]),
    (
        "textures",
        &[
            "materials.*.*.index",
            "materials.*.pbrMetallicRoughness.*.index",
            "materials.*.extensions.KHR_materials_pbrSpecularGlossiness.*.index",
        ],
    ),
    ("samplers", &["textures.*.sampler"]),
    ("images", &["textures.*.source", "textures.*.extensions.*.source"]),
    (
        "accessors",
        &[
            "meshes.*.primitives.*.attributes.*",
            "meshes.*.primitives.*.indices",
            "meshes.*.primitives.*.targets.*.*",
            "nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*",
            "skins.*.inverseBindMatrices",
            "animations.*.samplers.*.input",
            "animations.*.samplers.*.output",
        ],
    ),
    (
        "bufferViews",
        &[
            "accessors.*.bufferView",
            "accessors.*.sparse.*.bufferView",
            "images.*.bufferView",
            "meshes.*.primitives.*.extensions.KHR_draco_mesh_compression.bufferView",
        ],
    ),
    ("buffers", &["bufferViews.*.buffer", "bufferViews.*.extensions.*.buffer"]),
];

/// What must be an object. Serde would also fill a struct from an array, whose indices the patterns
/// above do not reach.
const OBJECTS: [&str; 17] = [
    "scenes.*",
    "nodes.*",
    "skins.*",
    "meshes.*",
    "meshes.*.primitives.*",
    "meshes.*.primitives.*.targets.*",
    "textures.*",
    "images.*",
    "accessors.*",
    "accessors.*.sparse",
    "accessors.*.sparse.indices",
    "accessors.*.sparse.values",
    "bufferViews.*",
    "animations.*",
    "animations.*.samplers.*",
    "animations.*.channels.*",
    "animations.*.channels.*.target",
];

pub(super) fn check(json: &mut Value) -> Result<()> {
    require(json, &OBJECTS, |value| (!value.is_object()).then(|| "it must be an object".into()))?;
    for (list, patterns) in REFERENCES {
        let len = json[list].as_array().map_or(0, Vec::len);
        if len > MAX_LIST_LEN {
            return Err(invalid(list, format!("it has {len} items; the limit is {MAX_LIST_LEN}")));
        }
        require(json, patterns, |index| match index.as_u64() {
            Some(index) if index < len as u64 => None,
            _ if index.is_number() => {
                Some(format!("{index} is out of range: the file has {len} {list}"))
            }
            _ => Some(format!("it must be an index into {list}")),
        })?;
    }
    Ok(())
}

/// Fails at the first matching value in which `fault` finds one.
fn require(
    json: &mut Value,
    patterns: &[&str],
    fault: impl Fn(&Value) -> Option<String>,
) -> Result<()> {
    let mut first = None;
    for pattern in patterns {
        each_match(json, pattern, &mut |value, place| {
            if first.is_none() {
                first = fault(value).map(|cause| invalid(place, cause));
            }
        });
    }
    first.map_or(Ok(()), Err)
}

/// A JSON path, which is only spelled out when there is a fault to report.
pub(super) enum Place<'a> {
    Root,
    Member(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Member(Self::Root, key) => f.write_str(key),
            Self::Member(owner, key) => write!(f, "{owner}.{key}"),
            Self::Item(owner, index) => write!(f, "{owner}[{index}]"),
        }
    }
}

type Visit<'a> = dyn FnMut(&mut Value, &Place<'_>) + 'a;

/// Visits each value at `pattern`: keys joined by dots, with `*` for every item or member.
pub(super) fn each_match(json: &mut Value, pattern: &str, visit: &mut Visit<'_>) {
    descend(json, pattern, &Place::Root, visit);
}

fn descend(value: &mut Value, pattern: &str, place: &Place<'_>, visit: &mut Visit<'_>) {
    match (pattern.split_once('.').unwrap_or((pattern, "")), value) {
        (("", _), value) => visit(value, place),
        (("*", rest), Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                descend(item, rest, &Place::Item(place, index), visit);
            }
        }
        (("*", rest), Value::Object(members)) => {
            for (key, member) in members {
                descend(member, rest, &Place::Member(place, key), visit);
            }
        }
        ((key, rest), Value::Object(members)) => {
            if let Some(member) = members.get_mut(key) {
                descend(member, rest, &Place::Member(place, key), visit);
            }
        }
        _ => {}
    }
}
