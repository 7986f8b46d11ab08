//! From the JSON model to the plain scene: choose what is used, open its files, then decode it.

mod clips;
mod materials;
mod meshes;
mod needs;
mod nodes;
mod primitive;
mod tree;

use std::collections::BTreeSet;

use gltf::json::Root;

use crate::data::{SideFile, Views, open_files};
use crate::document::extensions::{self, Extensions};
use crate::document::{Document, label};
use crate::error::{Result, invalid};
use crate::{Blob, Image, Omission, OmissionKind, Options, Scene};

pub(crate) fn scene(file: &Blob, side_file: &mut SideFile<'_>, options: &Options) -> Result<Scene> {
    let mut omissions = Vec::new();
    let document = Document::new(file, &mut omissions)?;
    let root = &document.root;

    let tree = tree::Tree::new(root, options.scene.as_deref(), &mut omissions)?;
    let used = Used::new(root, &tree, &mut omissions);
    let (materials, used_images) = materials::read(root, &used.materials, options, &mut omissions)?;
    let clips = clips::select(root, &tree.nodes, &mut omissions)?;
    note_ignored_extensions(root, &used.materials, &mut omissions);

    let needs = needs::Needs::new(root, &tree.nodes, &used, &clips)?;
    let wanted = needs.files(root, &materials, &used_images)?;
    let mut files = open_files(&document, wanted, side_file)?;
    let views = Views::new(root, files.buffers, files.stored_len, &needs.draco_views);

    let images = used_images.iter().map(|index| {
        let json = &root.images[index];
        let (data, path) = match (json.buffer_view, files.images.remove(&index)) {
            (Some(view), _) => (views.blob(view.value())?, None),
            (None, Some(opened)) => (opened.data, opened.path),
            (None, None) => {
                return Err(invalid(format!("images[{index}]"), "it has no uri and no bufferView"));
            }
        };
        Ok(Image { name: json.name.clone().unwrap_or_default(), source_index: index, path, data })
    });
    let images = images.collect::<Result<_>>()?;
    let nodes = nodes::read(&views, &tree, &used, &mut omissions)?;
    let meshes = meshes::read(&views, &used, &nodes, options, &mut omissions)?;
    let skins = nodes::read_skins(&views, &tree, &used.skins)?;
    meshes::check_joints(&nodes, &meshes, &skins)?;
    let clips = clips.iter().map(|clip| clip.read(&views)).collect::<Result<_>>()?;
    let roots = tree.roots.iter().map(|&node| tree.nodes.position(node)).collect();
    Ok(Scene { name: tree.name, roots, nodes, meshes, materials, images, skins, clips, omissions })
}

/// Some of the items of one of the file's lists. An item's position here is its index in the scene.
pub(super) struct Subset(Vec<usize>);

impl Subset {
    fn new(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut indices: Vec<usize> = indices.into_iter().collect();
        indices.sort_unstable();
        indices.dedup();
        Self(indices)
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }

    fn find(&self, index: usize) -> Option<usize> {
        self.0.binary_search(&index).ok()
    }

    /// The position of an item that is known to be here.
    fn position(&self, index: usize) -> usize {
        self.0.partition_point(|&other| other < index)
    }
}

/// What the scene's nodes use.
struct Used {
    meshes: Subset,
    materials: Subset,
    skins: Subset,
}

impl Used {
    fn new(root: &Root, tree: &tree::Tree, omissions: &mut Vec<Omission>) -> Self {
        let drawing =
            || tree.nodes.iter().map(|i| &root.nodes[i]).filter(|node| node.mesh.is_some());
        let meshes = if root.nodes.is_empty() {
            Subset::new(0..root.meshes.len())
        } else {
            Subset::new(drawing().filter_map(|node| Some(node.mesh?.value())))
        };
        let placed = Subset::new(root.nodes.iter().filter_map(|node| Some(node.mesh?.value())));
        for (index, mesh) in root.meshes.iter().enumerate() {
            if meshes.find(index).or(placed.find(index)).is_none() {
                let item = format!("mesh {}", label(mesh.name.as_deref(), "meshes", index));
                omissions.push(Omission::new(OmissionKind::OutsideScene, item));
            }
        }
        let primitives = meshes.iter().flat_map(|mesh| primitive::triangle_primitives(root, mesh));
        Self {
            materials: Subset::new(primitives.filter_map(|(_, json)| Some(json.material?.value()))),
            skins: Subset::new(drawing().filter_map(|node| Some(node.skin?.value()))),
            meshes,
        }
    }
}

/// Names each ignored extension with the materials that use it or, if none does, alone.
fn note_ignored_extensions(root: &Root, materials: &Subset, omissions: &mut Vec<Omission>) {
    let declared = root.extensions_used.iter().chain(&root.extensions_required);
    let mut unplaced: BTreeSet<&str> = declared.map(String::as_str).collect();
    for (index, material) in root.materials.iter().enumerate() {
        for name in Extensions::of(&material.extensions).names() {
            unplaced.remove(name);
            if !extensions::is_understood(name) && materials.find(index).is_some() {
                let material = label(material.name.as_deref(), "materials", index);
                omissions
                    .push(Omission::new(OmissionKind::Extension, format!("{name} in {material}")));
            }
        }
    }
    let ignored = unplaced.into_iter().filter(|name| !extensions::is_understood(name));
    omissions.extend(ignored.map(|name| Omission::new(OmissionKind::Extension, name)));
}
