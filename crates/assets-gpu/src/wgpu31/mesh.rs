//! Meshes on the GPU, and how their buffers are laid out.

use std::ops::Range;

use super::wgpu;
use crate::attributes::{Layout, MorphOffsets};
use crate::vertex::{Bounds, Influence, Vertex};

/// The layout of [`GpuMesh::vertices`]: a [`Vertex`], at shader locations 0 to 3.
pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = layout::<Vertex>(
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2],
);

/// The layout of [`GpuMesh::colors`], at shader location 4.
pub const COLOR_LAYOUT: wgpu::VertexBufferLayout<'static> =
    layout::<[f32; 4]>(&wgpu::vertex_attr_array![4 => Float32x4]);

/// The layout of [`GpuMesh::uv_set`], at shader location 5.
pub const SECOND_UV_LAYOUT: wgpu::VertexBufferLayout<'static> =
    layout::<[f32; 2]>(&wgpu::vertex_attr_array![5 => Float32x2]);

/// The layout of [`GpuMesh::influences`]: an [`Influence`], at shader locations 6 and 7.
pub const INFLUENCE_LAYOUT: wgpu::VertexBufferLayout<'static> =
    layout::<Influence>(&wgpu::vertex_attr_array![6 => Uint16x4, 7 => Float32x4]);

/// The format of every index buffer.
pub const INDEX_FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint32;

const fn layout<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let (array_stride, step_mode) = (size_of::<T>() as u64, wgpu::VertexStepMode::Vertex);
    wgpu::VertexBufferLayout { array_stride, step_mode, attributes }
}

/// A mesh's share of a buffer.
#[derive(Clone, Debug)]
pub(super) struct Share {
    pub buffer: wgpu::Buffer,
    pub range: Range<u64>,
}

impl Share {
    fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.range.clone())
    }
}

/// A mesh on the GPU. Bind its slices, then draw each surface with a base vertex of 0.
#[derive(Clone, Debug)]
pub struct GpuMesh {
    pub(super) name: String,
    pub(super) extras: String,
    pub(super) target_names: Vec<String>,
    pub(super) vertices: Share,
    pub(super) indices: Share,
    pub(super) attributes: Option<Share>,
    pub(super) layout: Layout,
    pub(super) surfaces: Vec<GpuSurface>,
}

impl GpuMesh {
    /// The name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Custom properties as JSON text, or empty.
    pub fn extras(&self) -> &str {
        &self.extras
    }

    /// The names of its morph targets, as far as they have any.
    pub fn target_names(&self) -> &[String] {
        &self.target_names
    }

    /// Its vertices, in [`VERTEX_LAYOUT`].
    pub fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.vertices.slice()
    }

    /// Its indices, in [`INDEX_FORMAT`].
    pub fn indices(&self) -> wgpu::BufferSlice<'_> {
        self.indices.slice()
    }

    /// Its vertex colours, in [`COLOR_LAYOUT`]. A surface that has none is white.
    pub fn colors(&self) -> Option<wgpu::BufferSlice<'_>> {
        self.attribute(self.layout.colors.as_ref()?)
    }

    /// A UV set from 1 on, in [`SECOND_UV_LAYOUT`]. Set 0 is in [`vertices`](Self::vertices).
    pub fn uv_set(&self, set: usize) -> Option<wgpu::BufferSlice<'_>> {
        self.attribute(self.layout.uv_sets.get(set.checked_sub(1)?)?)
    }

    /// Its sets of four joints for each vertex, in [`INFLUENCE_LAYOUT`]. They follow each other.
    pub fn influences(&self) -> impl Iterator<Item = wgpu::BufferSlice<'_>> {
        self.layout.influences.iter().filter_map(|range| self.attribute(range))
    }

    /// Its colours, further UV sets, influences and morph targets together, if it has any. The slice
    /// can be bound as a storage buffer, in which [`GpuSurface::targets`] finds the morph targets.
    pub fn attributes(&self) -> Option<wgpu::BufferSlice<'_>> {
        self.attributes.as_ref().map(Share::slice)
    }

    /// Its surfaces, in the file's order.
    pub fn surfaces(&self) -> &[GpuSurface] {
        &self.surfaces
    }

    fn attribute(&self, range: &Range<u64>) -> Option<wgpu::BufferSlice<'_>> {
        Some(self.attributes()?.slice(range.clone()))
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
    /// Which of the mesh's vertices are its own.
    pub vertices: Range<u32>,
    /// The box around its vertices, in the mesh's own space, before morphing and skinning.
    pub bounds: Bounds,
    /// Its part of each morph target.
    pub targets: Vec<MorphOffsets>,
}
