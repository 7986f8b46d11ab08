//! One primitive, from any form to indexed triangles.

use std::collections::BTreeMap;
use std::fmt::Display;

use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use crate::data::{Accessor, Rows, Views, draco};
use crate::document::MAX_UV_SETS;
use crate::error::{Result, invalid};
use crate::{Influences, MorphTarget, Primitive};

/// The primitives of a mesh that may have triangles, each with its JSON path.
pub(super) fn triangle_primitives(
    root: &Root,
    mesh: usize,
) -> impl Iterator<Item = (String, &mesh::Primitive)> {
    let all = root.meshes[mesh].primitives.iter().enumerate();
    all.filter(|(_, json)| !is_points_or_lines(json))
        .filter(|(_, json)| json.attributes.contains_key(&Checked::Valid(Semantic::Positions)))
        .map(move |(index, json)| (format!("meshes[{mesh}].primitives[{index}]"), json))
}

pub(super) fn is_points_or_lines(json: &mesh::Primitive) -> bool {
    use Mode::{LineLoop, LineStrip, Lines, Points};

    matches!(json.mode, Checked::Valid(Points | Lines | LineLoop | LineStrip))
}

pub(super) fn has_later_color_set(json: &mesh::Primitive) -> bool {
    json.attributes.keys().any(|key| matches!(key, Checked::Valid(Semantic::Colors(1..))))
}

/// About how many indices a primitive has, as far as a buffer view bears out its count.
pub(super) fn stored_corners(root: &Root, json: &mesh::Primitive) -> u64 {
    let positions = json.attributes.get(&Checked::Valid(Semantic::Positions));
    let accessor = json.indices.as_ref().or(positions).map(|index| &root.accessors[index.value()]);
    accessor.map_or(0, |accessor| {
        let view = accessor.buffer_view.map(|view| &root.buffer_views[view.value()]);
        accessor.count.0.min(view.map_or(0, |view| view.byte_length.0))
    })
}

/// Reads one of [`triangle_primitives`], all but its material. Morph targets that are not wanted
/// are left empty.
pub(super) fn read(
    views: &Views<'_>,
    json: &mesh::Primitive,
    at: &str,
    wants_target: &dyn Fn(usize) -> bool,
) -> Result<Primitive> {
    let stream = draco::Stream::of(views.root, json, at)?;
    let (decoded_indices, decoded) = match stream {
        Some(stream) => stream.decode(views, json, at).map(|d| (Some(d.indices), d.attributes))?,
        None => (None, BTreeMap::new()),
    };
    let mut vertices = Vertices { views, json, at, decoded, count: 0, rows: Rows::All };
    let Some(positions) = vertices.accessor(&Semantic::Positions)? else {
        return Ok(Primitive::default());
    };
    vertices.count = positions.count;
    let mut indices = match decoded_indices {
        Some(indices) => indices,
        None => triangle_indices(views, json, at, positions.count)?,
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.count) {
        let cause =
            format!("index {index} is out of range: there are {} vertices", positions.count);
        return Err(invalid(format!("{at}.indices"), cause));
    }
    vertices.rows = Rows::used_by(&mut indices, positions.count);

    let targets = json.targets.iter().flatten().enumerate().map(|(index, target)| {
        if wants_target(index) {
            vertices.target(index, target)
        } else {
            Ok(MorphTarget::default())
        }
    });
    let targets = targets.collect::<Result<_>>()?;
    Ok(Primitive {
        material: None,
        indices,
        positions: vertices.values(&positions, format_args!("{at}.attributes.POSITION"))?,
        normals: vertices.attribute(&Semantic::Normals)?,
        tangents: vertices.attribute(&Semantic::Tangents)?,
        uv_sets: vertices.uv_sets()?,
        colors: vertices.colors()?,
        influences: vertices.influences()?,
        targets,
    })
}

