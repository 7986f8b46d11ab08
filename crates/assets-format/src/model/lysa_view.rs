//! Lysa's records, read as those of the whole model.

use zerocopy::IntoBytes;

use super::clip::{Clip, Curve, Keys, Track};
use super::list::{List, Record};
use super::material::{Extension, Factor, Material, NamedSlot};
use super::mesh::{Influences, Mesh, MorphTarget, Surface};
use super::node::{Camera, Joint, Light, Node, Skin};
use super::stored_tracks::TrackRecord;
use super::stream::{Element, Stream};
use super::tables::Model;
use crate::cursor::Cursor;
use crate::raw::{self, Vector};
use crate::read::material::{read_material, read_texture};
use crate::read::mesh::part;
use crate::read::records::Context;
use crate::read::sections::Geometry;
use crate::{AssetsPack, Image, Interpolation, Texture, TrackKind};

impl<'a> AssetsPack<'a> {
    /// What Lysa sees, in the whole model's terms. The tail is ignored.
    pub fn lysa_model(&self) -> Model<'a> {
        Model {
            images: List::of_records(self.image_records()),
            textures: List::of_records(self.texture_records()),
            materials: List::of_records(self.material_records()),
            meshes: List::of_records(self.mesh_records()),
            nodes: List::of_records(self.node_records()),
            clips: List::of_records(self.clip_records()),
            ..Model::default()
        }
    }
}

impl<'a> Record<'a> for Image<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        Self::read(cursor, context).ok()
    }
}

impl<'a> Record<'a> for Texture {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        read_texture(cursor, context).ok()
    }
}

impl<'a> Record<'a> for Material<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        read_material(cursor, context).ok().map(Self::from)
    }
}

impl<'a> Record<'a> for Mesh<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let mesh = crate::Mesh::read(cursor, context).ok()?;
        let surfaces = List::of_records(mesh.surfaces);
        Some(Self { name: mesh.name(), surfaces, ..Self::default() })
    }
}

impl<'a> Record<'a> for Surface<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let uv_ranges = cursor.at(cursor.offset() + size_of::<raw::Surface>());
        let surface = crate::Surface::read(cursor, context).ok()?;
        let indices = surface.indices();
        Some(Self {
            material: surface.material(),
            indices: Stream::stored(indices.as_bytes(), indices.len(), 4, surface.base_vertex()),
            positions: vectors(surface.positions()),
            normals: vectors(surface.normals()),
            tangents: vectors(surface.tangents()),
            uv_sets: List::of_lysa(uv_ranges, surface.uv_sets().len(), *context),
            ..Self::default()
        })
    }
}

impl<'a> Record<'a> for Stream<'a, [f32; 2]> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let geometry = Geometry::take(&mut cursor.at(context.buffers)).ok()?;
        part(geometry.uvs, cursor.take().ok()?).map(vectors)
    }
}

impl<'a> Record<'a> for Node<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let node = crate::Node::read(cursor, context).ok()?;
        // The children end the record, and lie as they would in a chunk.
        let count = node.children().len();
        let children = List::stored(cursor.at(cursor.offset() - count * 4), count);
        let (name, mesh, transform) = (node.name(), node.mesh(), node.transform());
        Some(Self { name, mesh, transform, children, ..Self::default() })
    }
}

impl<'a> Record<'a> for Clip<'a> {
    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let clip = crate::Clip::read(cursor, context).ok()?;
        Some(Self { name: clip.name(), extras: "", tracks: List::of_records(clip.tracks) })
    }
}

impl<'a> Record<'a> for Track<'a> {
    const FIXED_LEN: Option<u64> = Some(size_of::<TrackRecord>() as u64);

    fn from_lysa(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<Self> {
        let track = crate::Track::read(cursor, context).ok()?;
        let times = Stream::stored(track.times().as_bytes(), track.times().len(), 4, 0);
        let keys = vectors(track.keys());
        Some(Self::of_lysa(track.node(), track.kind(), track.interpolation(), times, keys))
    }
}

impl<'a> Track<'a> {
    pub(crate) fn of_lysa(
        node: usize,
        kind: TrackKind,
        interpolation: Interpolation,
        times: Stream<'a, f32>,
        keys: Stream<'a, [f32; 4]>,
    ) -> Self {
        let curve = match interpolation {
            Interpolation::Linear => Curve::Linear,
            Interpolation::Step => Curve::Step,
        };
        let keys = match kind {
            TrackKind::Translation => Keys::Translation(keys.narrowed()),
            TrackKind::Rotation => Keys::Rotation(keys),
            TrackKind::Scale => Keys::Scale(keys.narrowed()),
        };
        Self { node, curve, relative: true, times, keys }
    }
}

fn vectors<T: Element>(vectors: &[Vector]) -> Stream<'_, T> {
    Stream::stored(vectors.as_bytes(), vectors.len(), size_of::<Vector>() as u32, 0)
}

// Lysa's view has none of these.
impl Record<'_> for f32 {}
impl Record<'_> for usize {}
impl Record<'_> for Joint {}
impl<'a> Record<'a> for &'a str {}
impl<'a> Record<'a> for Camera<'a> {}
impl<'a> Record<'a> for Extension<'a> {}
impl<'a> Record<'a> for Factor<'a> {}
impl<'a> Record<'a> for Influences<'a> {}
impl<'a> Record<'a> for Light<'a> {}
impl<'a> Record<'a> for MorphTarget<'a> {}
impl<'a> Record<'a> for NamedSlot<'a> {}
impl<'a> Record<'a> for Skin<'a> {}
