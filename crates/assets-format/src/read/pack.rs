use core::fmt;

use super::clip::Clip;
use super::header::read_header;
use super::image::Image;
use super::material::{read_material, read_texture};
use super::mesh::Mesh;
use super::node::Node;
use super::records::{Context, Records};
use super::sections::{self, NodeLayout, Sections};
use super::tail::Tail;
use crate::cursor::{Cursor, sharing_limit};
use crate::error::Result;
use crate::keys::KeyRule;
use crate::tag::Tag;
use crate::{ErrorKind, Material, ParseError, Texture, raw};

/// Lysa's view of a checked version 1 file, borrowed from its bytes.
///
/// For skins, lights and the rest of the whole model, and for version 2, see
/// [`Model`](crate::model::Model).
#[derive(Clone, Copy)]
pub struct AssetsPack<'data> {
    header: &'data raw::Header,
    tag: Option<Tag>,
    pub(crate) sections: Sections<'data>,
}

impl<'data> AssetsPack<'data> {
    /// Checks every record, reference and range, without allocating and at any alignment.
    ///
    /// Bulk data is not scanned, so the time does not grow with geometry or textures. Index values,
    /// key times and the shape of the node tree are left to `index`.
    pub fn parse(data: &'data [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(data);
        let header = read_header(&mut cursor)?;
        if header.version != raw::VERSION {
            let cause = "a version 2 file has nothing for Lysa; read its whole model, or convert it \
                         with --target lysa";
            return Err(ParseError::new(ErrorKind::UnsupportedVersion, 0, cause));
        }
        let tag = Tag::read(header)?;
        let parse_as = |layout| {
            let pack = Self { header, tag, sections: Sections::find(cursor, header, layout)? };
            pack.check().map(|()| pack)
        };
        // Nothing in the file gives the size of a node, so the header's length only says which to
        // try first, and whose error to report.
        let [likely, other] = sections::node_layouts(cursor, header);
        parse_as(likely).or_else(|error| parse_as(other).map_err(|_| error))
    }

    fn check(&self) -> Result<()> {
        self.image_records().check("image")?;
        self.texture_records().check("texture")?;
        self.material_records().check("material")?;
        self.mesh_records().check("mesh")?;
        self.node_records().check("node")?;
        self.clip_records().check("clip")?;
        self.check_sharing()?;
        self.check_image_sizes()
    }

    /// The images, in file order.
    pub fn images(&self) -> impl ExactSizeIterator<Item = Image<'data>> + Clone + use<'data> {
        self.image_records()
    }

