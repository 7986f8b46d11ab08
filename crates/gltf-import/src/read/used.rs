//! What the nodes of a scene use.

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{Node, Root};

use super::subset::Subset;
use super::topology::triangle_primitives;
use crate::document::Document;
use crate::error::Result;
use crate::notes::{Notes, label};
use crate::scene::OmissionKind;

pub(super) struct Used {
    pub meshes: Subset,
    pub materials: Subset,
    pub skins: Subset,
    /// How many morph targets each of `meshes` has.
    target_counts: Vec<usize>,
    /// The meshes that have joints.
    bendable: Subset,
}

impl Used {
    pub fn new(document: &Document, nodes: &Subset, notes: &Notes) -> Result<Self> {
        let root = &document.root;
        let nodes = || nodes.iter().map(|node| &root.nodes[node]);
        let meshes = if root.nodes.is_empty() {
            Subset::new(0..root.meshes.len())
        } else {
            Subset::new(nodes().filter_map(|node| Some(node.mesh?.value())))
        };
        document.faults.require("meshes", meshes.iter())?;
        note_unplaced(root, &meshes, notes);

        let primitives = |mesh| triangle_primitives(root, mesh).map(|(_, json)| json);
        let materials = meshes.iter().flat_map(primitives).filter_map(|json| json.material);
        let target_count =
            |mesh| primitives(mesh).filter_map(|json| Some(json.targets.as_ref()?.len())).max();
        let joints = Checked::Valid(Semantic::Joints(0));
        let has_joints =
            |&mesh: &usize| primitives(mesh).any(|p| p.attributes.contains_key(&joints));
        let mut used = Self {
            materials: Subset::new(materials.map(|material| material.value())),
            skins: Subset::new([]),
            target_counts: meshes.iter().map(|mesh| target_count(mesh).unwrap_or(0)).collect(),
            bendable: Subset::new(meshes.iter().filter(has_joints)),
            meshes,
        };
        let skins = Subset::new(nodes().filter_map(|node| used.stated_skin(node)));
        document.faults.require("skins", skins.iter())?;
        used.skins = Subset::new(skins.iter().filter(|&skin| !root.skins[skin].joints.is_empty()));
        Ok(used)
    }

    /// The scene's skin for a node, unless that could bend nothing.
    pub fn skin_of(&self, node: &Node) -> Option<usize> {
        self.skins.find(self.stated_skin(node)?)
    }

    fn stated_skin(&self, node: &Node) -> Option<usize> {
        self.bendable.find(node.mesh?.value()).and(node.skin).map(|skin| skin.value())
    }

    /// The morph targets of one of the file's meshes that is used.
    pub fn target_count(&self, mesh: usize) -> usize {
        self.target_counts[self.meshes.position(mesh)]
    }
}

/// A mesh of a node outside the scene is named with that node.
fn note_unplaced(root: &Root, used: &Subset, notes: &Notes) {
    let placed = Subset::new(root.nodes.iter().filter_map(|node| Some(node.mesh?.value())));
    for (index, mesh) in root.meshes.iter().enumerate() {
        if used.find(index).or(placed.find(index)).is_none() {
            let item = format!("mesh {}", label(mesh.name.as_deref(), "meshes", index));
            notes.omit(OmissionKind::OutsideScene, item);
        }
    }
}
