//! The meta files of a bundle. XML is first rewritten as JSON, so each rule is stated once.

use lysa_vfs::AssetPath;
use roxmltree::Node;

use super::flags::{MeshFlags, words};
use super::material::Uniform;
use crate::error::{bail, each};
use crate::json::{self, Fields, Value};
use crate::link::{Link, LinkFault, LinkKind};
use crate::{Error, Result, xml};

pub(crate) struct Object {
    pub(crate) mesh: Link,
    pub(super) flags: Option<MeshFlags>,
    pub(super) user_fields: Fields,
}

pub(crate) struct Material {
    pub(crate) textures: Vec<Texture>,
    pub(super) uniforms: Vec<Uniform>,
    pub(super) user_fields: Fields,
}

pub(crate) struct Texture {
    pub(super) name: String,
    pub(crate) file: Link,
    pub(super) hash: Option<String>,
    pub(super) user_fields: Fields,
}

impl Object {
    pub(crate) fn decode(path: &AssetPath, file: &[u8]) -> Result<Self> {
        let mut block = Block::root(file, "object")?;
        let mesh = inside_bundle("mesh_name".into(), path, &block.required("mesh_name")?);
        let flags = block.parsed("mesh_flags", str::parse)?;
        Ok(Self { mesh, flags, user_fields: block.0 })
    }
}

impl Material {
    pub(crate) fn decode(path: &AssetPath, file: &[u8]) -> Result<Self> {
        let mut block = Block::root(file, "material")?;
        let numbered = block.list("texture")?.into_iter().enumerate();
        let textures = each("texture", numbered, |(index, mut block)| {
            Ok(Texture {
                name: block.required("name")?,
                file: inside_bundle(
                    format!("texture[{index}].file"),
                    path,
                    &block.required("file")?,
                ),
                hash: block.text("hash")?.filter(|hash| !hash.is_empty()),
                user_fields: block.0,
            })
        })?;
        let uniforms = each("uniform", block.list("uniform")?, uniform)?;
        Ok(Self { textures, uniforms, user_fields: block.0 })
    }
}

fn uniform(mut block: Block) -> Result<Uniform> {
    let name = block.required("name")?;
    let data = block.required("data")?;
    let size = block.parsed("size", count)?;
    let data = numbers(&data, size).map_err(|error| error.at_field("data"))?;
    let size = size.unwrap_or(data.len());
    if data.is_empty() || !data.len().is_multiple_of(size) {
        bail!(Invalid, "the size is {size}, but the data has {} numbers", data.len());
    }
    Ok(Uniform { name, size, data, user_fields: block.0 })
}

/// Refuses a list whose commas may be decimal ones, unless `size` rules that out.
fn numbers(list: &str, size: Option<usize>) -> Result<Vec<f64>> {
    let spaced: Vec<&str> = (list.split(|next: char| next == ';' || next.is_whitespace()))
        .map(|word| word.trim_matches(','))
        .filter(|word| !word.is_empty())
        .collect();
    let is_decimal = |word: &str| number(&word.replacen(',', ".", 1)).is_ok();
    if let Some(word) = spaced.iter().find(|word| word.contains(','))
        && spaced.iter().all(|word| !word.contains(',') || is_decimal(word))
        && spaced.len().is_multiple_of(size.unwrap_or(1))
    {
        let (one, two) = (word.replace(',', "."), word.replace(',', ", "));
        bail!(Invalid, "\"{word}\" may have a decimal comma; write \"{one}\" or \"{two}\"");
    }
    words(list).map(number).collect()
}

fn number(word: &str) -> Result<f64> {
    let value = match word {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => word.strip_suffix('f').unwrap_or(word).parse().ok(),
    };
    (value.filter(|value: &f64| value.is_finite()))
        .ok_or_else(|| Error::invalid(format_args!("\"{word}\" is not a number")))
}

fn count(text: &str) -> Result<usize> {
    match number(text)? {
        value if value >= 0.0 && value.fract() == 0.0 => Ok(value as usize),
        _ => bail!(Invalid, "\"{text}\" is not a count"),
    }
}

