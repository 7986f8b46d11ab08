//! The steps of an import: choose what is used, open its files, then decode it.

use std::collections::BTreeSet;
use std::io;

use bytes::Bytes;

use super::clips::SelectedClip;
use super::fittings::Fittings;
use super::materials::Materials;
use super::needs::Needs;
use super::subset::Subset;
use super::tree::Tree;
use super::used::Used;
use super::{clips, materials, meshes, nodes, skins};
use crate::blob::Blob;
use crate::data::{Files, SideFile, Views, Wanted};
use crate::document::{Document, extensions};
use crate::error::{Error, Result};
use crate::notes::{Notes, label};
use crate::options::Options;
use crate::scene::{Image, OmissionKind, Scene};
use crate::uri;

/// Reads one scene of a `.gltf` or `.glb` file, which are told apart by content.
///
/// `side_file` is called for each buffer and image that the scene uses. It gets a decoded path with
/// `/` separators, relative to the file's folder. The path may begin with `../` or be absolute, so
/// the callback decides what a file may reach; [`DiskFiles`](crate::DiskFiles) does that for a folder.
///
/// # Errors
///
/// If the file is damaged, needs an unsupported extension, or would decode to far more than its
/// size accounts for. Side files that cannot be opened are listed together.
pub fn import(
    file: impl Into<Blob>,
    mut side_file: impl FnMut(&str) -> io::Result<Blob>,
    options: &Options,
) -> Result<Scene, Error> {
    read(&file.into(), Some(&mut side_file), options)
}

/// Makes every check of the JSON that [`import`] makes, by the same code, without opening a side
/// file or decoding a vertex. Each side file is taken to be as long as the JSON says.
///
/// # Errors
///
/// With the error that [`import`] would give for a fault in the JSON.
pub fn check(file: impl Into<Blob>, options: &Options) -> Result<(), Error> {
    read(&file.into(), None, options).map(drop)
}

/// The [`json_path`](crate::Link::json_path) of each side file that [`import`] would open.
/// A file may name others, which need not exist.
///
/// # Errors
///
/// If the JSON has a fault in what decides that.
pub fn needed_links(file: impl Into<Blob>, options: &Options) -> Result<BTreeSet<String>, Error> {
    let notes = Notes::default();
    let document = Document::new(&file.into(), &notes)?;
    let Choice { materials, needs, .. } = Choice::new(&document, options, &notes)?;
    let Wanted { buffers, images } = needs.files(&document, materials.users)?;
    let (root, is_file) = (&document.root, |uri: &String| !uri::is_data(uri));
    let buffers = buffers.into_iter().filter(|&it| root.buffers[it].uri.iter().any(is_file));
    let images = images.into_keys().filter(|&it| {
        root.images[it].buffer_view.is_none() && root.images[it].uri.iter().any(is_file)
    });
    let links = buffers.map(|it| ("buffers", it)).chain(images.map(|it| ("images", it)));
    Ok(links.map(|(list, index)| format!("{list}[{index}].uri")).collect())
}

/// The parts of a file that one scene uses.
struct Choice<'a> {
    tree: Tree,
    used: Used,
    materials: Materials,
    fittings: Fittings,
    clips: Vec<SelectedClip<'a>>,
    needs: Needs,
}

impl<'a> Choice<'a> {
    fn new(document: &'a Document, options: &Options, notes: &Notes) -> Result<Self> {
        let tree = Tree::new(document, options.scene.as_deref(), notes)?;
        let used = Used::new(document, &tree.nodes, notes)?;
        let materials = materials::read(document, &used.materials, options, notes);
        let fittings = Fittings::read(document, &tree.nodes, notes);
        let clips = clips::select(document, &tree.nodes, &used, notes)?;
        note_ignored_extensions(document, &used.materials, notes);
        let needs = Needs::new(document, &tree.nodes, &used, &clips, materials.users.keys())?;
        Ok(Self { tree, used, materials, fittings, clips, needs })
    }
}

/// Without `side_file` nothing is decoded, and the scene is of no use.
fn read(file: &Blob, side_file: Option<&mut SideFile<'_>>, options: &Options) -> Result<Scene> {
    let notes = Notes::default();
    let document = Document::new(file, &notes)?;
    let root = &document.root;

    let Choice { tree, used, materials, fittings, clips, needs } =
        Choice::new(&document, options, &notes)?;
    let used_images = Subset::new(materials.users.keys().copied());
    let files = Files::open(&document, needs.files(&document, materials.users)?, side_file)?;
    let views = Views::new(root, &files, &needs.draco_views);

    let images = used_images.iter().map(|index| image(&views, &files, index));
    let images = images.collect::<Result<_>>()?;
    let nodes = nodes::read(&document, &views, &tree, &used, &fittings, &notes)?;
    let meshes = meshes::read(&document, &views, &used, &notes)?;
    let skins = skins::read(&views, &tree, &used.skins, &notes)?;
    skins::check_joints(&nodes, &meshes, &skins)?;
    let clips = clips::read(&document, &views, &clips, &notes)?;
    views.note_wrong_lengths(needs.views.iter().copied(), &notes);
    Ok(Scene {
        name: tree.scene.and_then(|scene| root.scenes[scene].name.clone()).unwrap_or_default(),
        extras: tree.scene.map(|scene| document.extras.of("scenes", scene)).unwrap_or_default(),
        roots: tree.roots.iter().map(|&node| tree.nodes.position(node)).collect(),
        nodes,
        meshes,
        materials: materials.list,
        images,
        skins,
        cameras: fittings.cameras.list,
        lights: fittings.lights.list,
        clips,
        omissions: notes.finish(),
    })
}

fn image(views: &Views<'_>, files: &Files, index: usize) -> Result<Image> {
    let json = &views.root.images[index];
    let opened = files.images.get(&index);
    let data = match json.buffer_view.map(|view| view.value()) {
        Some(view) => views.require_whole(view).and_then(|()| views.blob(view))?,
        None => opened.and_then(|opened| opened.data.clone()).unwrap_or(Bytes::new().into()),
    };
    let path = opened.and_then(|opened| opened.path.clone());
    Ok(Image { name: json.name.clone().unwrap_or_default(), source_index: index, path, data })
}

/// Names each ignored extension with the materials that use it or, if none does, alone.
fn note_ignored_extensions(document: &Document, used: &Subset, notes: &Notes) {
    let items = |list: &str| document.json[list].as_array().into_iter().flatten();
    let declared = items("extensionsUsed").chain(items("extensionsRequired"));
    let mut unplaced: BTreeSet<&str> = declared.filter_map(|name| name.as_str()).collect();
    for (index, material) in items("materials").enumerate() {
        for (name, _) in material["extensions"].as_object().into_iter().flatten() {
            unplaced.remove(name.as_str());
            if !extensions::is_understood(name) && used.find(index).is_some() {
                let material = label(material["name"].as_str(), "materials", index);
                notes.omit(OmissionKind::Extension, format!("{name} in {material}"));
            }
        }
    }
    for name in unplaced.into_iter().filter(|name| !extensions::is_understood(name)) {
        notes.omit(OmissionKind::Extension, name);
    }
}
