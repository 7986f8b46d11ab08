//! Tiled's files as they are written. What an instance may override in a template is optional.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};

use super::{BlendMode, Color, Orientation, RenderOrder};
use crate::entries::Entries;
use crate::error::bail;
use crate::json::{self, Fields, Value};
use crate::{Result, xml};

/// Parses JSON or XML that must be of the Tiled type `expected`.
pub(super) fn decode<T: DeserializeOwned>(file: &[u8], expected: &str) -> Result<T> {
    let converted = xml::is_xml(file).then(|| xml::read(file, super::tmx::to_json)).transpose()?;
    let outline: Outline = match &converted {
        Some(value) => json::deserialize(value)?,
        None => json::decode(file)?,
    };
    match outline.file_type() {
        Some(found) if found == expected => {}
        Some(found) => bail!(Invalid, "this is a Tiled {found}, not a {expected}"),
        None => bail!(Invalid, "this is not a Tiled {expected}"),
    }
    converted.map_or_else(|| json::decode(file), json::deserialize)
}

/// Enough of a file to tell its type, which exports before Tiled 1.0 do not state.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct Outline {
    r#type: Option<Value>,
    layers: Option<de::IgnoredAny>,
    tilesets: Option<de::IgnoredAny>,
    tilewidth: Option<de::IgnoredAny>,
    tiles: Option<de::IgnoredAny>,
    image: Option<de::IgnoredAny>,
    object: Option<de::IgnoredAny>,
}

impl Outline {
    pub(crate) fn file_type(&self) -> Option<&'static str> {
        let has_art = self.image.is_some() || self.tiles.is_some();
        let is_map = self.layers.is_some() && self.tilesets.is_some();
        match self.r#type.as_ref().and_then(Value::as_str) {
            Some("map") if self.layers.is_some() || self.tilesets.is_some() => Some("map"),
            Some("tileset") if has_art || self.tilewidth.is_some() => Some("tileset"),
            Some("template") if self.object.is_some() => Some("template"),
            None if is_map && self.tilewidth.is_some() => Some("map"),
            None if has_art && self.tilewidth.is_some() => Some("tileset"),
            _ => None,
        }
    }
}

/// A list of `{name, type, value}` or, before Tiled 1.2, an object of values.
pub(super) type Properties = Entries<Value>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub class: String,
    pub orientation: Orientation,
    pub renderorder: RenderOrder,
    pub width: u32,
    pub height: u32,
    pub tilewidth: Option<u32>,
    pub tileheight: Option<u32>,
    pub infinite: bool,
    pub staggeraxis: Option<String>,
    pub staggerindex: String,
    pub hexsidelength: u32,
    pub skewx: i32,
    pub skewy: i32,
    pub parallaxoriginx: f32,
    pub parallaxoriginy: f32,
    pub backgroundcolor: Option<Color>,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub class: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub columns: Option<u32>,
    pub tilecount: Option<u32>,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    pub transparentcolor: Option<Color>,
    pub tileoffset: Point,
    pub objectalignment: Option<String>,
    /// A list or, before Tiled 1.2, an object keyed by id.
    pub tiles: Entries<Tile>,
    /// Where tiles had their properties before Tiled 1.2.
    pub tileproperties: Entries<Properties>,
    pub wangsets: Vec<Value>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: Option<u32>,
    pub r#type: Option<String>,
    pub class: Option<String>,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    pub x: i32,
    pub y: i32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub probability: Option<f32>,
    pub animation: Vec<Frame>,
    pub objectgroup: Option<Layer>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub(super) struct Frame {
    pub tileid: u32,
    pub duration: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub id: u32,
    pub r#type: String,
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub mode: BlendMode,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    pub tintcolor: Option<Color>,
    pub width: u32,
    pub height: u32,
    pub data: Option<Cells>,
    pub chunks: Vec<Chunk>,
    pub compression: String,
    pub draworder: String,
    pub objects: Vec<Object>,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    pub transparentcolor: Option<Color>,
    pub repeatx: bool,
    pub repeaty: bool,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Cells,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    pub r#type: Option<String>,
    /// Tiled 1.9's name for `type`.
    pub class: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Fields>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub object: Object,
    pub tileset: Option<Tileset>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(super) enum Cells {
    Numbers(Vec<u32>),
    Base64(String),
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CellsVisitor)
    }
}

struct CellsVisitor;

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tile ids or base64 text")
    }

    fn visit_str<E>(self, text: &str) -> Result<Cells, E> {
        Ok(Cells::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Cells, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Cells::Numbers)
    }
}
