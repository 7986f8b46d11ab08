//! Object templates: each is read once, and copied into the objects that use it.

use std::collections::BTreeMap;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use super::property::link;
use super::{Gid, Object, Property, Shape, raw};
use crate::Result;
use crate::error::bail;
use crate::json::{self, MAP_BYTES};
use crate::link::LinkKind;

/// A large template in many objects would otherwise let two small files fill memory.
const MAX_COPIED_BYTES: usize = 256 << 20;

/// The templates that one map or tileset has used so far.
#[derive(Default)]
pub(super) struct Templates {
    /// Each with about the memory that a copy takes.
    known: BTreeMap<AssetPathBuf, (Object, usize)>,
    copied_bytes: usize,
}

impl Templates {
    pub(super) fn contains(&self, path: &AssetPath) -> bool {
        self.known.contains_key(path)
    }

    pub(super) fn insert(&mut self, path: &AssetPath, template: Object) {
        let bytes = bytes_of(&template);
        self.known.insert(path.to_owned(), (template, bytes));
    }

    /// A copy of a template that was inserted.
    pub(super) fn copy(&mut self, path: &AssetPath) -> Result<Object> {
        let (template, bytes) = &self.known[path];
        self.copied_bytes += bytes;
        if self.copied_bytes > MAX_COPIED_BYTES {
            bail!(Limit, "what the objects copy from templates is over the limit of 256 MiB");
        }
        Ok(template.clone())
    }

    /// An object of a tile. Its template's tileset is not read, as that could be the one being read.
    pub(super) fn collision_shape(
        &mut self,
        raw: raw::Object,
        vfs: &Vfs,
        path: &AssetPath,
    ) -> Result<Object> {
        let Some(template) = path_of(&raw, path)? else {
            return Object::default().overridden(raw, path);
        };
        // A tile that a map's object has used is read again, to be refused.
        let is_shape = |(known, _): &(Object, usize)| !matches!(known.shape, Shape::Tile(_));
        if !self.known.get(&template).is_some_and(is_shape) {
            let refuse =
                |_, _| bail!(Unsupported, "a tile's collision shape cannot itself be a tile");
            self.insert(&template, read(vfs, &template, refuse)?);
        }
        self.copy(&template)?.overridden(raw, path)
    }
}

pub(super) fn path_of(raw: &raw::Object, path: &AssetPath) -> Result<Option<AssetPathBuf>> {
    let follow = |written: &str| link(LinkKind::TiledTemplate, "template", path, written).follow();
    raw.template.as_deref().map(follow).transpose()
}

/// `first_gid` gives the number that the map has for tile 0 of a tileset, which must reach an id.
pub(super) fn read(
    vfs: &Vfs,
    path: &AssetPath,
    first_gid: impl FnOnce(AssetPathBuf, u32) -> Result<u32>,
) -> Result<Object> {
    crate::load_with(vfs, path.as_str(), |file, _| {
        let raw::Template { object, tileset } = raw::decode(&file, "template")?;
        let blank = Object { template: Some(path.to_owned()), ..Object::default() };
        let mut object =
            blank.overridden(object, path).map_err(|error| error.at_field("object"))?;
        if let Shape::Tile(gid) = &mut object.shape {
            let own = tileset.and_then(|tileset| {
                Some((gid.id().checked_sub(tileset.firstgid)?, tileset.source?))
            });
            let Some((id, source)) = own else {
                bail!(Invalid, "the template's tile {} is in no external tileset", gid.id());
            };
            let source = link(LinkKind::TiledTileset, "tileset.source", path, &source).follow()?;
            let id = first_gid(source, id)?.saturating_add(id);
            if id > Gid::ID_BITS {
                bail!(Limit, "the map's tilesets have more than the {} ids that fit", Gid::ID_BITS);
            }
            *gid = Gid(gid.0 & !Gid::ID_BITS | id);
        }
        Ok(object)
    })
}

fn bytes_of(object: &Object) -> usize {
    let shape = match &object.shape {
        Shape::Polygon(points) | Shape::Polyline(points) => size_of_val(&points[..]),
        Shape::Text(text) => text.text.len() + json::bytes_of_fields(&text.style),
        _ => 0,
    };
    let properties = object
        .properties
        .iter()
        .map(|(name, property)| size_of::<String>() + name.len() + bytes_of_property(property));
    let text = object.name.len() + object.class.len() + bytes_of_path(&object.template);
    text + shape + properties.reduce(|a, b| a + b).map_or(0, |entries| MAP_BYTES + entries)
}

fn bytes_of_property(property: &Property) -> usize {
    let held = match property {
        Property::String(text) => text.len(),
        Property::File { written, path } => written.len() + bytes_of_path(path),
        Property::List(items) => items.iter().map(bytes_of_property).sum(),
        Property::Custom { type_name, value } => type_name.len() + json::bytes_of(value),
        _ => 0,
    };
    size_of::<Property>() + held
}

fn bytes_of_path(path: &Option<AssetPathBuf>) -> usize {
    path.as_ref().map_or(0, |path| path.as_str().len())
}
