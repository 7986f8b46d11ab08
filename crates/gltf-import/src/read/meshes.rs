//! Meshes: their primitives, decoded side by side, and what ties them to nodes and skins.

use std::collections::BTreeSet;

use gltf::json::Root;
#[cfg(feature = "threads")]
use rayon::prelude::*;

use super::Used;
use super::primitive::{self, triangle_primitives};
use crate::data::Views;
use crate::document::label;
use crate::error::{Result, ensure_finite, invalid};
use crate::{Mesh, Node, Omission, OmissionKind, Options, Skin};

pub(super) fn read(
    views: &Views<'_>,
    used: &Used,
    nodes: &[Node],
    options: &Options,
    omissions: &mut Vec<Omission>,
) -> Result<Vec<Mesh>> {
    let root = views.root;
    let mut meshes = Vec::new();
    let mut jobs = Vec::new();
    for index in used.meshes.iter() {
        let json = &root.meshes[index];
        let weights = json.weights.clone().unwrap_or_default();
        ensure_finite(&weights, format_args!("meshes[{index}].weights"))?;
        jobs.extend(triangle_primitives(root, index).map(|(at, json)| (meshes.len(), at, json)));
        let name = json.name.clone().unwrap_or_default();
        meshes.push(Mesh { name, source_index: index, primitives: Vec::new(), weights });
    }

    // Decoding would also stop at the limit, but only after taking that much time and memory.
    let mut corners: u64 = 0;
    for (_, at, json) in &jobs {
        corners = corners.saturating_add(primitive::stored_corners(root, json));
        views.budget.foresee(corners, size_of::<u32>(), at)?;
    }

    let weighted = weighted_targets(nodes, &meshes);
    #[cfg(feature = "threads")]
    let queue = jobs.par_iter();
    #[cfg(not(feature = "threads"))]
    let queue = jobs.iter();
    let decoded = queue.map(|(mesh, at, json)| {
        let wanted =
            |target| !options.skip_idle_morph_targets || weighted.contains(&(*mesh, target));
        primitive::read(views, json, at, &wanted)
    });
    for (primitive, (mesh, _, json)) in decoded.collect::<Vec<_>>().into_iter().zip(&jobs) {
        let mut primitive = primitive?;
        primitive.material =
            json.material.map(|material| used.materials.position(material.value()));
        if !primitive.indices.is_empty() {
            meshes[*mesh].primitives.push(primitive);
        }
    }

    meshes.iter().for_each(|mesh| note_omissions(root, mesh, omissions));
    Ok(meshes)
}

fn note_omissions(root: &Root, mesh: &Mesh, omissions: &mut Vec<Omission>) {
    let all = &root.meshes[mesh.source_index].primitives;
    let surfaces = || all.iter().filter(|json| !primitive::is_points_or_lines(json));
    let checks = [
        (OmissionKind::PointsAndLines, surfaces().count() < all.len()),
        (OmissionKind::EmptyPrimitive, mesh.primitives.len() < surfaces().count()),
        (OmissionKind::ColorSet, surfaces().any(primitive::has_later_color_set)),
    ];
    for (kind, _) in checks.into_iter().filter(|&(_, applies)| applies) {
        omissions.push(Omission::new(kind, label(Some(&mesh.name), "meshes", mesh.source_index)));
    }
}

/// The pairs of mesh and morph target that have a default weight somewhere.
fn weighted_targets(nodes: &[Node], meshes: &[Mesh]) -> BTreeSet<(usize, usize)> {
    let of_nodes = nodes.iter().filter_map(|node| Some((node.mesh?, &node.weights)));
    let lists = meshes.iter().map(|mesh| &mesh.weights).enumerate().chain(of_nodes);
    let pairs = lists.flat_map(|(mesh, weights)| {
        (0..weights.len())
            .filter(|&target| weights[target] != 0.0)
            .map(move |target| (mesh, target))
    });
    pairs.collect()
}

/// Checks that each skin has every joint that the meshes which it bends refer to.
pub(super) fn check_joints(nodes: &[Node], meshes: &[Mesh], skins: &[Skin]) -> Result<()> {
    let highest_joint = |mesh: &Mesh| {
        let sets = mesh.primitives.iter().flat_map(|primitive| &primitive.influences);
        sets.flat_map(|set| set.joints.as_flattened()).copied().max()
    };
    let highest: Vec<Option<u16>> = meshes.iter().map(highest_joint).collect();
    for node in nodes {
        let (Some(mesh), Some(skin)) = (node.mesh, node.skin) else { continue };
        let count = skins[skin].joints.len();
        if let Some(joint) = highest[mesh].filter(|&joint| usize::from(joint) >= count) {
            let mesh = meshes[mesh].source_index;
            let cause =
                format!("it has {count} joints, but the JOINTS of meshes[{mesh}] name {joint}");
            return Err(invalid(format!("nodes[{}].skin", node.source_index), cause));
        }
    }
    Ok(())
}
