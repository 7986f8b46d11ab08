//! Finds where each part of the file starts. Records vary in length, so this walks over them all.

use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{self, U32, Vector};

#[derive(Clone, Copy)]
pub struct Sections<'data> {
    pub node_layout: NodeLayout,
    pub images: Cursor<'data>,
    pub textures: Cursor<'data>,
    pub materials: Cursor<'data>,
    pub meshes: Cursor<'data>,
    pub nodes: Cursor<'data>,
    pub clips: Cursor<'data>,
    pub buffers: Cursor<'data>,
    pub geometry: Geometry<'data>,
    pub keys: Cursor<'data>,
    pub image_data: Cursor<'data>,
}

#[derive(Clone, Copy)]
pub struct Geometry<'data> {
    pub indices: &'data [U32],
    pub positions: &'data [Vector],
    pub normals: &'data [Vector],
    pub uvs: &'data [Vector],
    pub tangents: &'data [Vector],
}

impl<'data> Geometry<'data> {
    pub fn take(cursor: &mut Cursor<'data>) -> Result<Self> {
        Ok(Self {
            indices: buffer(cursor)?,
            positions: buffer(cursor)?,
            normals: buffer(cursor)?,
            uvs: buffer(cursor)?,
            tangents: buffer(cursor)?,
        })
    }
}

#[derive(Clone, Copy)]
pub enum NodeLayout {
    Narrow,
    Wide,
}

/// The fields that both layouts have.
#[derive(Clone, Copy, Debug)]
pub struct NodeFields<'data> {
    pub name: &'data raw::Name,
    pub mesh: U32,
    pub transform: &'data [Vector; 4],
    pub children: &'data [U32],
}

impl NodeLayout {
    pub fn take<'data>(self, cursor: &mut Cursor<'data>) -> Result<NodeFields<'data>> {
        let (name, mesh, transform, child_count) = match self {
            Self::Narrow => {
                let node: &raw::Node = cursor.take()?;
                (&node.name, node.mesh, &node.transform, node.child_count)
            }
            Self::Wide => {
                let node: &raw::WideNode = cursor.take()?;
                (&node.name, node.mesh, &node.transform, node.child_count)
            }
        };
        Ok(NodeFields { name, mesh, transform, children: cursor.take_slice(child_count)? })
    }
}

impl<'data> Sections<'data> {
    pub fn find(start: Cursor<'data>, header: &raw::Header, layout: NodeLayout) -> Result<Self> {
        let [images, textures, materials, meshes, nodes, clips, mut cursor] =
            record_starts(start, header, layout)?;
        let buffers = cursor;
        let geometry = Geometry::take(&mut cursor)?;
        let keys = cursor;
        skip(clips, header.clip_count, "clip", |clip| {
            cursor.take_part(keys_len(take_tracks(clip)?)).ok_or_else(|| cursor.truncated())
        })?;
        Ok(Self {
            node_layout: layout,
            images,
            textures,
            materials,
            meshes,
            nodes,
            clips,
            buffers,
            geometry,
            keys,
            image_data: cursor,
        })
    }
}

/// Both layouts, the one that agrees with the header's `headers_size` first.
pub fn node_layouts(start: Cursor<'_>, header: &raw::Header) -> [NodeLayout; 2] {
    let agrees = |layout| {
        record_starts(start, header, layout)
            .is_ok_and(|[.., end]| header.headers_size == end.offset() as u64)
    };
    if !agrees(NodeLayout::Narrow) && agrees(NodeLayout::Wide) {
        [NodeLayout::Wide, NodeLayout::Narrow]
    } else {
        [NodeLayout::Narrow, NodeLayout::Wide]
    }
}

pub fn take_keys<'data>(
    keys: &mut Cursor<'data>,
    track: &raw::Track,
) -> Result<(&'data [raw::F32], &'data [Vector])> {
    Ok((keys.take_slice(track.key_count)?, keys.take_slice(track.key_count)?))
}

/// The bytes that the times and keys of `tracks` take.
pub fn keys_len(tracks: &[raw::Track]) -> u64 {
    const KEY_LEN: u64 = (size_of::<raw::F32>() + size_of::<Vector>()) as u64;
    let keys: u64 = tracks.iter().map(|track| u64::from(track.key_count.get())).sum();
    keys.saturating_mul(KEY_LEN)
}

/// The starts of the six kinds of record, and the end of the last.
fn record_starts<'data>(
    images: Cursor<'data>,
    header: &raw::Header,
    layout: NodeLayout,
) -> Result<[Cursor<'data>; 7]> {
    let textures = skip(images, header.image_count, "image", |cursor| {
        let image: &raw::Image = cursor.take()?;
        cursor.take_slice::<raw::Mip>(image.level_count)
    })?;
    let materials = skip(textures, header.texture_count, "texture", Cursor::take::<raw::Texture>)?;
    let meshes = skip(materials, header.material_count, "material", Cursor::take::<raw::Material>)?;
    let nodes = skip(meshes, header.mesh_count, "mesh", |cursor| {
        let mesh: &raw::Mesh = cursor.take()?;
        (0..mesh.surface_count.get()).try_for_each(|_| {
            let surface: &raw::Surface = cursor.take()?;
            cursor.take_slice::<raw::Range>(surface.uv_set_count).map(drop)
        })
    })?;
    let clips = skip(nodes, header.node_count, "node", |cursor| layout.take(cursor))?;
    let end = skip(clips, header.clip_count, "clip", take_tracks)?;
    Ok([images, textures, materials, meshes, nodes, clips, end])
}

fn skip<'data, T>(
    mut cursor: Cursor<'data>,
    count: U32,
    record: &'static str,
    mut take: impl FnMut(&mut Cursor<'data>) -> Result<T>,
) -> Result<Cursor<'data>> {
    for index in 0..count.get() as usize {
        take(&mut cursor).map_err(|error| error.within(record, index))?;
    }
    Ok(cursor)
}

fn take_tracks<'data>(cursor: &mut Cursor<'data>) -> Result<&'data [raw::Track]> {
    let clip: &raw::Clip = cursor.take()?;
    cursor.take_slice(clip.track_count)
}

fn buffer<'data, T>(cursor: &mut Cursor<'data>) -> Result<&'data [T]>
where
    T: zerocopy::FromBytes + zerocopy::Immutable,
{
    let count = *cursor.take()?;
    cursor.take_slice(count)
}