    /// The textures, in file order.
    pub fn textures(&self) -> impl ExactSizeIterator<Item = Texture> + Clone + use<'data> {
        self.texture_records()
    }

    /// The materials, in file order.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material<'data>> + Clone + use<'data> {
        self.material_records()
    }

    /// The meshes, in file order.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = Mesh<'data>> + Clone + use<'data> {
        self.mesh_records()
    }

    /// The nodes, in file order. A child may come before its parent.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'data>> + Clone + use<'data> {
        self.node_records()
    }

    /// The animation clips. The first is the default.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = Clip<'data>> + Clone + use<'data> {
        self.clip_records()
    }

    /// The indices of all surfaces.
    pub fn indices(&self) -> &'data [raw::U32] {
        self.sections.geometry.indices
    }

    /// The positions of all surfaces.
    pub fn positions(&self) -> &'data [raw::Vector] {
        self.sections.geometry.positions
    }

    /// The normals of all surfaces.
    pub fn normals(&self) -> &'data [raw::Vector] {
        self.sections.geometry.normals
    }

    /// The UVs of all surfaces.
    pub fn uvs(&self) -> &'data [raw::Vector] {
        self.sections.geometry.uvs
    }

    /// The tangents of all surfaces, without the tail that may follow them in their buffer.
    pub fn tangents(&self) -> &'data [raw::Vector] {
        let all = self.sections.geometry.tangents;
        let tail_len = self.tail().ok().flatten().map_or(0, |tail| tail.range.len());
        &all[..all.len().saturating_sub(tail_len.div_euclid(size_of::<raw::Vector>()))]
    }

    /// The levels of all images, as one region that ends the file.
    pub fn image_data(&self) -> &'data [u8] {
        self.sections.image_data.rest()
    }

    /// The rule that the animation keys follow.
    pub fn key_rule(&self) -> KeyRule {
        self.tag.map(|tag| tag.key_rule).unwrap_or_default()
    }

    /// The size of a node record: 160, or 192 from an engine compiled for AVX.
    pub fn node_size(&self) -> usize {
        match self.sections.node_layout {
            NodeLayout::Narrow => size_of::<raw::Node>(),
            NodeLayout::Wide => size_of::<raw::WideNode>(),
        }
    }

    /// The header as stored.
    pub fn header(&self) -> &'data raw::Header {
        self.header
    }

    /// The whole model's place, if the header says that there is one.
    pub(crate) fn tail(&self) -> Result<Option<Tail<'data>>> {
        if self.tag.is_none() || self.header.has_tail == 0 {
            return Ok(None);
        }
        let len = size_of_val(self.sections.geometry.tangents);
        let start = self.sections.keys.offset().saturating_sub(len);
        Tail::find(self.sections.keys.at(start), len).map(Some)
    }

    fn context(&self) -> Context<'data> {
        Context::new(self.header, self.tag, &self.sections)
    }

    pub(crate) fn image_records(&self) -> Records<'data, Image<'data>> {
        Records::new(self.sections.images, self.header.image_count, self.context(), Image::read)
    }

    pub(crate) fn texture_records(&self) -> Records<'data, Texture> {
        let count = self.header.texture_count;
        Records::new(self.sections.textures, count, self.context(), read_texture)
    }

    pub(crate) fn material_records(&self) -> Records<'data, Material<'data>> {
        let count = self.header.material_count;
        Records::new(self.sections.materials, count, self.context(), read_material)
    }

    pub(crate) fn mesh_records(&self) -> Records<'data, Mesh<'data>> {
        Records::new(self.sections.meshes, self.header.mesh_count, self.context(), Mesh::read)
    }

    pub(crate) fn node_records(&self) -> Records<'data, Node<'data>> {
        Records::new(self.sections.nodes, self.header.node_count, self.context(), Node::read)
    }

    pub(crate) fn clip_records(&self) -> Records<'data, Clip<'data>> {
        Records::new(self.sections.clips, self.header.clip_count, self.context(), Clip::read)
    }

    fn check_sharing(&self) -> Result<()> {
        let elements = |indices: &[raw::U32], positions: &[raw::Vector]| {
            (indices.len() as u64).saturating_add(positions.len() as u64)
        };
        let used = (self.meshes().flat_map(|mesh| mesh.surfaces()))
            .map(|surface| elements(surface.indices(), surface.positions()))
            .fold(0, u64::saturating_add);
        if used > sharing_limit(elements(self.indices(), self.positions())) {
            let cause = "the surfaces use over 64 times as many indices and vertices as are stored";
            return Err(self.sections.meshes.error(ErrorKind::LimitExceeded, cause).found(used));
        }
        Ok(())
    }

    /// The engine reads as many bytes as the sizes add up to, so that much may follow the last image.
    fn check_image_sizes(&self) -> Result<()> {
        let (mut sum, mut last) = (0_u64, 0);
        for (record, _) in self.images().map(|image| image.raw()) {
            sum = sum.saturating_add(record.data_size.get());
            last = last.max(record.data_offset.get().saturating_add(record.data_size.get()));
        }
        let (start, stored) = (self.sections.image_data, self.image_data().len() as u64);
        if sum > sharing_limit(stored) {
            let cause = "the images use over 64 times as many bytes as are stored";
            return Err(start.error(ErrorKind::LimitExceeded, cause).found(sum));
        }
        match stored.saturating_sub(sum.max(last)) {
            0 => Ok(()),
            extra => {
                let cause = "there are bytes that belong to no image";
                Err(start.error(ErrorKind::TrailingData, cause).found(extra))
            }
        }
    }
}

impl fmt::Debug for AssetsPack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetsPack").field("header", self.header).finish_non_exhaustive()
    }
}
