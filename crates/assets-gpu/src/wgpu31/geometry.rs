//! Vertex and index buffers, shared by as many meshes as the device's buffer limit allows.

use std::ops::Range;

use lysa_assets_format::{Index, Material, Mesh};
use zerocopy::IntoBytes;

use super::{Uploader, wgpu};
use crate::vertex::{self, Bounds, Vertex};
use crate::{Error, ErrorKind, Result};

/// The layout of a buffer of [`Vertex`], at shader locations 0 to 3.
pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2],
};

/// The format of every index buffer.
pub const INDEX_FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint32;

/// A mesh on the GPU. Bind its two slices, then draw each surface with a base vertex of 0.
#[derive(Clone, Debug)]
pub struct GpuMesh {
    name: String,
    vertices: (wgpu::Buffer, Range<u64>),
    indices: (wgpu::Buffer, Range<u64>),
    surfaces: Vec<GpuSurface>,
}

impl GpuMesh {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its vertices, in [`VERTEX_LAYOUT`].
    pub fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.vertices.0.slice(self.vertices.1.clone())
    }

    /// Its indices, in [`INDEX_FORMAT`].
    pub fn indices(&self) -> wgpu::BufferSlice<'_> {
        self.indices.0.slice(self.indices.1.clone())
    }

    /// Its surfaces, in the file's order.
    pub fn surfaces(&self) -> &[GpuSurface] {
        &self.surfaces
    }
}

/// The triangles of a mesh that have one material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GpuSurface {
    /// The material's index.
    pub material: Option<usize>,
    /// What to pass to `draw_indexed`.
    pub indices: Range<u32>,
    /// The box around its vertices, in the mesh's own space.
    pub bounds: Bounds,
}

/// Meshes that share a pair of buffers.
#[derive(Default)]
pub(super) struct Group<'data> {
    meshes: Vec<Mesh<'data>>,
    vertex_bytes: u64,
    index_bytes: u64,
}

impl Group<'_> {
    pub fn bytes(&self) -> u64 {
        self.vertex_bytes + self.index_bytes
    }
}

impl Uploader {
    pub(super) fn group_meshes<'data>(&self, index: &Index<'data>) -> Result<Vec<Group<'data>>> {
        let limit = self.max_buffer_size().min(u64::from(u32::MAX) * 4);
        let mut groups: Vec<Group> = Vec::new();
        for mesh in index.meshes() {
            let (vertex_bytes, index_bytes) = sizes(mesh);
            let bytes = vertex_bytes.max(index_bytes);
            if bytes > limit {
                let cause =
                    format!("it needs a buffer of {bytes} bytes, over the limit of {limit}");
                let place = format_args!("mesh {:?}", mesh.name());
                return Err(Error::new(ErrorKind::TooLarge, cause).within(place));
            }
            let has_room = |group: &&mut Group| {
                (group.vertex_bytes + vertex_bytes).max(group.index_bytes + index_bytes) <= limit
            };
            let group = match groups.last_mut().filter(has_room) {
                Some(group) => group,
                None => groups.push_mut(Group::default()),
            };
            group.meshes.push(*mesh);
            group.vertex_bytes += vertex_bytes;
            group.index_bytes += index_bytes;
        }
        Ok(groups)
    }

    pub(super) fn create_meshes(
        &self,
        group: &Group,
        materials: &[Material],
    ) -> Result<Vec<GpuMesh>> {
        use wgpu::BufferUsages as Usages;
        let usage = Usages::VERTEX | Usages::COPY_SRC;
        let (vertices, surfaces) =
            self.filled_buffer("vertices", group.vertex_bytes, usage, |memory| {
                let mut write = appender(memory);
                let surfaces = |mesh| write_vertices(mesh, materials, &mut write);
                Ok(group.meshes.iter().map(surfaces).collect::<Vec<_>>())
            })?;
        let usage = Usages::INDEX | Usages::COPY_SRC;
        let (indices, ()) = self.filled_buffer("indices", group.index_bytes, usage, |memory| {
            let surfaces = group.meshes.iter().flat_map(Mesh::surfaces);
            surfaces.map(|surface| surface.indices().as_bytes()).for_each(appender(memory));
            Ok(())
        })?;

        let (mut vertex_end, mut index_end) = (0, 0);
        let meshes = group.meshes.iter().zip(surfaces).map(|(mesh, surfaces)| {
            let (vertex_bytes, index_bytes) = sizes(mesh);
            vertex_end += vertex_bytes;
            index_end += index_bytes;
            GpuMesh {
                name: mesh.name().into(),
                vertices: (vertices.clone(), vertex_end - vertex_bytes..vertex_end),
                indices: (indices.clone(), index_end - index_bytes..index_end),
                surfaces,
            }
        });
        Ok(meshes.collect())
    }
}

/// The bytes of its vertices and of its indices.
fn sizes(mesh: &Mesh<'_>) -> (u64, u64) {
    let index_bytes = mesh.surfaces().map(|surface| size_of_val(surface.indices()) as u64).sum();
    (u64::from(mesh.vertex_count()) * VERTEX_LAYOUT.array_stride, index_bytes)
}

fn appender(memory: &mut wgpu::BufferViewMut) -> impl FnMut(&[u8]) {
    let mut end = 0;
    move |bytes| {
        memory.slice(end..end + bytes.len()).copy_from_slice(bytes);
        end += bytes.len();
    }
}

fn write_vertices(
    mesh: &Mesh<'_>,
    materials: &[Material<'_>],
    mut write: impl FnMut(&[u8]),
) -> Vec<GpuSurface> {
    let mut end = 0;
    let surfaces = mesh.surfaces().map(|surface| {
        let material = surface.material();
        let uv_set = material.map_or(0, |material| materials[material].normal_slot.uv_set);
        let indices = end..end + surface.indices().len() as u32;
        end = indices.end;
        GpuSurface { material, indices, bounds: vertex::interleave(&surface, uv_set, &mut write) }
    });
    surfaces.collect()
}
