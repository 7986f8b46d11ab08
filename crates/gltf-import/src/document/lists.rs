//! Turns the lists that make up shapes and motion into the `gltf` crate's model, item by item, and
//! checks every index in them. A broken item is set aside, and refuses the file only if it is used.

use std::collections::BTreeMap;

use gltf::json::Root;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::pattern::{Place, descend, each_object};
use crate::error::{Result, invalid};

/// The longest that one of the file's lists may be.
const MAX_LIST_LEN: usize = 1 << 20;

/// What the items of one list must be like.
struct Rules {
    list: &'static str,
    /// What must be an object. Serde would also fill a struct from an array, whose indices the
    /// patterns of `references` do not reach.
    objects: &'static [&'static str],
    /// The places that hold an index, each with the list that it indexes.
    references: &'static [(&'static str, &'static str)],
    /// The JSON that stands in for a broken item.
    blank: &'static str,
}

const SCENES: Rules = Rules {
    list: "scenes",
    objects: &[],
    references: &[("nodes.*", "nodes")],
    blank: r#"{"nodes": []}"#,
};
const NODES: Rules = Rules {
    list: "nodes",
    objects: &[],
    references: &[
        ("children.*", "nodes"),
        ("mesh", "meshes"),
        ("skin", "skins"),
        ("extensions.EXT_mesh_gpu_instancing.attributes.*", "accessors"),
    ],
    blank: "{}",
};
const MESHES: Rules = Rules {
    list: "meshes",
    objects: &["primitives.*", "primitives.*.targets.*"],
    references: &[
        ("primitives.*.material", "materials"),
        ("primitives.*.attributes.*", "accessors"),
        ("primitives.*.indices", "accessors"),
        ("primitives.*.targets.*.*", "accessors"),
        ("primitives.*.extensions.KHR_draco_mesh_compression.bufferView", "bufferViews"),
    ],
    blank: r#"{"primitives": []}"#,
};
const SKINS: Rules = Rules {
    list: "skins",
    objects: &[],
    references: &[("joints.*", "nodes"), ("inverseBindMatrices", "accessors")],
    blank: r#"{"joints": []}"#,
};
const ANIMATIONS: Rules = Rules {
    list: "animations",
    objects: &["samplers.*", "channels.*", "channels.*.target"],
    references: &[
        ("channels.*.target.node", "nodes"),
        ("samplers.*.input", "accessors"),
        ("samplers.*.output", "accessors"),
    ],
    blank: r#"{"channels": [], "samplers": []}"#,
};
const IMAGES: Rules = Rules {
    list: "images",
    objects: &[],
    references: &[("bufferView", "bufferViews")],
    blank: "{}",
};
const ACCESSORS: Rules = Rules {
    list: "accessors",
    objects: &["sparse", "sparse.indices", "sparse.values"],
    references: &[("bufferView", "bufferViews"), ("sparse.*.bufferView", "bufferViews")],
    blank: r#"{"count": 0, "componentType": 5126, "type": "SCALAR"}"#,
};
const VIEWS: Rules = Rules {
    list: "bufferViews",
    objects: &[],
    references: &[("buffer", "buffers"), ("extensions.*.buffer", "buffers")],
    blank: r#"{"buffer": 0, "byteLength": 0}"#,
};
const BUFFERS: Rules =
    Rules { list: "buffers", objects: &[], references: &[], blank: r#"{"byteLength": 0}"# };

/// Where an item is wrong, and how.
type Fault = (String, String);

/// The broken items, by list and index.
#[derive(Default)]
pub(crate) struct Faults(BTreeMap<(&'static str, usize), Fault>);

impl Faults {
    /// Refuses the file if one of the `used` items of a list is broken.
    pub fn require(&self, list: &'static str, used: impl IntoIterator<Item = usize>) -> Result<()> {
        let fault = used.into_iter().find_map(|index| self.0.get(&(list, index)));
        fault.map_or(Ok(()), |(json_path, cause)| Err(invalid(json_path, cause)))
    }
}

/// Moves the lists out of `json`.
pub(super) fn take(json: &mut Value) -> Result<(Root, Faults)> {
    let typed = [SCENES, NODES, MESHES, SKINS, ANIMATIONS, IMAGES, ACCESSORS, VIEWS, BUFFERS];
    let names = typed.iter().map(|rules| rules.list).chain(["materials"]);
    let lens = names.map(|list| Ok((list, len_of(json, list)?))).collect::<Result<_>>()?;
    let mut reader = Reader { json, lens, faults: Faults::default() };
    let root = Root {
        scenes: reader.list(&SCENES),
        nodes: reader.list(&NODES),
        meshes: reader.list(&MESHES),
        skins: reader.list(&SKINS),
        animations: reader.list(&ANIMATIONS),
        images: reader.list(&IMAGES),
        accessors: reader.list(&ACCESSORS),
        buffer_views: reader.list(&VIEWS),
        buffers: reader.list(&BUFFERS),
        ..Root::default()
    };
    Ok((root, reader.faults))
}

fn len_of(json: &Value, list: &str) -> Result<usize> {
    match &json[list] {
        Value::Null => Ok(0),
        // Lua and PHP cannot tell an empty list from an empty object.
        Value::Object(members) if members.is_empty() => Ok(0),
        Value::Array(items) if items.len() <= MAX_LIST_LEN => Ok(items.len()),
        Value::Array(items) => {
            Err(invalid(list, format!("it has {} items; the limit is {MAX_LIST_LEN}", items.len())))
        }
        _ => Err(invalid(list, "it must be a list")),
    }
}

struct Reader<'a> {
    json: &'a mut Value,
    lens: BTreeMap<&'static str, usize>,
    faults: Faults,
}

impl Reader<'_> {
    fn list<T: DeserializeOwned>(&mut self, rules: &Rules) -> Vec<T> {
        let Value::Array(items) = self.json[rules.list].take() else { return Vec::new() };
        let items = items.into_iter().enumerate().map(|(index, item)| {
            let name = item.get("name").cloned().unwrap_or_default();
            let place = Place::Item(&Place::Member(&Place::Root, rules.list), index);
            self.item(rules, item, &place).unwrap_or_else(|fault| {
                self.faults.0.insert((rules.list, index), fault);
                let mut blank: Value = rules.blank.parse().expect("each blank is JSON");
                blank["name"] = name;
                serde_json::from_value(blank).expect("each blank is a valid item")
            })
        });
        items.collect()
    }

    fn item<T: DeserializeOwned>(
        &self,
        rules: &Rules,
        mut item: Value,
        place: &Place<'_>,
    ) -> Result<T, Fault> {
        for pattern in [""].iter().chain(rules.objects) {
            let fault = |value: &Value| (!value.is_object()).then(|| "it must be an object".into());
            require(&mut item, pattern, place, fault)?;
        }
        for (pattern, list) in rules.references {
            let len = self.lens[list];
            require(&mut item, pattern, place, |index| match index.as_u64() {
                Some(index) if index < len as u64 => None,
                _ if index.is_number() => {
                    Some(format!("{index} is out of range: the file has {len} {list}"))
                }
                _ => Some(format!("it must be an index into {list}")),
            })?;
        }
        disarm_channels_without_a_node(&mut item);
        serde_path_to_error::deserialize(item).map_err(|error| {
            let json_path = format!("{place}.{}", error.path());
            (json_path.trim_end_matches('.').to_owned(), error.inner().to_string())
        })
    }
}

/// Fails at the first matching value in which `fault` finds one.
fn require(
    item: &mut Value,
    pattern: &str,
    place: &Place<'_>,
    fault: impl Fn(&Value) -> Option<String>,
) -> Result<(), Fault> {
    let mut first = None;
    descend(item, pattern, place, &mut |value, place| {
        if first.is_none() {
            first = fault(value).map(|cause| (place.to_string(), cause));
        }
    });
    first.map_or(Ok(()), Err)
}

/// Gives each channel that has no node a path that the reader skips. Removing the channel instead
/// would make the JSON paths of later ones wrong.
fn disarm_channels_without_a_node(animation: &mut Value) {
    each_object(animation, "channels.*.target", |target| {
        if !target.contains_key("node") {
            target.extend([("node".to_owned(), json!(0)), ("path".to_owned(), json!("pointer"))]);
        }
    });
}
