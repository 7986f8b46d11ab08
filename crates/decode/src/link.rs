//! One file's mention of another. Loaders follow the same links that `links` lists.

use std::fmt;

use lysa_vfs::{AssetPath, AssetPathBuf, PathFault};

use crate::{Error, Result};

/// One file's mention of another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// What the other file is to this one.
    pub kind: LinkKind,
    /// Where it is mentioned, such as `layers[2].objects[0].template` or `line 9`.
    pub field: String,
    /// The path as written, after the JSON or XML escapes.
    pub written: String,
    /// The file that it names, which may not exist, or the rule that the path breaks.
    pub target: Result<AssetPathBuf, LinkFault>,
}

/// What a linked file is to the one that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// An atlas's `meta.image` or `textures[].image`.
    AtlasImage,
    /// Another atlas in `meta.related_multi_packs`.
    AtlasPack,
    /// A distance-field font's image: the PNG of the same name, or one in `pages`.
    FontImage,
    /// A page of a Spine atlas.
    SpinePage,
    /// An external tileset of a Tiled map or template.
    TiledTileset,
    /// An object template of a Tiled map.
    TiledTemplate,
    /// The image of a tileset, a tile or an image layer.
    TiledImage,
    /// A Tiled custom property of type `file`, which no loader follows.
    TiledFileProperty,
    /// A tileset's image or a level's background, in an LDtk project.
    LdtkImage,
    /// A level that an LDtk project keeps in a file of its own.
    LdtkLevel,
    /// The file that an LDtk enum was imported from. The project holds the values, so only the
    /// editor follows it.
    LdtkEnumSource,
    /// An LDtk field of type `FilePath`, which no loader follows.
    LdtkFileField,
    /// A glTF buffer or image.
    GltfUri,
    /// An FBX texture that is not embedded.
    FbxTexture,
    /// The mesh or a texture of a Tellusim bundle.
    BundleFile,
    /// A particle emitter's texture.
    EmitterTexture,
}

/// Why a link's path cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkFault {
    /// It is not a portable relative path that stays inside the asset root.
    Path(PathFault),
    /// It names no file.
    Empty,
    /// It leaves the bundle that it must stay in.
    LeavesBundle,
    /// The zipped bundle has no such entry.
    NotInArchive,
}

impl fmt::Display for LinkFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(fault) => fault.fmt(f),
            Self::Empty => f.write_str("it names no file"),
            Self::LeavesBundle => f.write_str("it leaves the bundle; copy the file into it"),
            Self::NotInArchive => f.write_str("the archive has no such file"),
        }
    }
}

impl Link {
    /// A plain relative path, written in the file `from`.
    pub(crate) fn new(
        kind: LinkKind,
        field: impl Into<String>,
        from: &AssetPath,
        written: &str,
    ) -> Self {
        let target = match from.resolve(written) {
            Err(error) => Err(LinkFault::Path(error.fault)),
            Ok(_) if written.is_empty() => Err(LinkFault::Empty),
            Ok(path) => Ok(path),
        };
        Self { kind, field: field.into(), written: written.to_owned(), target }
    }

    /// Whether the owner cannot be used without the target, which must then ship with it.
    pub fn is_followed(&self) -> bool {
        use LinkKind::{LdtkEnumSource, LdtkFileField, TiledFileProperty};
        !matches!(self.kind, TiledFileProperty | LdtkEnumSource | LdtkFileField)
    }

    /// The target, or an error that gives the field and the fault.
    pub fn follow(self) -> Result<AssetPathBuf> {
        self.target.map_err(|fault| {
            Error::invalid(format_args!("\"{}\" cannot be followed: {fault}", self.written))
                .at_field(self.field)
        })
    }
}
