use core::fmt;

use super::records::{Context, Records};
use super::sections::Geometry;
use crate::ErrorKind;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{self, U32, Vector};

/// A mesh. Its vertices are those of its surfaces, joined in order.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'data> {
    name: &'data str,
    pub(crate) surfaces: Records<'data, Surface<'data>>,
    vertex_count: u32,
}

impl<'data> Mesh<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Mesh = cursor.take()?;
        let name = at.name(&record.name)?;
        let surfaces = Records::new(*cursor, record.surface_count, *context, Surface::read);
        let (end, after) = surfaces.check("surface")?;
        *cursor = end;
        Ok(Self { name, surfaces, vertex_count: after.next_vertex })
    }

    /// Its name.
    pub fn name(&self) -> &'data str {
        self.name
    }

    /// The number of vertices in all its surfaces.
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// Its surfaces, in drawing order.
    pub fn surfaces(&self) -> impl ExactSizeIterator<Item = Surface<'data>> + Clone + use<'data> {
        self.surfaces
    }
}

/// An indexed triangle list with one material.
///
/// Other writers may give a surface fewer normals, tangents or UVs than positions, or none.
#[derive(Clone, Copy)]
pub struct Surface<'data> {
    record: &'data raw::Surface,
    uv_sets: &'data [raw::Range],
    geometry: Geometry<'data>,
    material: Option<usize>,
    base_vertex: u32,
}

impl<'data> Surface<'data> {
    pub(crate) fn read(cursor: &mut Cursor<'data>, context: &mut Context<'data>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Surface = cursor.take()?;
        let uv_sets: &[raw::Range] = cursor.take_slice(record.uv_set_count)?;
        let material = at.optional(
            record.material,
            context.header.material_count,
            "a surface's material does not exist",
        )?;
        let geometry = Geometry::take(&mut at.at(context.buffers))?;
        let base_vertex = context.next_vertex;
        let bad = |cause| at.error(ErrorKind::BadRange, cause);

        part(geometry.indices, &record.indices)
            .ok_or_else(|| bad("a surface's indices lie outside their buffer"))?;
        if !record.indices.count.get().is_multiple_of(3) {
            return Err(
                bad("a surface's indices are not whole triangles").found(record.indices.count)
            );
        }
        let attributes = [
            (geometry.positions, &record.positions),
            (geometry.normals, &record.normals),
            (geometry.tangents, &record.tangents),
        ];
        for (buffer, range) in
            attributes.into_iter().chain(uv_sets.iter().map(|r| (geometry.uvs, r)))
        {
            part(buffer, range)
                .ok_or_else(|| bad("a surface's vertices lie outside their buffer"))?;
            if range.count > record.positions.count {
                return Err(bad("a surface has more normals, tangents or UVs than positions"));
            }
        }
        context.next_vertex = base_vertex
            .checked_add(record.positions.count.get())
            .ok_or_else(|| bad("it has more vertices than an index can name"))?;
        Ok(Self { record, uv_sets, geometry, material, base_vertex })
    }

    /// The index of its material.
    pub fn material(&self) -> Option<usize> {
        self.material
    }

    /// Three for each triangle. The values count from the first vertex of the *mesh*.
    pub fn indices(&self) -> &'data [U32] {
        part(self.geometry.indices, &self.record.indices).unwrap_or_default()
    }

    /// The number of vertices in the mesh's earlier surfaces: the index of this one's first.
    pub fn base_vertex(&self) -> u32 {
        self.base_vertex
    }

    /// Its positions, in `xyz`.
    pub fn positions(&self) -> &'data [Vector] {
        part(self.geometry.positions, &self.record.positions).unwrap_or_default()
    }

    /// Its normals, in `xyz`.
    pub fn normals(&self) -> &'data [Vector] {
        part(self.geometry.normals, &self.record.normals).unwrap_or_default()
    }

    /// Its tangents, in `xyzw`. The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub fn tangents(&self) -> &'data [Vector] {
        part(self.geometry.tangents, &self.record.tangents).unwrap_or_default()
    }

    /// Its sets of UVs, in `xy`, with the origin at the top left.
    pub fn uv_sets(&self) -> impl ExactSizeIterator<Item = &'data [Vector]> + Clone + use<'data> {
        let uvs = self.geometry.uvs;
        self.uv_sets.iter().map(move |range| part(uvs, range).unwrap_or_default())
    }

    /// Its record and the ranges of its UV sets, as stored.
    pub fn raw(&self) -> (&'data raw::Surface, &'data [raw::Range]) {
        (self.record, self.uv_sets)
    }
}

impl fmt::Debug for Surface<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.record.fmt(f)
    }
}

pub(crate) fn part<'data, T>(buffer: &'data [T], range: &raw::Range) -> Option<&'data [T]> {
    match range.count.get() as usize {
        0 => Some(&[]),
        count => buffer.get(range.first.get() as usize..)?.get(..count),
    }
}
