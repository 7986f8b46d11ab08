//! From a primitive's mode and indices to a list of triangles.

use gltf::json::Root;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use crate::data::{Accessor, Views};
use crate::error::{Result, invalid};

/// The primitives of a mesh that may have triangles, each with its JSON path.
pub(super) fn triangle_primitives(
    root: &Root,
    mesh: usize,
) -> impl Iterator<Item = (String, &Primitive)> {
    let all = root.meshes[mesh].primitives.iter().enumerate();
    all.filter(|(_, json)| !is_points_or_lines(json))
        .filter(|(_, json)| json.attributes.contains_key(&Checked::Valid(Semantic::Positions)))
        .map(move |(index, json)| (format!("meshes[{mesh}].primitives[{index}]"), json))
}

pub(super) fn is_points_or_lines(json: &Primitive) -> bool {
    use Mode::{LineLoop, LineStrip, Lines, Points};

    matches!(json.mode, Checked::Valid(Points | Lines | LineLoop | LineStrip))
}

/// Whether its counts alone show that it has no triangle.
pub(super) fn is_empty(root: &Root, json: &Primitive) -> bool {
    let count = |index: &gltf::json::Index<_>| root.accessors[index.value()].count.0;
    let vertices = json.attributes.get(&Checked::Valid(Semantic::Positions)).map_or(0, count);
    vertices == 0 || json.indices.as_ref().map_or(vertices, count) < 3
}

/// About how many indices a primitive has, as far as a buffer view bears out its count.
pub(super) fn stored_corners(root: &Root, json: &Primitive) -> u64 {
    let positions = json.attributes.get(&Checked::Valid(Semantic::Positions));
    let accessor = json.indices.as_ref().or(positions).map(|index| &root.accessors[index.value()]);
    accessor.map_or(0, |accessor| {
        let view = accessor.buffer_view.map(|view| &root.buffer_views[view.value()]);
        accessor.count.0.min(view.map_or(0, |view| view.byte_length.0))
    })
}

pub(super) fn triangle_indices(
    views: &Views<'_>,
    json: &Primitive,
    at: &str,
    vertex_count: usize,
) -> Result<Vec<u32>> {
    let (mut stored, restart) = match json.indices {
        Some(index) => {
            let accessor = Accessor::new(views, index.value())?;
            (accessor.indices(format_args!("{at}.indices"))?, accessor.restart_index())
        }
        None => {
            let count = if views.decodes { vertex_count as u32 } else { 0 };
            views.budget.spend(count.into(), size_of::<u32>(), at)?;
            ((0..count).collect(), u32::MAX)
        }
    };
    let corners: fn(usize) -> [usize; 3] = match json.mode {
        Checked::Valid(Mode::Triangles) => {
            stored.truncate(stored.len() / 3 * 3);
            return Ok(stored);
        }
        Checked::Valid(Mode::TriangleStrip) => |i| [i, i + 1 + i % 2, i + 2 - i % 2],
        Checked::Valid(Mode::TriangleFan) => |i| [i + 1, i + 2, 0],
        _ => return Err(invalid(format!("{at}.mode"), "it must be from 0 to 6")),
    };
    views.budget.spend(stored.len() as u64, size_of::<[u32; 3]>(), at)?;
    let runs = stored.split(|&index| index == restart && index as usize >= vertex_count);
    let triangles = runs.flat_map(|run| {
        (0..run.len().saturating_sub(2)).flat_map(corners).map(|corner| run[corner])
    });
    Ok(triangles.collect())
}
