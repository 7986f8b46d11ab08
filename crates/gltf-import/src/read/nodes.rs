//! Nodes, with their GPU instances, and skins.

use std::collections::BTreeMap;

use glam::Mat4;
use gltf::json::Root;
use serde::Deserialize;

use super::tree::{Tree, children};
use super::{Subset, Used};
use crate::data::{Accessor, Rows, Views};
use crate::document::extensions::{Extensions, INSTANCING, LIGHTS};
use crate::document::label;
use crate::error::{Result, ensure_finite, invalid};
use crate::{Joint, Node, Omission, OmissionKind, Skin, Trs};

const MAX_INSTANCES: u64 = 1 << 20;

pub(super) fn read(
    views: &Views<'_>,
    tree: &Tree,
    used: &Used,
    omissions: &mut Vec<Omission>,
) -> Result<Vec<Node>> {
    refuse_too_many_instances(views.root, &tree.nodes)?;
    let nodes = tree.nodes.iter().map(|index| {
        let json = &views.root.nodes[index];
        let name = || label(json.name.as_deref(), "nodes", index);
        if json.camera.is_some() {
            omissions.push(Omission::new(OmissionKind::Camera, name()));
        }
        if Extensions::of(&json.extensions).has(LIGHTS) {
            omissions.push(Omission::new(OmissionKind::Light, name()));
        }
        let weights = json.weights.clone().unwrap_or_default();
        ensure_finite(&weights, format_args!("nodes[{index}].weights"))?;
        let instances = Instancing::of(views.root, index)?.map(|json| json.read(views, index));
        let instances = instances.transpose()?;
        // Zero instances draw nothing.
        let mesh = json.mesh.filter(|_| instances.as_ref().is_none_or(|all| !all.is_empty()));
        Ok(Node {
            name: json.name.clone().unwrap_or_default(),
            source_index: index,
            parent: tree.parents[index].map(|parent| tree.nodes.position(parent)),
            children: children(json).map(|child| tree.nodes.position(child)).collect(),
            transform: tree.transforms[index],
            world: tree.worlds[index],
            mesh: mesh.map(|mesh| used.meshes.position(mesh.value())),
            skin: mesh.and(json.skin).map(|skin| used.skins.position(skin.value())),
            weights,
            instances: instances.unwrap_or_default(),
        })
    });
    nodes.collect()
}

fn refuse_too_many_instances(root: &Root, nodes: &Subset) -> Result<()> {
    let mut total: u64 = 0;
    for node in nodes.iter() {
        total =
            total.saturating_add(Instancing::of(root, node)?.map_or(0, |json| json.count(root)));
        if total > MAX_INSTANCES {
            let cause = format!("it makes {total} instances in all; the limit is {MAX_INSTANCES}");
            return Err(invalid(format!("nodes[{node}].extensions.{INSTANCING}"), cause));
        }
    }
    Ok(())
}

/// The JSON of `EXT_mesh_gpu_instancing`.
#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(default)]
    attributes: BTreeMap<String, usize>,
}

impl Instancing {
    pub fn of(root: &Root, node: usize) -> Result<Option<Self>> {
        let json = &root.nodes[node];
        let found =
            Extensions::of(&json.extensions).get(INSTANCING, format_args!("nodes[{node}]"))?;
        Ok(found.filter(|found: &Self| json.mesh.is_some() && !found.attributes.is_empty()))
    }

    pub fn accessors(&self) -> impl Iterator<Item = usize> {
        self.attributes.values().copied()
    }

    fn count(&self, root: &Root) -> u64 {
        self.accessors().map(|index| root.accessors[index].count.0).max().unwrap_or(0)
    }

    fn read(&self, views: &Views<'_>, node: usize) -> Result<Vec<Trs>> {
        let mut instances = vec![Trs::default(); self.count(views.root) as usize];
        for (name, &index) in &self.attributes {
            let at = format_args!("nodes[{node}].extensions.{INSTANCING}.attributes.{name}");
            let (count, most) = (views.root.accessors[index].count.0, instances.len());
            if count != most as u64 {
                return Err(invalid(at, format!("it has {count} values for {most} instances")));
            }
            let accessor = || Accessor::new(views, index);
            let all = instances.iter_mut();
            match name.as_str() {
                "TRANSLATION" => all
                    .zip(accessor()?.floats(&Rows::All, at)?)
                    .for_each(|(instance, value)| instance.translation = value),
                "ROTATION" => all
                    .zip(accessor()?.floats(&Rows::All, at)?)
                    .for_each(|(instance, value)| instance.rotation = value),
                "SCALE" => all
                    .zip(accessor()?.floats(&Rows::All, at)?)
                    .for_each(|(instance, value)| instance.scale = value),
                _ => {}
            }
        }
        Ok(instances)
    }
}

pub(super) fn read_skins(views: &Views<'_>, tree: &Tree, skins: &Subset) -> Result<Vec<Skin>> {
    let skins = skins.iter().map(|index| {
        let json = &views.root.skins[index];
        let at = format_args!("skins[{index}].inverseBindMatrices");
        let count = json.joints.len();
        let inverse_binds = match json.inverse_bind_matrices {
            Some(accessor) => Accessor::new(views, accessor.value())?.floats(&Rows::All, at)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
        };
        if inverse_binds.len() < count {
            let cause = format!("it has {} matrices for {count} joints", inverse_binds.len());
            return Err(invalid(at, cause));
        }
        let joints = json.joints.iter().zip(inverse_binds).map(|(node, inverse_bind)| Joint {
            node: tree.nodes.find(node.value()),
            world: tree.worlds[node.value()],
            inverse_bind: Mat4::from_cols_array(&inverse_bind).to_cols_array_2d(),
        });
        Ok(Skin { name: json.name.clone().unwrap_or_default(), joints: joints.collect() })
    });
    skins.collect()
}
