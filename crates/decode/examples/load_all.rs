//! Loads every file that has a loader from each folder, `.rpack` or zip given, on worker threads,
//! and checks that they all give the same results.
//!
//! ```sh
//! cargo run -p lysa-decode --features all,fbx --example load_all -- assets game.rpack game.zip
//! ```

use std::any::Any;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use lysa_decode::aseprite::Aseprite;
use lysa_decode::atlas::Atlas;
use lysa_decode::audio::{Music, Sound, StreamOptions};
use lysa_decode::bundle::{Bundle, Mesh};
use lysa_decode::emitter::Emitter;
use lysa_decode::font::Font;
use lysa_decode::links::{self, FileKind};
use lysa_decode::shader::Shader;
use lysa_decode::texture::Texture;
use lysa_decode::tiled::{Map, Tileset};
use lysa_decode::{AssetPath, ErrorKind, Result, Vfs, fbx, gltf, json, text, tracker};
use lysa_loader::Loader;

/// A loaded value of any type that can be compared.
trait Asset: Any + Send {
    fn equals(&self, other: &dyn Asset) -> bool;
}

impl<T: PartialEq + Send + 'static> Asset for T {
    fn equals(&self, other: &dyn Asset) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

/// The kind of a file and its value, if it has a loader.
type Loaded = Option<(&'static str, Box<dyn Asset>)>;

fn found(kind: &'static str, value: impl Asset) -> Result<Loaded> {
    Ok(Some((kind, Box::new(value))))
}

fn load(vfs: &Vfs, name: &str) -> Result<Loaded> {
    match links::kind_of(name, &vfs.read(name)?)? {
        Some(kind) => load_linked(vfs, name, kind),
        None => load_alone(vfs, name),
    }
}

fn load_linked(vfs: &Vfs, name: &str, kind: FileKind) -> Result<Loaded> {
    match kind {
        FileKind::Atlas => found("atlas", Atlas::load(vfs, name, &Default::default())?),
        FileKind::MsdfFont => found("MSDF font", Font::load_msdf(vfs, name)?),
        FileKind::TiledMap => found("map", Map::load(vfs, name)?),
        FileKind::TiledTileset => found("tileset", Tileset::load(vfs, name)?),
        FileKind::Emitter => found("emitter", Emitter::load(vfs, name, &Default::default())?),
        FileKind::Gltf => {
            found("glTF", comparable(&gltf::Model::load(vfs, name, &Default::default())?))
        }
        FileKind::Fbx => match fbx::Model::load(vfs, name, &Default::default()) {
            Err(error) if error.kind() == ErrorKind::FeatureOff => Ok(None),
            model => found("FBX", model?),
        },
        FileKind::BundleObject | FileKind::BundleMaterial | FileKind::BundleArchive => {
            let Bundle { object, material, .. } = Bundle::load(vfs, name, &Default::default())?;
            let model = object.as_ref().and_then(|object| match &object.mesh {
                Mesh::Gltf(model) => Some(comparable(model)),
                _ => None,
            });
            found("bundle", (format!("{object:?}"), model, material))
        }
        _ => found("links", links::list(kind, name, &vfs.read(name)?)?),
    }
}

fn load_alone(vfs: &Vfs, name: &str) -> Result<Loaded> {
    match AssetPath::new(name)?.extension().unwrap_or_default().to_ascii_lowercase().as_str() {
        "png" | "jpg" | "jpeg" | "hdr" | "ktx2" => {
            found("texture", Texture::load(vfs, name, &Default::default())?)
        }
        "aseprite" | "ase" => found("Aseprite", Aseprite::load(vfs, name, &Default::default())?),
        "assets" => found("model", lysa_decode::model::ModelFile::load(vfs, name)?),
        "ttf" | "otf" => found("font", Font::load(vfs, name, &Default::default())?),
        "wav" => found("sound", Sound::load(vfs, name, &Default::default())?),
        "ogg" | "mp3" | "flac" => found("music", play(&Music::load(vfs, name)?)?),
        "mod" | "s3m" | "xm" | "it" => found("tracker module", tracker::Module::load(vfs, name)?),
        "spv" => found("shader", Shader::load(vfs, name)?),
        "json" => found("JSON", json::load::<json::Value>(vfs, name)?),
        "txt" | "glsl" | "frag" | "vert" => found("text", text::load(vfs, name)?),
        _ => Ok(None),
    }
}

/// A glTF scene has no `==`, so its printed form stands in.
fn comparable(model: &gltf::Model) -> impl Asset + PartialEq + use<> {
    (format!("{:?}", model.scene), model.images.clone())
}

fn play(music: &Music) -> Result<Vec<f32>> {
    let mut stream = music.stream(&StreamOptions::default())?;
    let (mut played, mut buffer) = (Vec::new(), [0.0; 4096]);
    while let count @ 1.. = stream.read(&mut buffer)? {
        played.extend(&buffer[..count]);
    }
    Ok(played)
}

fn load_all(source: &Path) -> Result<BTreeMap<String, Loaded>, Box<dyn Error>> {
    let vfs = Vfs::mount([source])?;
    let loader = Loader::new(vfs.clone(), 0);
    let submit = |name: String| (loader.load_with(&name, load), name);
    let handles: Vec<_> = vfs.walk("")?.into_iter().map(String::from).map(submit).collect();
    handles.into_iter().map(|(handle, name)| Ok((name, handle.wait()?))).collect()
}

fn is_same(a: Option<&Loaded>, b: Option<&Loaded>) -> bool {
    match (a, b) {
        (Some(Some((_, a))), Some(Some((_, b)))) => Asset::equals(&**a, &**b),
        _ => matches!((a, b), (Some(None), Some(None))),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let sources: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (first, others) = sources.split_first().ok_or("usage: load_all FOLDER|PACK...")?;
    let expected = load_all(first)?;
    let mut counts = BTreeMap::<&str, usize>::new();
    for loaded in expected.values() {
        *counts.entry(loaded.as_ref().map_or("no loader", |(kind, _)| kind)).or_default() += 1;
    }
    for (kind, count) in counts {
        println!("{count:5} {kind}");
    }
    for source in others {
        let found = load_all(source)?;
        let mut names = expected.keys().chain(found.keys());
        match names.find(|&name| !is_same(expected.get(name), found.get(name))) {
            Some(name) => return Err(format!("{name} differs in {}", source.display()).into()),
            None => println!("{} gives the same results", source.display()),
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}
