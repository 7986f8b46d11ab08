//! The files that a map, tileset or template names.

use lysa_vfs::AssetPath;

pub(crate) use super::raw::Outline;
use super::{property, raw};
use crate::Result;
use crate::json::Value;
use crate::link::{Link, LinkKind};

pub(crate) fn of_map(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let map: raw::Map = raw::decode(file, "map")?;
    let mut lister = Lister { path, links: Vec::new() };
    for (index, tileset) in map.tilesets.iter().enumerate() {
        lister.tileset(&format!("tilesets[{index}]."), tileset);
    }
    lister.layers("", &map.layers);
    lister.properties("", &map.properties);
    Ok(lister.links)
}

pub(crate) fn of_tileset(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let mut lister = Lister { path, links: Vec::new() };
    lister.tileset("", &raw::decode(file, "tileset")?);
    Ok(lister.links)
}

pub(crate) fn of_template(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let template: raw::Template = raw::decode(file, "template")?;
    let mut lister = Lister { path, links: Vec::new() };
    if let Some(tileset) = &template.tileset {
        lister.tileset("tileset.", tileset);
    }
    lister.properties("object.", &template.object.properties);
    Ok(lister.links)
}

/// Each method takes the path of the enclosing field, with its final dot.
struct Lister<'a> {
    path: &'a AssetPath,
    links: Vec<Link>,
}

impl Lister<'_> {
    fn add(&mut self, kind: LinkKind, at: &str, field: &str, written: Option<&str>) {
        let link = |written| property::link(kind, format!("{at}{field}"), self.path, written);
        self.links.extend(written.map(link));
    }

    /// Tiled writes an empty path where no image has been chosen.
    fn image(&mut self, at: &str, written: &str) {
        self.add(LinkKind::TiledImage, at, "image", Some(written).filter(|path| !path.is_empty()));
    }

    fn tileset(&mut self, at: &str, tileset: &raw::Tileset) {
        self.add(LinkKind::TiledTileset, at, "source", tileset.source.as_deref());
        self.image(at, &tileset.image);
        self.properties(at, &tileset.properties);
        for (index, (_, tile)) in tileset.tiles.0.iter().enumerate() {
            let at = format!("{at}tiles[{index}].");
            self.image(&at, &tile.image);
            self.properties(&at, &tile.properties);
            if let Some(shapes) = &tile.objectgroup {
                self.layer(&format!("{at}objectgroup."), shapes);
            }
        }
    }

    fn layers(&mut self, at: &str, layers: &[raw::Layer]) {
        for (index, layer) in layers.iter().enumerate() {
            self.layer(&format!("{at}layers[{index}]."), layer);
        }
    }

    fn layer(&mut self, at: &str, layer: &raw::Layer) {
        self.image(at, &layer.image);
        self.properties(at, &layer.properties);
        for (index, object) in layer.objects.iter().enumerate() {
            let at = format!("{at}objects[{index}].");
            self.add(LinkKind::TiledTemplate, &at, "template", object.template.as_deref());
            self.properties(&at, &object.properties);
        }
        self.layers(at, &layer.layers);
    }

    fn properties(&mut self, at: &str, properties: &raw::Properties) {
        for (index, (_, property)) in properties.0.iter().enumerate() {
            self.property(&format!("{at}properties[{index}]."), property);
        }
    }

    fn property(&mut self, at: &str, property: &Value) {
        match (property["type"].as_str(), &property["value"]) {
            (Some("file"), Value::String(path)) if !path.is_empty() => {
                self.add(LinkKind::TiledFileProperty, at, "value", Some(path));
            }
            (Some("list"), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.property(&format!("{at}value[{index}]."), item);
                }
            }
            _ => {}
        }
    }
}
