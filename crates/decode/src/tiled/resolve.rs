//! From a map as written to a whole one: tilesets read, templates applied and tile ids checked.

use std::collections::BTreeMap;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use super::property::{self, link};
use super::{
    Gid, ImageLayer, Layer, LayerContent, Map, Object, ObjectLayer, Shape, Stagger, TileImage,
    TileLayer, Tileset, cells, raw, tileset,
};
use crate::Result;
use crate::error::{bail, each};
use crate::link::LinkKind;

/// Over all layers. Compression would otherwise let a small file fill memory.
pub(super) const MAX_CELLS: u64 = 1 << 27;

pub(super) fn map(vfs: &Vfs, path: &AssetPath, raw: raw::Map) -> Result<Map> {
    let (Some(tile_width), Some(tile_height)) = (raw.tilewidth, raw.tileheight) else {
        bail!(Invalid, "the map needs a \"tilewidth\" and a \"tileheight\"");
    };
    let mut tilesets: Vec<_> =
        each("tilesets", raw.tilesets, |entry| listed_tileset(entry, vfs, path))?;
    tilesets.sort_by_key(|tileset| tileset.first_gid);
    let mut resolver = Resolver {
        vfs,
        path,
        listed: tilesets.len(),
        tilesets,
        templates: BTreeMap::new(),
        cells_left: MAX_CELLS,
    };
    let layers = resolver.layers(raw.layers)?;
    Ok(Map {
        class: raw.class,
        orientation: raw.orientation,
        render_order: raw.renderorder,
        size: [raw.width, raw.height],
        tile_size: [tile_width, tile_height],
        infinite: raw.infinite,
        stagger: raw.staggeraxis.map(|axis| Stagger {
            columns: axis == "x",
            even: raw.staggerindex == "even",
            hex_side_length: raw.hexsidelength,
        }),
        parallax_origin: [raw.parallaxoriginx, raw.parallaxoriginy],
        background_color: raw.backgroundcolor,
        tilesets: resolver.tilesets,
        layers,
        properties: property::convert(raw.properties, path)?,
    })
}

fn listed_tileset(entry: raw::Tileset, vfs: &Vfs, path: &AssetPath) -> Result<Tileset> {
    if entry.firstgid == 0 {
        bail!(Invalid, "the tileset needs a \"firstgid\" of at least 1");
    }
    let Some(source) = &entry.source else { return Tileset::convert(entry, vfs, path) };
    let source = link(LinkKind::TiledTileset, "source", path, source).follow()?;
    Ok(Tileset { first_gid: entry.firstgid, ..Tileset::load(vfs, source.as_str())? })
}

/// An object of a tile. Its template's tileset is not read, as that could be the one being read.
pub(super) fn collision_shape(raw: raw::Object, vfs: &Vfs, path: &AssetPath) -> Result<Object> {
    let base = match template_path(&raw, path)? {
        Some(template) => read_template(vfs, &template, |_, _| {
            bail!(Unsupported, "a tile's collision shape cannot itself be a tile")
        })?,
        None => Object::default(),
    };
    base.overridden(raw, path)
}

fn template_path(raw: &raw::Object, path: &AssetPath) -> Result<Option<AssetPathBuf>> {
    let follow = |written: &str| link(LinkKind::TiledTemplate, "template", path, written).follow();
    raw.template.as_deref().map(follow).transpose()
}

/// `first_gid` gives the number that the map has for tile 0 of a tileset, which must reach an id.
fn read_template(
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

struct Resolver<'a> {
    vfs: &'a Vfs,
    path: &'a AssetPath,
    tilesets: Vec<Tileset>,
    /// How many of `tilesets` the map itself lists, and so may number tiles in.
    listed: usize,
    templates: BTreeMap<AssetPathBuf, Object>,
    cells_left: u64,
}

