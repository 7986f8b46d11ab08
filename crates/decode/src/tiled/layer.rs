//! Layers and objects.

use lysa_vfs::{AssetPath, AssetPathBuf};

use super::{BlendMode, Color, Gid, Properties, TileImage, TileLayer, property, raw};
use crate::Result;
use crate::json::{Fields, Value};

/// One layer. A group's visibility, opacity, offset, parallax and tint also apply to its contents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its id, unique in the map.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// The user's class for it.
    pub class: String,
    /// Whether it is shown.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// How it combines with the layers below.
    pub blend_mode: BlendMode,
    /// Its shift in pixels.
    pub offset: [f32; 2],
    /// How fast it scrolls relative to the camera.
    pub parallax: [f32; 2],
    /// The colour that it is multiplied by.
    pub tint: Option<Color>,
    /// Its custom properties.
    pub properties: Properties,
    /// What it holds.
    pub content: LayerContent,
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LayerContent {
    /// A grid of tiles.
    Tiles(TileLayer),
    /// Freely placed objects.
    Objects(ObjectLayer),
    /// One image.
    Image(ImageLayer),
    /// More layers, bottom first.
    Group(Vec<Layer>),
}

/// Freely placed objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectLayer {
    /// Whether to draw the objects from the top down, and not in their listed order.
    pub sorted_by_y: bool,
    /// The objects.
    pub objects: Vec<Object>,
}

/// A layer that is one image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageLayer {
    /// The image, if one was chosen.
    pub image: Option<TileImage>,
    /// Whether it repeats across and down.
    pub repeat: [bool; 2],
}

/// An object, with the values of its template wherever it has none of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its id, unique in the map.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// The user's class or type for it.
    pub class: String,
    /// Its place in pixels.
    pub position: [f32; 2],
    /// Its width and height in pixels.
    pub size: [f32; 2],
    /// Degrees clockwise about its position.
    pub rotation: f32,
    /// Whether it is shown.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Its shape or tile.
    pub shape: Shape,
    /// Its custom properties, over those of its template.
    pub properties: Properties,
    /// The template that it came from.
    pub template: Option<AssetPathBuf>,
}

/// The form of an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle of the object's size.
    Rectangle,
    /// An ellipse of the object's size.
    Ellipse,
    /// A rectangle of the object's size with round ends.
    Capsule,
    /// A point.
    Point,
    /// A closed line, through points relative to the object's position.
    Polygon(Vec<[f32; 2]>),
    /// An open line, through points relative to the object's position.
    Polyline(Vec<[f32; 2]>),
    /// A tile, for [`Map::tile`](super::Map::tile).
    Tile(Gid),
    /// Text in a box of the object's size.
    Text(Text),
}

/// The content of a text object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Text {
    /// The text.
    pub text: String,
    /// The styles that differ from Tiled's defaults, by Tiled's names, such as `pixelsize`.
    pub style: Fields,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            position: [0.0; 2],
            size: [0.0; 2],
            rotation: 0.0,
            visible: true,
            opacity: 1.0,
            shape: Shape::Rectangle,
            properties: Properties::new(),
            template: None,
        }
    }
}

impl Object {
    /// This object with whatever `raw`, written in the file `path`, states.
    pub(super) fn overridden(mut self, mut raw: raw::Object, path: &AssetPath) -> Result<Self> {
        let shape = shape(&mut raw).unwrap_or(self.shape);
        self.properties.extend(property::convert(raw.properties, path)?);
        Ok(Self {
            id: raw.id,
            name: raw.name.unwrap_or(self.name),
            class: raw.class.or(raw.r#type).filter(|class| !class.is_empty()).unwrap_or(self.class),
            position: [raw.x, raw.y],
            size: [raw.width.unwrap_or(self.size[0]), raw.height.unwrap_or(self.size[1])],
            rotation: raw.rotation.unwrap_or(self.rotation),
            visible: raw.visible.unwrap_or(self.visible),
            opacity: raw.opacity.unwrap_or(self.opacity),
            shape,
            ..self
        })
    }
}

fn shape(raw: &mut raw::Object) -> Option<Shape> {
    let points = |points: Vec<raw::Point>| points.iter().map(|point| [point.x, point.y]).collect();
    let text = |mut style: Fields| {
        let text = style.remove("text").as_ref().and_then(Value::as_str).unwrap_or_default().into();
        Shape::Text(Text { text, style })
    };
    (raw.gid.filter(|&gid| gid != 0).map(|gid| Shape::Tile(Gid(gid))))
        .or(raw.point.then_some(Shape::Point))
        .or(raw.ellipse.then_some(Shape::Ellipse))
        .or(raw.capsule.then_some(Shape::Capsule))
        .or(raw.polygon.take().map(points).map(Shape::Polygon))
        .or(raw.polyline.take().map(points).map(Shape::Polyline))
        .or(raw.text.take().map(text))
}