fn triangle_indices(
    views: &Views<'_>,
    json: &mesh::Primitive,
    at: &str,
    vertex_count: usize,
) -> Result<Vec<u32>> {
    let mut stored = match json.indices {
        Some(index) => {
            Accessor::new(views, index.value())?.indices(format_args!("{at}.indices"))?
        }
        None => {
            views.budget.spend(vertex_count as u64, size_of::<u32>(), at)?;
            (0..vertex_count as u32).collect()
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
    let triangles = stored.len().saturating_sub(2);
    views.budget.spend(triangles as u64, size_of::<[u32; 3]>(), at)?;
    Ok((0..triangles).flat_map(corners).map(|corner| stored[corner]).collect())
}

/// Reads the attributes of those vertices that a primitive's triangles use.
struct Vertices<'a> {
    views: &'a Views<'a>,
    json: &'a mesh::Primitive,
    at: &'a str,
    /// The attributes that came out of a Draco stream.
    decoded: BTreeMap<Semantic, Accessor<'a>>,
    count: usize,
    rows: Rows,
}

impl<'a> Vertices<'a> {
    fn accessor(&mut self, semantic: &Semantic) -> Result<Option<Accessor<'a>>> {
        if let Some(decoded) = self.decoded.remove(semantic) {
            return Ok(Some(decoded));
        }
        let index = self.json.attributes.get(&Checked::Valid(semantic.clone()));
        index.map(|index| Accessor::new(self.views, index.value())).transpose()
    }

    fn path(&self, semantic: &Semantic) -> String {
        format!("{}.attributes.{}", self.at, semantic.to_string())
    }

    fn values<const N: usize>(
        &self,
        from: &Accessor<'_>,
        at: impl Display,
    ) -> Result<Vec<[f32; N]>> {
        if from.count != self.count {
            let cause = format!("{from} has {} values for {} positions", from.count, self.count);
            return Err(invalid(at, cause));
        }
        from.floats(&self.rows, at)
    }

    /// Empty if the primitive lacks the attribute.
    fn attribute<const N: usize>(&mut self, semantic: &Semantic) -> Result<Vec<[f32; N]>> {
        let Some(mut accessor) = self.accessor(semantic)? else { return Ok(Vec::new()) };
        if matches!(semantic, Semantic::Weights(_) | Semantic::Normals | Semantic::Tangents) {
            accessor = accessor.always_normalized();
        }
        self.values(&accessor, self.path(semantic))
    }

    fn uv_sets(&mut self) -> Result<Vec<Vec<[f32; 2]>>> {
        // Sets should be numbered from 0 without a gap, but stripping one leaves the rest as they are.
        let numbers = self.json.attributes.keys().filter_map(|key| match key {
            Checked::Valid(Semantic::TexCoords(set)) if *set < MAX_UV_SETS => Some(set + 1),
            _ => None,
        });
        (0..numbers.max().unwrap_or(0))
            .map(|set| self.attribute(&Semantic::TexCoords(set)))
            .collect()
    }

    fn colors(&mut self) -> Result<Vec<[f32; 4]>> {
        let semantic = Semantic::Colors(0);
        let Some(accessor) = self.accessor(&semantic)? else { return Ok(Vec::new()) };
        let (accessor, at) = (accessor.always_normalized(), self.path(&semantic));
        if accessor.width() != 3 {
            return self.values(&accessor, at);
        }
        Ok(self.values(&accessor, at)?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect())
    }

    fn influences(&mut self) -> Result<Vec<Influences>> {
        let mut sets = Vec::new();
        for set in 0.. {
            let joints: Vec<[f32; 4]> = self.attribute(&Semantic::Joints(set))?;
            let weights: Vec<[f32; 4]> = self.attribute(&Semantic::Weights(set))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            let joints = joints.iter().zip(&weights).map(|(joints, weights)| {
                std::array::from_fn(|i| if weights[i] == 0.0 { 0 } else { joints[i] as u16 })
            });
            sets.push(Influences { joints: joints.collect(), weights });
        }
        Ok(sets)
    }

    fn target(&self, index: usize, json: &mesh::MorphTarget) -> Result<MorphTarget> {
        let deltas = |accessor: Option<Index<gltf::json::Accessor>>, name: &str| match accessor
            .map(|index| Accessor::new(self.views, index.value()))
            .transpose()?
        {
            Some(accessor) if !accessor.is_blank() => {
                self.values(&accessor, format_args!("{}.targets[{index}].{name}", self.at))
            }
            _ => Ok(Vec::new()),
        };
        Ok(MorphTarget {
            positions: deltas(json.positions, "POSITION")?,
            normals: deltas(json.normals, "NORMAL")?,
            tangents: deltas(json.tangents, "TANGENT")?,
        })
    }
}
