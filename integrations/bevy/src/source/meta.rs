//! The `.meta` answers that send a cooked file to our loader, whatever its name says.

use std::io::{self, Read};
use std::path::Path;

use bevy::asset::AssetLoader;
use bevy::asset::meta::{AssetAction, AssetMeta, AssetMetaDyn};
use bevy::gltf::GltfLoader;
use bevy::image::ImageLoader;
use bevy::reflect::TypePath;
use lysa_vfs::{AssetPath, Vfs};

use super::files::Files;
use crate::images::{self, CookedImageLoader};
use crate::model::{COOKED_EXTENSION, ModelLoader};

/// The game's own `.meta` file, or for a cooked file one that names our loader.
pub async fn read(files: &Files, path: &Path) -> io::Result<Option<Vec<u8>>> {
    let own = match files.find(&path.with_added_extension("meta")).await? {
        Some(meta) => Some(files.vfs.read_to_string(meta)?),
        None => None,
    };
    let redirected = match files.find(path).await? {
        Some(name) if name.has_extension(COOKED_EXTENSION) => {
            redirect::<ModelLoader>(own, GltfLoader::type_path())
        }
        Some(name) if is_cooked_image(&files.vfs, &name)? => {
            // The settings of Bevy's two HDR loaders do not fit ours.
            let own = own.filter(|text| !text.contains("TextureLoader\""));
            redirect::<CookedImageLoader>(own, ImageLoader::type_path())
        }
        _ => return Ok(own.map(String::into_bytes)),
    };
    files.wait_for_loaders().await;
    Ok(Some(redirected))
}

/// `Ours` takes the same settings as the loader that it stands in for.
fn redirect<Ours: AssetLoader>(own: Option<String>, replaced: &str) -> Vec<u8> {
    let (loader, settings) = (Ours::type_path().into(), Ours::Settings::default());
    match own {
        Some(text) => text.replace(replaced, Ours::type_path()).into_bytes(),
        None => AssetMeta::<Ours, ()>::new(AssetAction::Load { loader, settings }).serialize(),
    }
}

fn is_cooked_image(vfs: &Vfs, name: &AssetPath) -> io::Result<bool> {
    let mut start = Vec::new();
    if images::SOURCE_EXTENSIONS.iter().any(|extension| name.has_extension(extension)) {
        vfs.open(name)?.take(images::KTX2_MAGIC.len() as u64).read_to_end(&mut start)?;
    }
    Ok(start == images::KTX2_MAGIC)
}
