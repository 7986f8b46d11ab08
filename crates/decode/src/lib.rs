//! One-call loaders for game assets, with a Cargo feature for each kind and none on by default.
//!
//! Every loader is a function of a [`Vfs`] and a name, and reads its side files through that `Vfs`.
//! So the same call works on a folder, a pack or a zip, and as a decoder for `lysa-loader`'s
//! workers, cache and reloader. An [`Error`] names the file, its layer and the line or field.
//!
//! ```
//! use lysa_decode::tiled::Map;
//! use lysa_vfs::{MemorySource, Vfs};
//!
//! let vfs = Vfs::new(MemorySource::from_files([
//!     ("maps/town.tmj", r#"{"type": "map", "tilewidth": 8, "tileheight": 8, "layers": [],
//!                           "tilesets": [{"firstgid": 1, "source": "../sets/grass.tsx"}]}"#),
//!     ("sets/grass.tsx", r#"<tileset tilewidth="8" tileheight="8">
//!                             <image source="grass.png" width="32" height="16"/>
//!                           </tileset>"#),
//! ])?);
//!
//! let map = Map::load(&vfs, "maps/town.tmj")?;
//! assert_eq!(map.tilesets[0].tile_count, 8);
//!
//! let loader = lysa_loader::Loader::new(vfs, 0);
//! assert_eq!(loader.load_with("maps/town.tmj", Map::load).wait()?, map);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Module | Loads |
//! |---|---|---|
//! | none needed | [`text`], [`shader`], [`load_bytes`] | Text, checked SPIR-V, bytes |
//! | `image` | [`image`] | PNG and JPEG; `webp`, `bmp`, `gif` and `basis` add those formats |
//! | `texture` | [`texture`] | Images with options, and KTX2 and DDS (`ktx2` alone reads only those) |
//! | `cooked`, `hdr` | [`texture`], [`image`] | Cooked images, for every loader that reads their sources; Radiance |
//! | `atlas` | `atlas` | TexturePacker, Free Texture Packer and Aseprite JSON |
//! | `aseprite` | `aseprite` | `.aseprite` and `.ase` |
//! | `msdf`, `font` | `font` | MSDF fonts; TTF and OTF to a bitmap or a distance field |
//! | `sound`, `music` | [`audio`] | WAV, Ogg Vorbis, MP3 and FLAC, whole; `music` also streams them |
//! | `opus`, `gsm`, `free-mp3` | [`audio`] | Ogg Opus, GSM 6.10 in WAV, and MP3 at a free-format bit rate |
//! | `tracker` | `tracker` | MOD, S3M, XM and IT |
//! | `model` | `model` | `.assets` of any version: the whole model |
//! | `gltf` | `gltf` | glTF and GLB; `draco` and `meshopt` add those compressions |
//! | `fbx` | [`fbx`] | FBX. This is the only feature that compiles C |
//! | `tiled` | `tiled` | Tiled maps, tilesets and templates, in JSON or XML |
//! | `json`, `emitter`, `scene` | the same names | JSON; particle emitters; scenes and prefabs |
//! | `bundle` | `bundle` | Tellusim `.asset` folders and zips |
//! | `manager` | `manager` | One object with a root, a source, caches and sprite lookup |
//! | `links` | `links` | The files that a file names, with no image or audio decoder linked |
//! | `skap`, `skap-mmap`, `skap-sources` | `skap` | Decoded assets from a `.skap` pack, or the same from its sources |
//! | `all` | | Every loader but `fbx`, without `webp`, `basis`, `draco` and `meshopt` |
//!
//! The value types of [`image`], [`texture`] and [`audio`] exist without any feature, so that code
//! can hold them with no decoder linked.

#[cfg(feature = "aseprite")]
pub mod aseprite;
#[cfg(any(feature = "atlas", feature = "aseprite"))]
pub mod atlas;
pub mod audio;
#[cfg(feature = "bundle")]
pub mod bundle;
#[cfg(feature = "emitter")]
pub mod emitter;
pub mod fbx;
#[cfg(any(feature = "font", feature = "msdf"))]
pub mod font;
#[cfg(feature = "gltf")]
pub mod gltf;
pub mod image;
#[cfg(feature = "json")]
pub mod json;
#[cfg(feature = "links")]
pub mod links;
#[cfg(feature = "manager")]
pub mod manager;
#[cfg(feature = "model")]
pub mod model;
#[cfg(feature = "scene")]
pub mod scene;
pub mod shader;
#[cfg(feature = "skap")]
pub mod skap;
pub mod text;
pub mod texture;
#[cfg(feature = "tiled")]
pub mod tiled;
#[cfg(feature = "tracker")]
pub mod tracker;

#[cfg(feature = "cooked")]
mod cooked_image;
#[cfg(any(feature = "atlas", feature = "tiled"))]
mod entries;
mod error;
mod file;
mod geometry;
#[cfg(any(feature = "aseprite", feature = "tiled"))]
mod inflate;
#[cfg_attr(
    not(feature = "links"),
    allow(dead_code, reason = "each loader uses only its own kinds")
)]
mod link;
mod origin;
#[cfg(any(feature = "bundle", feature = "tiled"))]
mod xml;

/// `links` uses these loaders' parsers, but must not publish loaders that have no decoder.
macro_rules! private_for_links {
    ($(#[$without_own_feature:meta] $module:ident,)*) => {$(
        #[cfg(feature = "links")]
        #[$without_own_feature]
        #[allow(dead_code, unused_imports, reason = "only its parser is used")]
        mod $module;
    )*};
}

private_for_links! {
    #[cfg(not(any(feature = "atlas", feature = "aseprite")))]
    atlas,
    #[cfg(not(feature = "bundle"))]
    bundle,
    #[cfg(not(feature = "emitter"))]
    emitter,
    #[cfg(not(any(feature = "font", feature = "msdf")))]
    font,
    #[cfg(not(feature = "gltf"))]
    gltf,
}

pub use error::{Error, ErrorKind, Result};
pub use file::{load_bytes, load_with};
pub use geometry::Rect;
#[doc(no_inline)]
pub use lysa_vfs::{AssetPath, AssetPathBuf, Bytes, Vfs};
