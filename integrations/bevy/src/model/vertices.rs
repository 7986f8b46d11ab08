//! One surface as a Bevy mesh.

use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use lysa_assets_format::model::{Element, MorphTarget, Stream, Surface};

use super::options::Options;

/// The surfaces of one mesh.
pub struct Surfaces<'a> {
    all: Vec<Surface<'a>>,
    first_vertices: Vec<u32>,
}

/// The vertices that Bevy gets for one surface.
pub struct Vertices<'a> {
    surfaces: &'a [Surface<'a>],
    own: &'a Surface<'a>,
    source: Source,
}

enum Source {
    /// The surface's own, with their indices.
    Indexed(Vec<u32>),
    /// A surface and vertex for each corner. Flat shading needs that, and so do indices that reach
    /// into the mesh's other surfaces, as those of another writer may.
    Corners(Vec<(usize, usize)>),
}

impl<'a> Surfaces<'a> {
    pub fn new(all: Vec<Surface<'a>>) -> Self {
        let first = |next: &mut u32, surface: &Surface<'_>| {
            Some(std::mem::replace(next, next.wrapping_add(surface.positions.len() as u32)))
        };
        Self { first_vertices: all.iter().scan(0, first).collect(), all }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Surface<'a>, Vertices<'_>)> {
        self.all.iter().zip(&self.first_vertices).map(|(own, &first)| {
            let indices = collect(own.indices);
            let is_own = |&index: &u32| (index as usize) < own.positions.len();
            let source = if !own.normals.is_empty() && indices.iter().all(is_own) {
                Source::Indexed(indices)
            } else {
                Source::Corners(
                    indices.iter().map(|i| self.locate(i.wrapping_add(first))).collect(),
                )
            };
            (own, Vertices { surfaces: &self.all, own, source })
        })
    }

    fn locate(&self, vertex: u32) -> (usize, usize) {
        let surface = self.first_vertices.partition_point(|&first| first <= vertex) - 1;
        (surface, (vertex - self.first_vertices[surface]) as usize)
    }
}

impl<'a> Vertices<'a> {
    /// Without joints, which only a skinned node may draw. Morph targets are padded to `targets`.
    pub fn mesh(&self, targets: usize, options: &Options<'_>) -> Mesh {
        let turn = options.coordinates.rotate_meshes;
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, options.settings.load_meshes);
        let positions = turned(self.padded(|surface| surface.positions), turn);
        mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions);
        if let Source::Indexed(indices) = &self.source {
            mesh.insert_indices(if self.own.positions.len() < usize::from(u16::MAX) {
                Indices::U16(indices.iter().map(|&index| index as u16).collect())
            } else {
                Indices::U32(indices.clone())
            });
        }
        match self.attribute(|surface| surface.normals) {
            Some(normals) => mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, turned(normals, turn)),
            None => mesh.compute_flat_normals(),
        }
        if let Some(tangents) = self.attribute(|surface| surface.tangents) {
            mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, turned(tangents, turn));
        }
        if let Some(colors) = self.attribute(|surface| surface.colors) {
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
        }
        for (set, attribute) in [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].into_iter().enumerate()
        {
            if let Some(uvs) = self.attribute(|s| s.uv_sets.iter().nth(set).unwrap_or_default()) {
                mesh.insert_attribute(attribute, uvs);
            }
        }
        if !self.own.targets.is_empty() {
            mesh.set_morph_targets(self.morph_targets(targets, turn));
        }
        mesh
    }

    /// Bevy has four joints for each vertex, so of more it gets the heaviest.
    pub fn add_joints(&self, mesh: &mut Mesh) {
        let mut sets = self
            .own
            .influences
            .iter()
            .map(|set| (self.padded(|_| set.joints), self.padded(|_| set.weights)));
        let Some((mut joints, mut weights)) = sets.next() else { return };
        for (more_joints, more_weights) in sets {
            let more = more_joints.into_iter().zip(more_weights);
            for (kept, more) in joints.iter_mut().zip(&mut weights).zip(more) {
                keep_heaviest(kept, more);
            }
        }
        if self.own.influences.len() > 1 {
            for weights in &mut weights {
                let sum = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
                *weights = weights.map(|weight| weight / sum);
            }
        }
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
    }

    fn morph_targets(&self, count: usize, turn: bool) -> Vec<MorphAttributes> {
        let targets = self.own.targets.iter().chain(std::iter::repeat(MorphTarget::default()));
        let attributes = targets.take(count).flat_map(|target| {
            let [positions, normals, tangents] =
                [target.positions, target.normals, target.tangents].map(|offsets| {
                    turned(self.padded(|_| offsets), turn).into_iter().map(Vec3::from)
                });
            positions.zip(normals).zip(tangents).map(|((p, n), t)| MorphAttributes::new(p, n, t))
        });
        attributes.collect()
    }

    fn attribute<T: Element + Default>(
        &self,
        of: impl Fn(&Surface<'a>) -> Stream<'a, T>,
    ) -> Option<Vec<T>> {
        (!of(self.own).is_empty()).then(|| self.padded(of))
    }

    /// One value for each vertex, with zeros where the file has none.
    fn padded<T: Element + Default>(&self, of: impl Fn(&Surface<'a>) -> Stream<'a, T>) -> Vec<T> {
        match &self.source {
            Source::Indexed(_) => {
                let mut values = collect(of(self.own));
                values.resize(self.own.positions.len(), T::default());
                values
            }
            Source::Corners(corners) => (corners.iter())
                .map(|&(surface, vertex)| {
                    of(&self.surfaces[surface]).get(vertex).unwrap_or_default()
                })
                .collect(),
        }
    }
}

fn keep_heaviest((joints, weights): (&mut [u16; 4], &mut [f32; 4]), more: ([u16; 4], [f32; 4])) {
    for (joint, weight) in more.0.into_iter().zip(more.1) {
        let lightest = Vec4::from_array(*weights).min_position();
        if weight > weights[lightest] {
            (joints[lightest], weights[lightest]) = (joint, weight);
        }
    }
}

/// Half a turn about y, if `turn`.
fn turned<const N: usize>(mut vectors: Vec<[f32; N]>, turn: bool) -> Vec<[f32; N]> {
    if turn {
        vectors.iter_mut().for_each(|vector| (vector[0], vector[2]) = (-vector[0], -vector[2]));
    }
    vectors
}

fn collect<T: Element>(stream: Stream<'_, T>) -> Vec<T> {
    let mut elements = Vec::with_capacity(stream.len());
    stream.for_each_batch(|batch| elements.extend_from_slice(batch));
    elements
}
