//! Fills the buffers of meshes, each shared by as many as the device's limit allows.

use std::ops::Range;

use lysa_assets_format::model::{Mesh, Model, Surface};
use zerocopy::IntoBytes;

use super::mesh::{GpuMesh, GpuSurface, Share, VERTEX_LAYOUT};
use super::{Uploader, wgpu};
use crate::attributes::Layout;
use crate::{Error, ErrorKind, Result, vertex};

/// Which UVs go into the vertices.
#[derive(Clone, Copy)]
pub(super) enum UvSets<'a> {
    /// The first set, with the others beside it.
    All,
    /// Only the one that Lysa loads, which is given for each material.
    OneOf(&'a [u32]),
}

/// Meshes that share their buffers of vertices, indices and other attributes.
#[derive(Default)]
pub(super) struct Group<'data> {
    meshes: Vec<(Planned<'data>, [Range<u64>; 3])>,
    lens: [u64; 3],
}

struct Planned<'data> {
    mesh: Mesh<'data>,
    surfaces: Vec<Surface<'data>>,
    layout: Layout,
}

impl Group<'_> {
    pub fn bytes(&self) -> u64 {
        self.lens.iter().sum()
    }

    /// Where a mesh of these sizes would lie.
    fn next(&self, lens: [u64; 3], storage_alignment: u64) -> [Range<u64>; 3] {
        let alignments = [1, 1, if lens[2] > 0 { storage_alignment } else { 1 }];
        std::array::from_fn(|buffer| {
            let start = self.lens[buffer].next_multiple_of(alignments[buffer]);
            start..start + lens[buffer]
        })
    }
}

impl<'data> Planned<'data> {
    fn new(mesh: Mesh<'data>, uv_sets: UvSets<'_>, limit: u64) -> Result<(Self, [u64; 3])> {
        let surfaces = mesh.surfaces.to_vec();
        let layout = match uv_sets {
            UvSets::All => Layout::of(&surfaces)?,
            UvSets::OneOf(_) => Layout::default(),
        };
        let count =
            |of: fn(&Surface<'_>) -> usize| surfaces.iter().map(|s| of(s) as u64).sum::<u64>();
        let vertices = count(|surface| surface.positions.len()) * VERTEX_LAYOUT.array_stride;
        let lens = [vertices, count(|surface| surface.indices.len()) * 4, layout.len];
        if let Some(bytes) = lens.into_iter().filter(|&len| len > limit).max() {
            let cause = format!("it needs a buffer of {bytes} bytes, over the limit of {limit}");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok((Self { mesh, surfaces, layout }, lens))
    }

    fn write_vertices(&self, uv_sets: UvSets<'_>, mut write: impl FnMut(&[u8])) -> Vec<GpuSurface> {
        let (mut indices, mut vertices) = (0..0, 0..0);
        let surfaces = self.surfaces.iter().enumerate().map(|(number, surface)| {
            indices = indices.end..indices.end + surface.indices.len() as u32;
            vertices = vertices.end..vertices.end + surface.positions.len() as u32;
            let uv_set = match (uv_sets, surface.material) {
                (UvSets::OneOf(sets), Some(material)) => sets[material],
                _ => 0,
            };
            GpuSurface {
                material: surface.material,
                indices: indices.clone(),
                vertices: vertices.clone(),
                bounds: vertex::interleave(surface, uv_set, &mut write),
                targets: self.layout.targets.get(number).cloned().unwrap_or_default(),
            }
        });
        surfaces.collect()
    }

    /// Makes them count from the mesh's first vertex.
    fn write_indices(&self, mut write: impl FnMut(&[u8])) {
        let mut first = 0;
        for surface in &self.surfaces {
            surface.indices.for_each_batch(|batch| {
                batch.iter_mut().for_each(|index| *index = index.wrapping_add(first));
                write(batch.as_bytes());
            });
            first += surface.positions.len() as u32;
        }
    }
}

impl Uploader {
    pub(super) fn group_meshes<'data>(
        &self,
        model: &Model<'data>,
        uv_sets: UvSets<'_>,
    ) -> Result<Vec<Group<'data>>> {
        let limit = self.max_buffer_size().min(u64::from(u32::MAX) * 4);
        let alignment = self.device.limits().min_storage_buffer_offset_alignment.into();
        let mut groups: Vec<Group> = Vec::new();
        for mesh in &model.meshes {
            let name = mesh.name;
            let (mesh, lens) = Planned::new(mesh, uv_sets, limit)
                .map_err(|error| error.within(format_args!("mesh {name:?}")))?;
            let has_room =
                |group: &&mut Group| group.next(lens, alignment).iter().all(|at| at.end <= limit);
            let group = match groups.last_mut().filter(has_room) {
                Some(group) => group,
                None => groups.push_mut(Group::default()),
            };
            let places = group.next(lens, alignment);
            group.lens = places.clone().map(|place| place.end);
            group.meshes.push((mesh, places));
        }
        Ok(groups)
    }

    pub(super) fn create_meshes(&self, group: Group, uv_sets: UvSets<'_>) -> Result<Vec<GpuMesh>> {
        use wgpu::BufferUsages as Usages;
        let Group { meshes, lens } = group;
        let usage = Usages::VERTEX | Usages::COPY_SRC;
        let (vertices, surfaces) = self.filled_buffer("vertices", lens[0], usage, |memory| {
            let surfaces = meshes
                .iter()
                .map(|(mesh, at)| mesh.write_vertices(uv_sets, appender(memory, &at[0])));
            Ok(surfaces.collect::<Vec<_>>())
        })?;
        let (indices, ()) =
            self.filled_buffer("indices", lens[1], Usages::INDEX | Usages::COPY_SRC, |memory| {
                meshes.iter().for_each(|(mesh, at)| mesh.write_indices(appender(memory, &at[1])));
                Ok(())
            })?;
        let attributes = (lens[2] > 0).then(|| {
            self.filled_buffer("attributes", lens[2], usage | Usages::STORAGE, |memory| {
                for (mesh, at) in &meshes {
                    mesh.layout.write(&mesh.surfaces, &mut appender(memory, &at[2]));
                }
                Ok(())
            })
        });
        let attributes = attributes.transpose()?.map(|(buffer, ())| buffer);

        let meshes = meshes.into_iter().zip(surfaces).map(|((planned, places), surfaces)| {
            let (Planned { mesh, layout, .. }, [vertex_range, index_range, range]) =
                (planned, places);
            let attributes = attributes.clone().filter(|_| !range.is_empty());
            GpuMesh {
                name: mesh.name.into(),
                extras: mesh.extras.into(),
                target_names: mesh.target_names.iter().map(String::from).collect(),
                vertices: Share { buffer: vertices.clone(), range: vertex_range },
                indices: Share { buffer: indices.clone(), range: index_range },
                attributes: attributes.map(|buffer| Share { buffer, range }),
                layout,
                surfaces,
            }
        });
        Ok(meshes.collect())
    }
}

fn appender(memory: &mut wgpu::BufferViewMut, place: &Range<u64>) -> impl FnMut(&[u8]) {
    let mut end = place.start as usize;
    move |bytes| {
        memory.slice(end..end + bytes.len()).copy_from_slice(bytes);
        end += bytes.len();
    }
}
