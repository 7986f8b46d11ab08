//! Polygons with an index for each attribute, to triangles with one index for all.

use std::collections::HashMap;

use super::numbers::{index, matrix, vector};
use super::{Joint, Mesh, Primitive};
use crate::{Error, Result};

pub(super) fn convert(mesh: &ufbx::Mesh) -> Result<Mesh> {
    let skin = mesh.skin_deformers.first().map(|skin| &**skin);
    let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
        let bone =
            cluster.bone_node.as_ref().ok_or_else(|| Error::invalid("a skin's bone is missing"))?;
        Ok(Joint { node: index(&bone.element), inverse_bind: matrix(&cluster.geometry_to_bone) })
    };
    let parts = mesh.material_parts.iter().filter(|part| part.num_triangles > 0);
    Ok(Mesh {
        name: mesh.element.name.to_string(),
        primitives: parts.map(|part| primitive(mesh, skin, part)).collect(),
        joints: skin
            .iter()
            .flat_map(|skin| skin.clusters.iter())
            .map(joint)
            .collect::<Result<_>>()?,
    })
}

fn primitive(
    mesh: &ufbx::Mesh,
    skin: Option<&ufbx::SkinDeformer>,
    part: &ufbx::MeshPart,
) -> Primitive {
    let uv_sets = vec![Vec::new(); mesh.uv_sets.len()];
    let mut primitive = Primitive { slot: part.index as usize, uv_sets, ..Primitive::default() };
    let mut known = HashMap::new();
    let mut corners = vec![0; mesh.max_face_triangles * 3];
    for &face in &part.face_indices {
        let triangles = mesh.triangulate_face(&mut corners, mesh.faces[face as usize]) as usize;
        for &corner in &corners[..triangles * 3] {
            let vertex = Vertex::at(mesh, corner as usize);
            let next = primitive.positions.len() as u32;
            let number = *known.entry(vertex.key()).or_insert(next);
            if number == next {
                vertex.add_to(&mut primitive, mesh, skin);
            }
            primitive.indices.push(number);
        }
    }
    primitive
}

struct Vertex {
    /// The index of its position, which also decides its skin weights.
    point: usize,
    normal: [f32; 3],
    uvs: Vec<[f32; 2]>,
    color: Option<[f32; 4]>,
}

impl Vertex {
    fn at(mesh: &ufbx::Mesh, corner: usize) -> Self {
        let uv = |set: &ufbx::UvSet| {
            let ufbx::Vec2 { x, y } =
                if set.vertex_uv.exists { set.vertex_uv[corner] } else { Default::default() };
            [x as f32, 1.0 - y as f32]
        };
        let color = mesh.vertex_color.exists.then(|| mesh.vertex_color[corner]);
        Self {
            point: mesh.vertex_indices[corner] as usize,
            normal: vector(mesh.vertex_normal[corner]),
            uvs: mesh.uv_sets.iter().map(uv).collect(),
            color: color.map(|ufbx::Vec4 { x, y, z, w }| [x, y, z, w].map(|part| part as f32)),
        }
    }

    fn key(&self) -> (usize, Vec<u32>) {
        let values =
            self.normal.iter().chain(self.uvs.as_flattened()).chain(self.color.iter().flatten());
        (self.point, values.map(|value| value.to_bits()).collect())
    }

    fn add_to(
        self,
        primitive: &mut Primitive,
        mesh: &ufbx::Mesh,
        skin: Option<&ufbx::SkinDeformer>,
    ) {
        primitive.positions.push(vector(mesh.vertices[self.point]));
        primitive.normals.push(self.normal);
        primitive.colors.extend(self.color);
        primitive.uv_sets.iter_mut().zip(self.uvs).for_each(|(set, uv)| set.push(uv));
        if let Some(skin) = skin {
            let (joints, weights) = strongest_bones(skin, self.point);
            primitive.joints.push(joints);
            primitive.weights.push(weights);
        }
    }
}

/// ufbx sorts each vertex's weights, strongest first.
fn strongest_bones(skin: &ufbx::SkinDeformer, point: usize) -> ([u32; 4], [f32; 4]) {
    let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
    if let Some(vertex) = skin.vertices.get(point) {
        let all = skin.weights.iter().skip(vertex.weight_begin as usize);
        for (slot, bone) in all.take(vertex.num_weights.min(4) as usize).enumerate() {
            (joints[slot], weights[slot]) = (bone.cluster_index, bone.weight as f32);
        }
    }
    let total: f32 = weights.iter().sum();
    (joints, weights.map(|weight| if total > 0.0 { weight / total } else { 0.0 }))
}
