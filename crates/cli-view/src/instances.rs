//! What the vertex shader is told about each surface that it draws.

use lysa_assets_gpu::wgpu31::{GpuModel, VERTEX_LAYOUT, wgpu};
use zerocopy::{Immutable, IntoBytes};

use crate::material::SLOTS;
use crate::moment::{Moment, Shown};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Instances {
    pub instances: Vec<Instance>,
    pub morphs: Vec<Morph>,
}

/// As in the shader.
#[derive(Default, Immutable, IntoBytes)]
#[repr(C)]
pub struct Instance {
    matrix: u32,
    influence_sets: u32,
    influences: u32,
    mesh_vertices: u32,
    first_vertex: u32,
    first_morph: u32,
    morph_end: u32,
    colors: u32,
    uvs: [u32; SLOTS],
}

/// As in the shader.
#[derive(Default, Immutable, IntoBytes)]
#[repr(C)]
pub struct Morph {
    weight: f32,
    offsets: [u32; 3],
}

impl Instances {
    pub fn push(
        &mut self,
        model: &GpuModel,
        moment: &Moment<'_>,
        shown: &Shown,
        uv_sets: &[u32; SLOTS],
    ) {
        let mesh = &model.meshes()[shown.mesh];
        let surface = &mesh.surfaces()[shown.surface];
        let offset = |slice: Option<wgpu::BufferSlice<'_>>| match slice.zip(mesh.attributes()) {
            Some((slice, all)) => ((slice.offset() - all.offset()) / 4) as u32,
            None => NONE,
        };
        let first_morph = self.morphs.len() as u32;
        let targets = moment.pose.morph_weights(shown.node).iter().zip(&surface.targets);
        self.morphs.extend(targets.filter(|(weight, _)| **weight != 0.0).map(
            |(&weight, target)| {
                let offsets = [target.positions, target.normals, target.tangents];
                Morph { weight, offsets: offsets.map(|offset| offset.unwrap_or(NONE)) }
            },
        ));
        self.instances.push(Instance {
            matrix: shown.matrix as u32,
            influence_sets: if shown.skinned { mesh.influences().count() as u32 } else { 0 },
            influences: offset(mesh.influences().next()),
            mesh_vertices: (mesh.vertices().size() / VERTEX_LAYOUT.array_stride) as u32,
            first_vertex: surface.vertices.start,
            first_morph,
            morph_end: self.morphs.len() as u32,
            colors: offset(mesh.colors()),
            uvs: uv_sets.map(|set| offset(mesh.uv_set(set as usize))),
        });
    }
}