impl Resolver<'_> {
    fn layers(&mut self, layers: Vec<raw::Layer>) -> Result<Vec<Layer>> {
        each("layers", layers, |mut raw| {
            Ok(Layer {
                content: self.content(&mut raw)?,
                id: raw.id,
                name: raw.name,
                class: raw.class,
                visible: raw.visible.unwrap_or(true),
                opacity: raw.opacity.unwrap_or(1.0),
                offset: [raw.offsetx, raw.offsety],
                parallax: [raw.parallaxx.unwrap_or(1.0), raw.parallaxy.unwrap_or(1.0)],
                tint: raw.tintcolor,
                properties: property::convert(raw.properties, self.path)?,
            })
        })
    }

    fn content(&mut self, raw: &mut raw::Layer) -> Result<LayerContent> {
        use std::mem::take;

        Ok(match raw.r#type.as_str() {
            "tilelayer" => LayerContent::Tiles(self.tiles(raw)?),
            "objectgroup" => LayerContent::Objects(ObjectLayer {
                sorted_by_y: raw.draworder != "index",
                objects: each("objects", take(&mut raw.objects), |object| self.object(object))?,
            }),
            "imagelayer" => {
                let size = [raw.imagewidth, raw.imageheight];
                let image = TileImage::new(self.path, &raw.image, size, raw.transparentcolor)?;
                LayerContent::Image(ImageLayer { image, repeat: [raw.repeatx, raw.repeaty] })
            }
            "group" => LayerContent::Group(self.layers(take(&mut raw.layers))?),
            other => bail!(Invalid, "\"{other}\" is not a type of layer"),
        })
    }

    fn tiles(&mut self, raw: &mut raw::Layer) -> Result<TileLayer> {
        let mut decode = |chunk| {
            let chunk = cells::decode(chunk, &raw.compression, &mut self.cells_left)?;
            chunk.gids.iter().try_for_each(|&gid| self.check(gid))?;
            Ok(chunk)
        };
        let chunks = match raw.data.take() {
            Some(data) => {
                let whole = raw::Chunk { x: 0, y: 0, width: raw.width, height: raw.height, data };
                vec![decode(whole).map_err(|error: crate::Error| error.at_field("data"))?]
            }
            None => each("chunks", std::mem::take(&mut raw.chunks), decode)?,
        };
        Ok(TileLayer { chunks })
    }

    fn check(&self, gid: Gid) -> Result<()> {
        if gid.id() != 0 && tileset::find(&self.tilesets[..self.listed], gid).is_none() {
            bail!(Invalid, "tile {} is in none of the map's tilesets", gid.id());
        }
        Ok(())
    }

    fn object(&mut self, raw: raw::Object) -> Result<Object> {
        self.check(Gid(raw.gid.unwrap_or(0))).map_err(|error| error.at_field("gid"))?;
        let base = match template_path(&raw, self.path)? {
            Some(template) => self.template(template)?,
            None => Object::default(),
        };
        base.overridden(raw, self.path)
    }

    fn template(&mut self, path: AssetPathBuf) -> Result<Object> {
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let template = read_template(self.vfs, &path, |source, id| self.first_gid_of(source, id))?;
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    /// A template may use a tileset that the map does not list, which is then added after the rest.
    fn first_gid_of(&mut self, source: AssetPathBuf, id: u32) -> Result<u32> {
        let known =
            self.tilesets.iter().position(|tileset| tileset.source.as_ref() == Some(&source));
        if known.is_none() {
            let end = |last: &Tileset| last.first_gid.saturating_add(last.id_span());
            let first_gid = self.tilesets.last().map_or(1, end);
            self.tilesets.push(Tileset { first_gid, ..Tileset::load(self.vfs, source.as_str())? });
        }
        let tileset = &self.tilesets[known.unwrap_or(self.tilesets.len() - 1)];
        if id >= tileset.id_span() {
            bail!(Invalid, "the template's tile {id} is not in {source}");
        }
        Ok(tileset.first_gid)
    }
}
