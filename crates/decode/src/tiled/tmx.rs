//! Tiled's XML, rewritten as the JSON that Tiled would export for it.

use roxmltree::Node;
use serde_json::json;

use crate::error::bail;
use crate::json::{Fields, Value};
use crate::xml::text_of;
use crate::{Error, Result};

/// Attributes that stay text even if they look like numbers.
const TEXT: [&str; 12] = [
    "name",
    "type",
    "class",
    "source",
    "template",
    "color",
    "backgroundcolor",
    "tintcolor",
    "trans",
    "fontfamily",
    "value",
    "propertytype",
];
/// Attributes that XML writes as 0 or 1.
const FLAGS: [&str; 10] = [
    "visible",
    "infinite",
    "repeatx",
    "repeaty",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
];

pub(super) fn to_json(root: Node<'_, '_>) -> Result<Value> {
    let mut fields = convert(root)?;
    fields.insert("type".into(), root.tag_name().name().into());
    if root.has_tag_name("map") {
        fields.entry("layers").or_insert(json!([]));
    }
    Ok(fields.into())
}

fn convert(element: Node<'_, '_>) -> Result<Fields> {
    let mut fields = attributes(element);
    for child in element.children().filter(Node::is_element) {
        match (element.tag_name().name(), child.tag_name().name()) {
            (_, "properties") => set(&mut fields, "properties", properties(child)?),
            (_, "image") => add_image(&mut fields, child)?,
            (_, "data") => add_cells(&mut fields, child)?,
            ("template", name) | ("tile", name @ "objectgroup") | (_, name @ "tileoffset") => {
                set(&mut fields, name, convert(child)?);
            }
            (_, kind @ ("layer" | "objectgroup" | "imagelayer" | "group")) => {
                let mut layer = convert(child)?;
                set(&mut layer, "type", if kind == "layer" { "tilelayer" } else { kind });
                push(&mut fields, "layers", layer);
            }
            (_, name @ ("tileset" | "tile" | "object" | "wangcolor" | "wangtile")) => {
                let list = if name == "wangcolor" { "colors".into() } else { format!("{name}s") };
                push(&mut fields, &list, convert(child)?);
            }
            (_, name @ ("animation" | "wangsets")) => {
                let items = child.children().filter(Node::is_element).map(convert);
                set(&mut fields, name, items.collect::<Result<Vec<_>>>()?);
            }
            (_, name @ ("point" | "ellipse" | "capsule")) => set(&mut fields, name, true),
            (_, name @ ("polygon" | "polyline")) => set(&mut fields, name, points(child)),
            (_, "text") => {
                let mut text = attributes(child);
                set(&mut text, "text", child.text().unwrap_or_default());
                set(&mut fields, "text", text);
            }
            _ => {}
        }
    }
    Ok(fields)
}

fn attributes(element: Node<'_, '_>) -> Fields {
    let value = |name: &str, text: &str| match name {
        "wangid" => text.split(',').map(number).collect(),
        _ if FLAGS.contains(&name) => Value::Bool(matches!(text.trim(), "1" | "true")),
        _ if TEXT.contains(&name) => text.into(),
        _ => number(text),
    };
    element
        .attributes()
        .map(|field| (field.name().into(), value(field.name(), field.value())))
        .collect()
}

/// Text that is no number stays text, to be refused where a number is needed.
fn number(text: &str) -> Value {
    text.trim().parse().map_or_else(|_| text.into(), Value::Number)
}

fn points(element: Node<'_, '_>) -> Value {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        json!({ "x": number(x), "y": number(y) })
    };
    element.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

/// The `<property>` children of `<properties>`, or the `<item>` children of a list.
fn properties(element: Node<'_, '_>) -> Result<Vec<Fields>> {
    let property = |element: Node<'_, '_>| {
        let mut fields = convert(element)?;
        let text = element.attribute("value").or(element.text()).unwrap_or_default();
        let value = match element.attribute("type") {
            Some("int" | "float" | "object") => number(text),
            Some("bool") => Value::Bool(text.trim() == "true"),
            Some("list") => properties(element)?.into(),
            Some("class") => {
                let members =
                    fields.get("properties").and_then(Value::as_array).into_iter().flatten();
                let pair = |member: &Value| {
                    Some((member["name"].as_str()?.to_owned(), member["value"].clone()))
                };
                Value::Object(members.filter_map(pair).collect())
            }
            _ => text.into(),
        };
        set(&mut fields, "value", value);
        Ok(fields)
    };
    element.children().filter(Node::is_element).map(property).collect()
}

fn add_image(fields: &mut Fields, image: Node<'_, '_>) -> Result<()> {
    if image.children().any(|child| child.has_tag_name("data")) {
        bail!(Unsupported, "an image is embedded in the XML; save it as a file");
    }
    let mut found = attributes(image);
    let names = [
        ("source", "image"),
        ("width", "imagewidth"),
        ("height", "imageheight"),
        ("trans", "transparentcolor"),
    ];
    fields
        .extend(names.into_iter().filter_map(|(from, to)| Some((to.into(), found.remove(from)?))));
    Ok(())
}

fn add_cells(fields: &mut Fields, data: Node<'_, '_>) -> Result<()> {
    let cells = |holder: Node<'_, '_>| match data.attribute("encoding") {
        Some("base64") => Ok(text_of(holder).into()),
        Some("csv") => Ok(text_of(holder).split_terminator(',').map(number).collect::<Value>()),
        None => {
            let tiles = holder.children().filter(Node::is_element);
            Ok(tiles.map(|tile| number(tile.attribute("gid").unwrap_or("0"))).collect())
        }
        Some(other) => Err(Error::invalid(format_args!("\"{other}\" is not a layer encoding"))),
    };
    set(fields, "compression", data.attribute("compression").unwrap_or_default());
    for chunk in data.children().filter(|child| child.has_tag_name("chunk")) {
        let mut converted = attributes(chunk);
        set(&mut converted, "data", cells(chunk)?);
        push(fields, "chunks", converted);
    }
    let is_infinite = data.document().root_element().attribute("infinite") == Some("1");
    if !is_infinite {
        set(fields, "data", cells(data)?);
    }
    Ok(())
}

fn set(fields: &mut Fields, name: &str, value: impl Into<Value>) {
    fields.insert(name.into(), value.into());
}

fn push(fields: &mut Fields, list: &str, item: Fields) {
    if let Value::Array(items) = fields.entry(list).or_insert(json!([])) {
        items.push(item.into());
    }
}
