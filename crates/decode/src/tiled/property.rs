//! Custom properties and colours.

use std::collections::BTreeMap;

use lysa_vfs::{AssetPath, AssetPathBuf};

use super::raw;
use super::style::Color;
use crate::error::{bail, each};
use crate::json::Value;
use crate::link::{Link, LinkKind};
use crate::{Error, Result};

/// Custom properties by name.
pub type Properties = BTreeMap<String, Property>;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// Text.
    String(String),
    /// A colour, if one is set.
    Color(Option<Color>),
    /// A file, which is not read and need not exist.
    File {
        /// The path as written.
        written: String,
        /// Its full path, unless it is empty or not a portable path inside the asset root.
        path: Option<AssetPathBuf>,
    },
    /// The id of an object in the map, or 0.
    Object(u32),
    /// Values of any types, in order.
    List(Vec<Property>),
    /// A value of a class or of a type that is newer than this loader.
    Custom {
        /// The name of the class or type.
        type_name: String,
        /// The members that differ from the class's defaults, or the value.
        value: Value,
    },
}

pub(super) fn convert(properties: raw::Properties, path: &AssetPath) -> Result<Properties> {
    each("properties", properties.0, |entry| match entry {
        (Some(name), value) => Ok((name, untyped(value))),
        (None, entry) => match entry["name"].as_str() {
            Some(name) => Ok((name.to_owned(), typed(&entry, path)?)),
            None => bail!(Invalid, "a property needs a name"),
        },
    })
}

fn untyped(value: Value) -> Property {
    match value {
        Value::Bool(flag) => Property::Bool(flag),
        Value::String(text) => Property::String(text),
        value => (value.as_i64().map(Property::Int).or(value.as_f64().map(Property::Float)))
            .unwrap_or(Property::Custom { type_name: String::new(), value }),
    }
}

fn typed(entry: &Value, path: &AssetPath) -> Result<Property> {
    let (kind, value) = (entry["type"].as_str().unwrap_or("string"), &entry["value"]);
    let property = match (kind, value.as_str()) {
        ("string", _) => Some(untyped(value.clone())),
        ("bool", _) => value.as_bool().map(Property::Bool),
        ("int", _) => value.as_i64().map(Property::Int),
        ("float", _) => value.as_f64().map(Property::Float),
        ("object", _) => value.as_u64().and_then(|id| id.try_into().ok()).map(Property::Object),
        ("color", Some("")) => Some(Property::Color(None)),
        ("color", Some(text)) => Some(Property::Color(Some(text.to_owned().try_into()?))),
        ("file", Some(written)) => Some(Property::File {
            written: written.to_owned(),
            path: link(LinkKind::TiledFileProperty, "value", path, written).target.ok(),
        }),
        ("color" | "file", None) => None,
        ("list", _) => {
            let item = |item: &Value| {
                if item.is_object() { typed(item, path) } else { Ok(untyped(item.clone())) }
            };
            value
                .as_array()
                .map(|items| each("value", items, item))
                .transpose()?
                .map(Property::List)
        }
        _ => Some(Property::Custom {
            type_name: entry["propertytype"].as_str().unwrap_or(kind).to_owned(),
            value: value.clone(),
        }),
    };
    property.ok_or_else(|| Error::invalid(format_args!("{value} is not of the type {kind}")))
}

/// A path by Tiled's rules, under which these prefixes name something inside Tiled itself.
pub(super) fn link(
    kind: LinkKind,
    field: impl Into<String>,
    from: &AssetPath,
    written: &str,
) -> Link {
    let mut link = Link::new(kind, field, from, written);
    if ["qrc:", "ext:", "data:", ":/"].iter().any(|scheme| written.starts_with(scheme)) {
        link.target = Err(crate::link::LinkFault::Path(lysa_vfs::PathFault::Uri));
    }
    link
}
