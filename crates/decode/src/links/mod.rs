//! The files that a file names, listed without decoding any pixels, cells or geometry.
//!
//! These are the links that the loaders follow, found by the same parsers, so a checker can prove
//! that a game will load. Only the one file is read: to get a whole graph, scan each target too.
//!
//! ```
//! use lysa_decode::links::{self, FileKind};
//!
//! let tileset = br#"{"type": "tileset", "tilewidth": 16, "image": "../art/grass.png"}"#;
//! let scan = links::scan("maps/grass.tsj", &tileset[..].into())?.unwrap();
//! assert_eq!(scan.kind, FileKind::TiledTileset);
//! assert_eq!(scan.links[0].field, "image");
//! assert_eq!(scan.links[0].target.as_ref().unwrap(), "art/grass.png");
//! # Ok::<(), lysa_decode::Error>(())
//! ```

mod ldtk;
mod spine;

use lysa_vfs::AssetPath;

use crate::bundle::{self, Folder, MATERIAL_FILE, OBJECT_FILE};
use crate::font::msdf;
pub use crate::link::{Link, LinkFault, LinkKind};
use crate::{Bytes, Result, atlas, emitter, fbx, gltf, json, tiled, xml};

/// A format that can name other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// TexturePacker, Free Texture Packer or Aseprite JSON.
    Atlas,
    /// The JSON of a distance-field font.
    MsdfFont,
    /// A Spine or libGDX `.atlas`.
    SpineAtlas,
    /// A Tiled map, in JSON or XML.
    TiledMap,
    /// A Tiled tileset, in JSON or XML.
    TiledTileset,
    /// A Tiled object template, in JSON or XML.
    TiledTemplate,
    /// An LDtk project.
    LdtkProject,
    /// One level of an LDtk project, in a file of its own.
    LdtkLevel,
    /// A `.gltf` or `.glb` model.
    Gltf,
    /// An FBX model. Listing its links fails with [`FeatureOff`](crate::ErrorKind::FeatureOff)
    /// unless the `fbx` feature is on.
    Fbx,
    /// A bundle's `object.asset`.
    BundleObject,
    /// A bundle's `material.asset`.
    BundleMaterial,
    /// A zipped bundle. It needs no other file, so only its faulty links are listed.
    BundleArchive,
    /// A particle emitter.
    Emitter,
}

/// What [`scan`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scan {
    /// The file's format.
    pub kind: FileKind,
    /// Its links, in the file's order. One target may be named many times.
    pub links: Vec<Link>,
}

/// Whether a file of this name needs to be read at all for [`scan`].
pub fn may_have_links(name: &str) -> bool {
    AssetPath::new(name).is_ok_and(|path| hint(path).is_some())
}

/// Tells a file's kind and lists its links. `None` means that it is of no kind that has any.
pub fn scan(name: &str, file: &Bytes) -> Result<Option<Scan>> {
    let scan = |kind| Ok(Scan { kind, links: list(kind, name, file)? });
    kind_of(name, file)?.map(scan).transpose()
}

/// Tells a file's kind by its name and, where that is not enough, its content.
///
/// JSON that does not parse or a zip that does not open is an error, as its kind cannot be told.
pub fn kind_of(name: &str, file: &Bytes) -> Result<Option<FileKind>> {
    let path = AssetPath::new(name)?;
    let named = |error: crate::Error| error.in_asset(path.as_str());
    Ok(match hint(path) {
        None => None,
        Some(Hint::Certain(kind)) => Some(kind),
        Some(Hint::IfXml(kind)) => xml::is_xml(file).then_some(kind),
        Some(Hint::IfSpine) => spine::is_like(file).then_some(FileKind::SpineAtlas),
        Some(Hint::IfBundle) => {
            is_zipped_bundle(path, file).map_err(named)?.then_some(FileKind::BundleArchive)
        }
        Some(Hint::Json) => kind_of_json(&json::decode(file).map_err(named)?),
    })
}

/// Lists the links of a file whose kind is known, as from [`LinkKind::leads_to`].
///
/// A path that breaks the rules is not an error here, but a link with a [`LinkFault`].
pub fn list(kind: FileKind, name: &str, file: &Bytes) -> Result<Vec<Link>> {
    let path = AssetPath::new(name)?;
    links_of(kind, path, file).map_err(|error| error.in_asset(path.as_str()))
}

impl LinkKind {
    /// The kind that a loader takes the target to be, whatever its name, if that kind has links.
    pub fn leads_to(self) -> Option<FileKind> {
        match self {
            Self::AtlasPack => Some(FileKind::Atlas),
            Self::TiledTileset => Some(FileKind::TiledTileset),
            Self::TiledTemplate => Some(FileKind::TiledTemplate),
            Self::LdtkLevel => Some(FileKind::LdtkLevel),
            _ => None,
        }
    }
}

