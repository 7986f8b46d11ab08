//! Nodes, with their GPU instances.

use std::collections::BTreeMap;

use gltf::json::Root;
use serde::Deserialize;

use super::finite::is_finite;
use super::fittings::Fittings;
use super::meshes::fit_weights;
use super::subset::Subset;
use super::tree::Tree;
use super::used::Used;
use crate::data::{Accessor, Rows, Views};
use crate::document::Document;
use crate::document::extensions::{Extensions, INSTANCING, VISIBILITY};
use crate::error::{Result, invalid};
use crate::notes::Notes;
use crate::scene::{Node, Trs};

const MAX_INSTANCES: u64 = 1 << 20;

pub(super) fn read(
    document: &Document,
    views: &Views<'_>,
    tree: &Tree,
    used: &Used,
    fittings: &Fittings,
    notes: &Notes,
) -> Result<Vec<Node>> {
    refuse_too_many_instances(views.root, &tree.nodes)?;
    let position = |&node: &usize| tree.nodes.position(node);
    let nodes = tree.nodes.iter().map(|index| {
        let json = &views.root.nodes[index];
        let instancing = Instancing::of(views.root, index)?;
        let instances = instancing.map(|json| json.read(views, index, notes)).transpose()?;
        // Zero instances draw nothing.
        let mesh = json.mesh.filter(|_| instances.as_ref().is_none_or(|all| !all.is_empty()));
        let weights = mesh.zip(json.weights.as_ref()).map(|(mesh, stated)| {
            let at = format_args!("nodes[{index}].weights");
            fit_weights(views, stated, used.target_count(mesh.value()), at)
        });
        Ok(Node {
            name: json.name.clone().unwrap_or_default(),
            extras: document.extras.of("nodes", index),
            source_index: index,
            parent: tree.links.parents[index].as_ref().map(position),
            children: tree.links.children[index].iter().map(position).collect(),
            transform: tree.transforms[index],
            world: tree.worlds[index],
            visible: Extensions::of(&json.extensions).json(VISIBILITY)["visible"] != false,
            camera: fittings.cameras.of_node.get(&index).copied(),
            light: fittings.lights.of_node.get(&index).copied(),
            mesh: mesh.map(|mesh| used.meshes.position(mesh.value())),
            skin: mesh.and(used.skin_of(json)),
            weights: weights.transpose()?.unwrap_or_default(),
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

    fn read(&self, views: &Views<'_>, node: usize, notes: &Notes) -> Result<Vec<Trs>> {
        let mut instances = vec![Trs::default(); self.count(views.root) as usize];
        for (name, &index) in &self.attributes {
            let at = format_args!("nodes[{node}].extensions.{INSTANCING}.attributes.{name}");
            let (count, most) = (views.root.accessors[index].count.0, instances.len());
            if count != most as u64 {
                return Err(invalid(at, format!("it has {count} values for {most} instances")));
            }
            let accessor = Accessor::new(views, index)?;
            match name.as_str() {
                "TRANSLATION" => fill(&mut instances, &accessor, at, |trs| &mut trs.translation),
                "ROTATION" => fill(&mut instances, &accessor, at, |trs| &mut trs.rotation),
                _ => fill(&mut instances, &accessor, at, |trs| &mut trs.scale),
            }?;
        }
        let all = instances.len();
        instances.retain(|trs| is_finite(trs.matrix().as_flattened()));
        if instances.len() < all {
            let remedy =
                format!("{} of {all} instances are not finite; dropped", all - instances.len());
            notes.mend(format_args!("nodes[{node}].extensions.{INSTANCING}"), remedy);
        }
        Ok(instances)
    }
}

fn fill<const N: usize>(
    instances: &mut [Trs],
    from: &Accessor<'_>,
    at: std::fmt::Arguments<'_>,
    part: fn(&mut Trs) -> &mut [f32; N],
) -> Result<()> {
    let values = from.floats(&Rows::All, at)?;
    instances.iter_mut().zip(values).for_each(|(instance, value)| *part(instance) = value);
    Ok(())
}
