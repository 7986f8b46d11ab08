//! From a map as written to a whole one: tilesets read, templates applied and tile ids checked.

use std::collections::BTreeMap;

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use super::property::{self, link};
use super::template::{self, Templates};
use super::{
    Gid, ImageLayer, Layer, LayerContent, Map, Object, ObjectLayer, Stagger, TileImage, TileLayer,
    Tileset, cells, raw, tileset,
};
use crate::Result;
use crate::error::{bail, each};
use crate::link::LinkKind;

/// Of one tileset in one map. Each listing is a copy.
const MAX_LISTINGS: usize = 16;

impl Map {
    /// Reads a map and the tilesets and templates that it names.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| map(vfs, path, raw::decode(&file, "map")?))
    }
}

fn map(vfs: &Vfs, path: &AssetPath, raw: raw::Map) -> Result<Map> {
    let (Some(tile_width), Some(tile_height)) = (raw.tilewidth, raw.tileheight) else {
        bail!(Invalid, "the map needs a \"tilewidth\" and a \"tileheight\"");
    };
    let mut resolver = Resolver {
        vfs,
        path,
        tilesets: Vec::new(),
        listed: 0,
        templates: Templates::default(),
        cells_left: cells::MAX_CELLS,
    };
    resolver.list_tilesets(raw.tilesets)?;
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
        skew: [raw.skewx, raw.skewy],
        parallax_origin: [raw.parallaxoriginx, raw.parallaxoriginy],
        background_color: raw.backgroundcolor,
        tilesets: resolver.tilesets,
        layers,
        properties: property::convert(raw.properties, path)?,
    })
}

struct Resolver<'a> {
    vfs: &'a Vfs,
    path: &'a AssetPath,
    tilesets: Vec<Tileset>,
    /// How many of `tilesets` the map itself lists, and so may number tiles in.
    listed: usize,
    templates: Templates,
    cells_left: u64,
}

impl Resolver<'_> {
    fn list_tilesets(&mut self, entries: Vec<raw::Tileset>) -> Result<()> {
        let mut listings = BTreeMap::<AssetPathBuf, usize>::new();
        self.tilesets = each("tilesets", entries, |entry| {
            if entry.firstgid == 0 {
                bail!(Invalid, "the tileset needs a \"firstgid\" of at least 1");
            }
            let Some(source) = &entry.source else {
                return Tileset::convert(entry, self.vfs, self.path, &mut self.templates);
            };
            let source = link(LinkKind::TiledTileset, "source", self.path, source).follow()?;
            let count = listings.entry(source.clone()).or_default();
            *count += 1;
            if *count > MAX_LISTINGS {
                bail!(Limit, "{source} is listed more than the limit of {MAX_LISTINGS} times");
            }
            Tileset::read(self.vfs, source.as_str(), entry.firstgid, &mut self.templates)
        })?;
        self.tilesets.sort_by_key(|tileset| tileset.first_gid);
        self.listed = self.tilesets.len();
        Ok(())
    }

    fn layers(&mut self, layers: Vec<raw::Layer>) -> Result<Vec<Layer>> {
        each("layers", layers, |mut raw| {
            Ok(Layer {
                content: self.content(&mut raw)?,
                id: raw.id,
                name: raw.name,
                class: raw.class,
                visible: raw.visible.unwrap_or(true),
                opacity: raw.opacity.unwrap_or(1.0),
                blend_mode: raw.mode,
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
        let base = match template::path_of(&raw, self.path)? {
            Some(template) => self.template(template)?,
            None => Object::default(),
        };
        base.overridden(raw, self.path)
    }

    fn template(&mut self, path: AssetPathBuf) -> Result<Object> {
        if !self.templates.contains(&path) {
            let template =
                template::read(self.vfs, &path, |source, id| self.first_gid_of(source, id))?;
            self.templates.insert(&path, template);
        }
        self.templates.copy(&path)
    }

    /// A template may use a tileset that the map does not list, which is then added after the rest.
    fn first_gid_of(&mut self, source: AssetPathBuf, id: u32) -> Result<u32> {
        let known =
            self.tilesets.iter().position(|tileset| tileset.source.as_ref() == Some(&source));
        if known.is_none() {
            let end = |last: &Tileset| last.first_gid.saturating_add(last.id_span());
            let first_gid = self.tilesets.last().map_or(1, end);
            let added = Tileset::read(self.vfs, source.as_str(), first_gid, &mut self.templates)?;
            self.tilesets.push(added);
        }
        let tileset = &self.tilesets[known.unwrap_or(self.tilesets.len() - 1)];
        if id >= tileset.id_span() {
            bail!(Invalid, "the template's tile {id} is not in {source}");
        }
        Ok(tileset.first_gid)
    }
}
