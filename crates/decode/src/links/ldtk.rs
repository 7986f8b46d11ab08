//! The files that an LDtk project, or one of its separate level files, names.

use lysa_vfs::AssetPath;
use serde::Deserialize;

use crate::Result;
use crate::json::{self, Value};
use crate::link::{Link, LinkKind};

/// LDtk can save a project as `.json`.
pub(super) fn is_like(value: &Value) -> bool {
    value["jsonVersion"].is_string() && value["defs"]["tilesets"].is_array()
}

pub(super) fn of_project(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let project: Project = json::decode(file)?;
    let mut lister = Lister { project: path, links: Vec::new() };
    for (index, tileset) in project.defs.tilesets.iter().enumerate() {
        // The editor's own icons have a name in `relPath`, and no file.
        let image = tileset.rel_path.as_deref().filter(|_| tileset.embed_atlas.is_none());
        lister.add(LinkKind::LdtkImage, format!("defs.tilesets[{index}].relPath"), image);
    }
    for (index, values) in project.defs.external_enums.iter().enumerate() {
        let field = format!("defs.externalEnums[{index}].externalRelPath");
        lister.add(LinkKind::LdtkEnumSource, field, values.external_rel_path.as_deref());
    }
    lister.levels("", &project.levels);
    for (index, world) in project.worlds.iter().enumerate() {
        lister.levels(&format!("worlds[{index}]."), &world.levels);
    }
    Ok(lister.links)
}

/// A level's paths start at its project. That lies beside the level's folder, and has its name.
pub(super) fn of_level(path: &AssetPath, file: &[u8]) -> Result<Vec<Link>> {
    let project = path.parent().filter(|folder| !folder.is_root()).unwrap_or(path);
    let mut lister = Lister { project, links: Vec::new() };
    lister.level("", &json::decode(file)?);
    Ok(lister.links)
}

/// Each method takes the path of the enclosing field, with its final dot.
struct Lister<'a> {
    project: &'a AssetPath,
    links: Vec<Link>,
}

impl Lister<'_> {
    fn add(&mut self, kind: LinkKind, field: String, written: Option<&str>) {
        let written = written.filter(|written| !written.is_empty());
        self.links.extend(written.map(|written| Link::new(kind, field, self.project, written)));
    }

    fn levels(&mut self, at: &str, levels: &[Level]) {
        for (index, level) in levels.iter().enumerate() {
            self.level(&format!("{at}levels[{index}]."), level);
        }
    }

    fn level(&mut self, at: &str, level: &Level) {
        let own_file = level.external_rel_path.as_deref();
        self.add(LinkKind::LdtkLevel, format!("{at}externalRelPath"), own_file);
        self.add(LinkKind::LdtkImage, format!("{at}bgRelPath"), level.bg_rel_path.as_deref());
        self.fields(at, &level.field_instances);
        for (number, layer) in level.layer_instances.iter().flatten().enumerate() {
            for (index, entity) in layer.entity_instances.iter().enumerate() {
                let at = format!("{at}layerInstances[{number}].entityInstances[{index}].");
                self.fields(&at, &entity.field_instances);
            }
        }
    }

    fn fields(&mut self, at: &str, fields: &[Field]) {
        for (index, Field { kind, value }) in fields.iter().enumerate() {
            let paths = match (kind.as_str(), value) {
                ("Array<FilePath>", Value::Array(paths)) => paths,
                ("FilePath", path) => std::slice::from_ref(path),
                _ => continue,
            };
            for path in paths {
                let field = format!("{at}fieldInstances[{index}].__value");
                self.add(LinkKind::LdtkFileField, field, path.as_str());
            }
        }
    }
}

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definitions {
    tilesets: Vec<Tileset>,
    external_enums: Vec<Enum>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    rel_path: Option<String>,
    embed_atlas: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Enum {
    external_rel_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Level {
    external_rel_path: Option<String>,
    bg_rel_path: Option<String>,
    field_instances: Vec<Field>,
    /// `null` in a project whose levels are in files of their own.
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    entity_instances: Vec<Entity>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entity {
    field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Field {
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__value")]
    value: Value,
}
