//! Meshes, whose primitives are decoded side by side.

use std::fmt::Display;

use gltf::json::Root;
#[cfg(feature = "threads")]
use rayon::prelude::*;

use super::primitive;
use super::topology::{is_points_or_lines, stored_corners, triangle_primitives};
use super::used::Used;
use crate::data::Views;
use crate::document::Document;
use crate::error::{Result, ensure_finite};
use crate::notes::{Notes, label};
use crate::scene::{Mesh, OmissionKind};

pub(super) fn read(
    document: &Document,
    views: &Views<'_>,
    used: &Used,
    notes: &Notes,
) -> Result<Vec<Mesh>> {
    let root = views.root;
    let mut meshes = Vec::new();
    let mut jobs = Vec::new();
    for index in used.meshes.iter() {
        jobs.extend(triangle_primitives(root, index).map(|(at, json)| (meshes.len(), at, json)));
        meshes.push(without_primitives(document, views, index, used.target_count(index))?);
    }

    // Decoding would also stop at the limit, but only after taking that much time and memory.
    let mut corners: u64 = 0;
    for (_, at, json) in &jobs {
        corners = corners.saturating_add(stored_corners(root, json));
        views.budget.foresee(corners, size_of::<u32>(), at)?;
    }

    #[cfg(feature = "threads")]
    let queue = jobs.par_iter();
    #[cfg(not(feature = "threads"))]
    let queue = jobs.iter();
    let decoded = queue.map(|(mesh, at, json)| {
        let notes = Notes::default();
        (primitive::read(views, json, at, meshes[*mesh].weights.len(), &notes), notes)
    });
    for ((primitive, noted), (mesh, _, json)) in decoded.collect::<Vec<_>>().into_iter().zip(&jobs)
    {
        let mut primitive = primitive?;
        notes.append(noted);
        primitive.material =
            json.material.map(|material| used.materials.position(material.value()));
        if !primitive.indices.is_empty() {
            meshes[*mesh].primitives.push(primitive);
        }
    }

    meshes.iter().for_each(|mesh| note_omissions(root, mesh, notes));
    Ok(meshes)
}

fn without_primitives(
    document: &Document,
    views: &Views<'_>,
    index: usize,
    target_count: usize,
) -> Result<Mesh> {
    let json = &document.root.meshes[index];
    let stated = json.weights.as_deref().unwrap_or_default();
    let mut target_names = document.extras.target_names(index).to_vec();
    if !target_names.is_empty() {
        target_names.resize(target_count, String::new());
    }
    Ok(Mesh {
        name: json.name.clone().unwrap_or_default(),
        extras: document.extras.of("meshes", index),
        source_index: index,
        primitives: Vec::new(),
        weights: fit_weights(views, stated, target_count, format_args!("meshes[{index}].weights"))?,
        target_names,
    })
}

/// One weight for each target. Those that the file leaves out are zero.
pub(super) fn fit_weights(
    views: &Views<'_>,
    stated: &[f32],
    target_count: usize,
    json_path: impl Display,
) -> Result<Vec<f32>> {
    views.budget.spend(target_count as u64, size_of::<f32>(), &json_path)?;
    let mut weights = stated.to_vec();
    weights.resize(target_count, 0.0);
    ensure_finite(&weights, json_path)?;
    Ok(weights)
}

fn note_omissions(root: &Root, mesh: &Mesh, notes: &Notes) {
    let all = &root.meshes[mesh.source_index].primitives;
    let surfaces = all.iter().filter(|json| !is_points_or_lines(json)).count();
    let name = || label(Some(&mesh.name), "meshes", mesh.source_index);
    if surfaces < all.len() {
        notes.omit(OmissionKind::PointsAndLines, name());
    }
    if mesh.primitives.len() < surfaces {
        notes.omit(OmissionKind::EmptyPrimitive, name());
    }
}
