//! One primitive, from any form to indexed triangles.

use std::collections::BTreeMap;

use gltf::json::mesh::{self, Semantic};

use super::finite::is_finite;
use super::topology::{self, triangle_indices};
use super::vertices::Vertices;
use crate::data::{Rows, Views, draco};
use crate::error::{Result, invalid};
use crate::notes::Notes;
use crate::scene::{MorphTarget, Primitive};

/// Reads a primitive that may have triangles, all but its material. It gets `target_count` morph
/// targets, of which those that it lacks are empty.
pub(super) fn read(
    views: &Views<'_>,
    json: &mesh::Primitive,
    at: &str,
    target_count: usize,
    notes: &Notes,
) -> Result<Primitive> {
    let (decoded_indices, decoded) = match draco::Stream::of(views.root, json, at)? {
        Some(stream) if views.decodes => {
            views.require_whole(stream.buffer_view)?;
            stream.decode(views, json, at).map(|d| (Some(d.indices), d.attributes))?
        }
        Some(stream) => views.require_whole(stream.buffer_view).map(|()| Default::default())?,
        None if topology::is_empty(views.root, json) => return Ok(Primitive::default()),
        None => (None, BTreeMap::new()),
    };
    let mut vertices = Vertices { views, json, at, notes, decoded, count: 0, rows: Rows::All };
    let Some(accessor) = vertices.accessor(&Semantic::Positions)? else {
        return Ok(Primitive::default());
    };
    let accessor = accessor.narrowed(3);
    vertices.count = accessor.count;
    let mut indices = match decoded_indices {
        Some(indices) => indices,
        None => triangle_indices(views, json, at, accessor.count)?,
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= accessor.count) {
        let cause = format!("index {index} is out of range: there are {} vertices", accessor.count);
        return Err(invalid(format!("{at}.indices"), cause));
    }

    let positions_at = format_args!("{at}.attributes.POSITION");
    vertices.rows = Rows::used_by(&mut indices, accessor.count);
    let mut positions = accessor.floats::<3>(&vertices.rows, positions_at)?;
    if let Some(first) = positions.iter().position(|position| !is_finite(position)) {
        let kept = finite_triangles(&indices, &positions, &vertices.rows);
        let (lost, all) = ((indices.len() - kept.len()) / 3, indices.len() / 3);
        // A GPU draws no triangle that has such a corner. Many of them mean a damaged buffer.
        if 2 * lost >= all {
            let (row, position) = (vertices.rows.row_at(first), positions[first]);
            let cause =
                format!("element {row} of {accessor} holds {position:?}, which is not finite");
            return Err(invalid(positions_at, cause));
        }
        notes.mend(positions_at, format_args!("{lost} of {all} triangles are not finite; dropped"));
        indices = kept;
        vertices.rows = Rows::used_by(&mut indices, accessor.count);
        positions = accessor.floats(&vertices.rows, positions_at)?;
    }

    views.budget.spend(target_count as u64, size_of::<MorphTarget>(), at)?;
    let stated = json.targets.iter().flatten().enumerate();
    let targets = stated.map(|(index, target)| vertices.target(index, target));
    let mut targets = targets.collect::<Result<Vec<_>>>()?;
    targets.resize_with(target_count, MorphTarget::default);
    Ok(Primitive {
        material: None,
        indices,
        positions,
        normals: vertices.directions(&Semantic::Normals)?,
        tangents: vertices.directions(&Semantic::Tangents)?,
        uv_sets: vertices.uv_sets()?,
        colors: vertices.colors()?,
        influences: vertices.influences()?,
        targets,
    })
}

/// The triangles whose corners are all finite, numbered as in the file again.
fn finite_triangles(indices: &[u32], positions: &[[f32; 3]], rows: &Rows) -> Vec<u32> {
    let is_whole = |corners: &&[u32; 3]| corners.iter().all(|&i| is_finite(&positions[i as usize]));
    let corners = indices.as_chunks().0.iter().filter(is_whole).flatten();
    corners.map(|&index| rows.row_at(index as usize) as u32).collect()
}
