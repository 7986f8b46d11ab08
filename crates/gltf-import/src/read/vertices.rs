//! The attributes of the vertices that a primitive's triangles use.

use std::collections::BTreeMap;
use std::fmt::Display;

use gltf::json::Index;
use gltf::json::mesh::{self, Semantic};
use gltf::json::validation::Checked;

use super::finite;
use crate::data::{Accessor, Rows, Views};
use crate::error::{Result, invalid};
use crate::notes::Notes;
use crate::scene::{Influences, MorphTarget};

/// How far from 1 rounding to bytes can take the sum of a vertex's weights.
const ROUNDED_SUM_SLACK: f64 = 0.02;

pub(super) struct Vertices<'a> {
    pub views: &'a Views<'a>,
    pub json: &'a mesh::Primitive,
    pub at: &'a str,
    pub notes: &'a Notes,
    /// The attributes that came out of a Draco stream.
    pub decoded: BTreeMap<Semantic, Accessor<'a>>,
    /// How many positions the file has.
    pub count: usize,
    pub rows: Rows,
}

impl<'a> Vertices<'a> {
    /// `None` also for an accessor without elements, which exporters write for what a mesh lacks.
    pub fn accessor(&mut self, semantic: &Semantic) -> Result<Option<Accessor<'a>>> {
        match self.decoded.remove(semantic) {
            Some(decoded) => Ok(Some(decoded)),
            None => {
                self.stored(self.json.attributes.get(&Checked::Valid(semantic.clone())).copied())
            }
        }
    }

    fn stored(&self, index: Option<Index<gltf::json::Accessor>>) -> Result<Option<Accessor<'a>>> {
        let accessor = index.map(|index| Accessor::new(self.views, index.value())).transpose()?;
        Ok(accessor.filter(|accessor| accessor.count > 0))
    }

    fn path(&self, semantic: &Semantic) -> String {
        format!("{}.attributes.{}", self.at, semantic.to_string())
    }

    /// Each number of a value that is not finite becomes `stand_in`.
    fn values<const N: usize>(
        &self,
        from: Accessor<'_>,
        stand_in: f32,
        at: impl Display,
    ) -> Result<Vec<[f32; N]>> {
        let mismatch = format_args!("has {} values for {} positions", from.count, self.count);
        if from.count < self.count {
            return Err(invalid(at, format!("{from} {mismatch}")));
        } else if from.count > self.count {
            self.notes.mend(&at, format_args!("it {mismatch}; the rest are ignored"));
        }
        let mut values = from.narrowed(N).floats(&self.rows, &at)?;
        if matches!(self.rows, Rows::All) {
            values.truncate(self.count);
        }
        finite::replace(&mut values, |_| [stand_in; N], at, self.notes);
        Ok(values)
    }

    /// Empty if the primitive lacks the attribute.
    fn attribute<const N: usize>(&mut self, semantic: &Semantic) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = self.accessor(semantic)? else { return Ok(Vec::new()) };
        let accessor = match semantic {
            Semantic::Weights(_) => accessor.always_normalized(),
            Semantic::Joints(_) => accessor.never_normalized(),
            _ => accessor,
        };
        self.values(accessor, 0.0, self.path(semantic))
    }

    /// Normals or tangents. A reader can work those out, so any that do not fit are left out.
    pub fn directions<const N: usize>(&mut self, semantic: &Semantic) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = self.accessor(semantic)? else { return Ok(Vec::new()) };
        let flaw = if accessor.width() < N {
            format!("{} numbers to a value", accessor.width())
        } else if accessor.count < self.count {
            format!("{} values for {} positions", accessor.count, self.count)
        } else {
            return self.values(accessor.always_normalized(), 0.0, self.path(semantic));
        };
        self.notes.mend(self.path(semantic), format_args!("it has {flaw}; ignored"));
        Ok(Vec::new())
    }

    pub fn uv_sets(&mut self) -> Result<Vec<Vec<[f32; 2]>>> {
        // Sets should be numbered from 0 without a gap, but stripping one leaves the rest as they are.
        let numbers = self.json.attributes.keys().filter_map(|key| match key {
            Checked::Valid(Semantic::TexCoords(set)) => Some(set + 1),
            _ => None,
        });
        (0..numbers.max().unwrap_or(0))
            .map(|set| self.attribute(&Semantic::TexCoords(set)))
            .collect()
    }

    pub fn colors(&mut self) -> Result<Vec<[f32; 4]>> {
        let semantic = Semantic::Colors(0);
        let Some(accessor) = self.accessor(&semantic)? else { return Ok(Vec::new()) };
        let (accessor, at) = (accessor.always_normalized(), self.path(&semantic));
        if accessor.width() != 3 {
            return self.values(accessor, 1.0, at);
        }
        Ok(self.values(accessor, 1.0, at)?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect())
    }

    pub fn influences(&mut self) -> Result<Vec<Influences>> {
        let mut sets = Vec::new();
        for set in 0.. {
            let (joints, weights) = (Semantic::Joints(set), Semantic::Weights(set));
            let has =
                |key: &Semantic| self.json.attributes.contains_key(&Checked::Valid(key.clone()));
            if !has(&joints) || !has(&weights) {
                break;
            }
            let joints: Vec<[f32; 4]> = self.attribute(&joints)?;
            let mut weights: Vec<[f32; 4]> = self.attribute(&weights)?;
            weights.as_flattened_mut().iter_mut().for_each(|weight| *weight = weight.max(0.0));
            let joints = joints.iter().zip(&weights).map(|(joints, weights)| {
                std::array::from_fn(|i| if weights[i] == 0.0 { 0 } else { joints[i] as u16 })
            });
            sets.push(Influences { joints: joints.collect(), weights });
        }
        sets.retain(|set| !set.joints.is_empty());
        if normalize(&mut sets) {
            let at = self.path(&Semantic::Weights(0));
            self.notes.mend(at, "a vertex's weights do not add up to 1; scaled");
        }
        Ok(sets)
    }

    pub fn target(&self, index: usize, json: &mesh::MorphTarget) -> Result<MorphTarget> {
        let deltas = |accessor, name: &str| match self.stored(accessor)? {
            Some(accessor) if !accessor.is_blank() => {
                self.values(accessor, 0.0, format_args!("{}.targets[{index}].{name}", self.at))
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

/// Scales each vertex's weights to add up to 1, and says whether any was off by more than rounding.
fn normalize(sets: &mut [Influences]) -> bool {
    let mut was_off = false;
    for vertex in 0..sets.first().map_or(0, |set| set.weights.len()) {
        let sum: f64 = sets.iter().flat_map(|set| set.weights[vertex]).map(f64::from).sum();
        if sum > 0.0 && (sum - 1.0).abs() > f32::EPSILON.into() {
            was_off |= (sum - 1.0).abs() > ROUNDED_SUM_SLACK;
            for weight in sets.iter_mut().flat_map(|set| &mut set.weights[vertex]) {
                *weight = (f64::from(*weight) / sum) as f32;
            }
        }
    }
    was_off
}