/// What a name says. `.tsx` may be TypeScript, and `.atlas` or `.asset` another engine's.
enum Hint {
    Certain(FileKind),
    IfXml(FileKind),
    IfSpine,
    IfBundle,
    Json,
}

fn hint(path: &AssetPath) -> Option<Hint> {
    Some(match (path.file_name(), path.extension()?.to_ascii_lowercase().as_str()) {
        (OBJECT_FILE, _) => Hint::Certain(FileKind::BundleObject),
        (MATERIAL_FILE, _) => Hint::Certain(FileKind::BundleMaterial),
        (_, "tmj" | "tmx") => Hint::Certain(FileKind::TiledMap),
        (_, "tsj") => Hint::Certain(FileKind::TiledTileset),
        (_, "tj") => Hint::Certain(FileKind::TiledTemplate),
        (_, "ldtk") => Hint::Certain(FileKind::LdtkProject),
        (_, "ldtkl") => Hint::Certain(FileKind::LdtkLevel),
        (_, "gltf" | "glb") => Hint::Certain(FileKind::Gltf),
        (_, "fbx") => Hint::Certain(FileKind::Fbx),
        (_, "tsx") => Hint::IfXml(FileKind::TiledTileset),
        (_, "tx") => Hint::IfXml(FileKind::TiledTemplate),
        (_, "atlas") => Hint::IfSpine,
        (name, "txt") if name.to_ascii_lowercase().ends_with(".atlas.txt") => Hint::IfSpine,
        (_, "zip" | "asset") => Hint::IfBundle,
        (_, "json") => Hint::Json,
        _ => return None,
    })
}

fn kind_of_json(value: &json::Value) -> Option<FileKind> {
    value.as_object()?;
    let outline = json::deserialize::<tiled::links::Outline>(value).ok();
    match outline.and_then(|outline| outline.file_type()) {
        Some("map") => Some(FileKind::TiledMap),
        Some("tileset") => Some(FileKind::TiledTileset),
        Some("template") => Some(FileKind::TiledTemplate),
        _ if ldtk::is_like(value) => Some(FileKind::LdtkProject),
        _ if atlas::sheet::Sheet::is_like(value) => Some(FileKind::Atlas),
        _ if msdf::Description::is_like(value) => Some(FileKind::MsdfFont),
        _ if emitter::Document::is_like(value) => Some(FileKind::Emitter),
        _ => None,
    }
}

fn links_of(kind: FileKind, path: &AssetPath, file: &Bytes) -> Result<Vec<Link>> {
    match kind {
        FileKind::Atlas => json::decode::<atlas::sheet::Sheet>(file)?.links(path),
        FileKind::MsdfFont => Ok(msdf::Description::decode(file)?.links(path)),
        FileKind::SpineAtlas => spine::links(path, file),
        FileKind::TiledMap => tiled::links::of_map(path, file),
        FileKind::TiledTileset => tiled::links::of_tileset(path, file),
        FileKind::TiledTemplate => tiled::links::of_template(path, file),
        FileKind::LdtkProject => ldtk::of_project(path, file),
        FileKind::LdtkLevel => ldtk::of_level(path, file),
        FileKind::Gltf => gltf::links(path, file.clone()),
        FileKind::Fbx => fbx::links(path, file),
        FileKind::BundleObject => Ok(vec![bundle::meta::Object::decode(path, file)?.mesh]),
        FileKind::BundleMaterial => {
            let textures = bundle::meta::Material::decode(path, file)?.textures;
            Ok(textures.into_iter().map(|texture| texture.file).collect())
        }
        FileKind::BundleArchive => faults_in_archive(path, file),
        FileKind::Emitter => {
            Ok(json::decode::<emitter::Document>(file)?.link(path).into_iter().collect())
        }
    }
}

fn is_zipped_bundle(path: &AssetPath, file: &Bytes) -> Result<bool> {
    if !file.starts_with(b"PK") {
        return Ok(false);
    }
    let folder = Folder::in_archive(path, file.clone())?;
    let has = |name| Ok::<_, crate::Error>(folder.vfs.exists(folder.path.join(name)?)?);
    Ok(has(OBJECT_FILE)? || has(MATERIAL_FILE)?)
}

fn faults_in_archive(path: &AssetPath, file: &Bytes) -> Result<Vec<Link>> {
    let folder = Folder::in_archive(path, file.clone())?;
    let mut faults = Vec::new();
    for (name, kind) in
        [(OBJECT_FILE, FileKind::BundleObject), (MATERIAL_FILE, FileKind::BundleMaterial)]
    {
        for mut link in
            folder.meta(name, |file, path| links_of(kind, path, &file))?.unwrap_or_default()
        {
            match &link.target {
                Ok(target) if folder.vfs.exists(target)? => continue,
                Ok(_) => link.target = Err(LinkFault::NotInArchive),
                Err(_) => {}
            }
            faults.push(Link { field: format!("{name}: {}", link.field), ..link });
        }
    }
    Ok(faults)
}