fn inside_bundle(field: String, meta_file: &AssetPath, written: &str) -> Link {
    let mut link = Link::new(LinkKind::BundleFile, field, meta_file, written);
    // Resolved as if the bundle were the root, a path that climbs out at any point is refused.
    if AssetPath::root()
        .resolve(written)
        .is_err_and(|error| error.fault == lysa_vfs::PathFault::LeavesRoot)
    {
        link.target = Err(LinkFault::LeavesBundle);
    }
    link
}

/// Fields are removed as they are read, which leaves the user's.
struct Block(Fields);

impl Block {
    fn root(file: &[u8], name: &str) -> Result<Self> {
        if xml::is_xml(file) {
            return xml::read(file, |root| match root.tag_name().name() {
                found if found == name => Ok(Self(fields_of(root))),
                found => bail!(Invalid, "the root element is <{found}>, not <{name}>"),
            });
        }
        if file.is_empty() {
            return Err(crate::error::not_a("XML or JSON", file));
        }
        let mut outer: Fields = json::decode(file)?;
        if let Some(Value::Object(inner)) = outer.get_mut(name) {
            let inner = std::mem::take(inner);
            outer.remove(name);
            outer.extend(inner);
        }
        Ok(Self(outer))
    }

    fn text(&mut self, field: &str) -> Result<Option<String>> {
        let scalar = |value: &Value| match value {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(Error::invalid("it must be given once, as text or a number").at_field(field)),
        };
        match self.0.remove(field) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Array(items)) if matches!(field, "data" | "mesh_flags") => {
                Ok(Some(items.iter().map(scalar).collect::<Result<Vec<_>>>()?.join(" ")))
            }
            Some(value) => scalar(&value).map(Some),
        }
    }

    fn parsed<T>(
        &mut self,
        field: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.text(field)?
            .map(|text| parse(&text).map_err(|error| error.at_field(field)))
            .transpose()
    }

    fn required(&mut self, field: &str) -> Result<String> {
        match self.text(field)?.filter(|text| !text.is_empty()) {
            Some(text) => Ok(text),
            None => match lysa_vfs::names::near_match(field, self.0.keys()) {
                Some(similar) => {
                    bail!(Invalid, "\"{field}\" is missing; is \"{similar}\" misspelled?")
                }
                None => bail!(Invalid, "\"{field}\" is missing or empty"),
            },
        }
    }

    /// The blocks named `singular`, checked against any stated count. JSON may use the plural.
    fn list(&mut self, singular: &str) -> Result<Vec<Self>> {
        let items = match self.0.remove(singular).or_else(|| self.0.remove(&format!("{singular}s")))
        {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(items)) => items,
            Some(only) => vec![only],
        };
        self.parsed(&format!("num_{singular}s"), |text| match count(text)? {
            stated if stated == items.len() => Ok(()),
            stated => {
                bail!(Invalid, "it says {stated}, but there are {} {singular} blocks", items.len())
            }
        })?;
        each(singular, items, |item| match item {
            Value::Object(fields) => Ok(Self(fields)),
            _ => bail!(Invalid, "it must be a block of fields"),
        })
    }
}

/// Attributes and child elements as fields. A repeated name becomes a list.
fn fields_of(element: Node<'_, '_>) -> Fields {
    let attributes = element.attributes().map(|field| (field.name(), Value::from(field.value())));
    let children = element.children().filter(Node::is_element).map(|child| {
        let (mut fields, text) = (fields_of(child), xml::text_of(child));
        if fields.is_empty() {
            return (child.tag_name().name(), text.into());
        }
        if !text.is_empty() {
            fields.insert("#text".into(), text.into());
        }
        (child.tag_name().name(), fields.into())
    });
    let mut fields = Fields::new();
    for (name, value) in attributes.chain(children) {
        match fields.get_mut(name) {
            Some(Value::Array(items)) => items.push(value),
            Some(first) => *first = vec![first.take(), value].into(),
            None => _ = fields.insert(name.into(), value),
        }
    }
    fields
}
