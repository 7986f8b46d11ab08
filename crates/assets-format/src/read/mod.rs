//! Checked views over a file's bytes.
//!
//! Each record has one `read` function that checks it and builds its view. `parse` runs them all
//! once, which is why the iterators, running them again, cannot fail.

#![deny(clippy::arithmetic_side_effects)]

mod clip;
mod cursor;
mod image;
mod material;
mod mesh;
mod node;
mod sections;

use core::fmt;

pub use clip::{Clip, Track};
pub use image::{Image, Level};
pub use mesh::{Mesh, Surface};
pub use node::Node;

use crate::keys::KeyRule;
use crate::tag::Tag;
use crate::{ErrorKind, Material, ParseError, Texture, raw};
use cursor::{Cursor, Records};
use node::NodeLayout;
use sections::Sections;

type Result<T> = core::result::Result<T, ParseError>;

/// A checked `.assets` file, borrowed from its bytes.
#[derive(Clone, Copy)]
pub struct AssetsPack<'data> {
    header: &'data raw::Header,
    tag: Option<Tag>,
    sections: Sections<'data>,
}

impl<'data> AssetsPack<'data> {
    /// Checks every record, reference and range, without allocating and at any alignment.
    ///
    /// Bulk data is not scanned, so the time does not grow with geometry or textures. Index values,
    /// key times and the shape of the node tree are left to `index`.
    pub fn parse(data: &'data [u8]) -> Result<Self> {
        check_magic(data)?;
        let mut cursor = Cursor::new(data);
        let header: &raw::Header = cursor.take()?;
        if header.version != raw::VERSION {
            let cause = "only version 1 of the .assets format is supported";
            return Err(
                ParseError::new(ErrorKind::UnsupportedVersion, 0, cause).found(header.version)
            );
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
        mesh::check_sharing(self)?;
        image::check_sizes(self)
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

    /// The tangents of all surfaces.
    pub fn tangents(&self) -> &'data [raw::Vector] {
        self.sections.geometry.tangents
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

    fn image_records(&self) -> Records<'data, Self, Image<'data>> {
        Records::new(self.sections.images, self.header.image_count, *self, Image::read)
    }

    fn texture_records(&self) -> Records<'data, &'data raw::Header, Texture> {
        let (start, header) = (self.sections.textures, self.header);
        Records::new(start, header.texture_count, header, material::read_texture)
    }

    fn material_records(&self) -> Records<'data, &'data raw::Header, Material<'data>> {
        let (start, header) = (self.sections.materials, self.header);
        Records::new(start, header.material_count, header, material::read_material)
    }

    fn mesh_records(&self) -> Records<'data, mesh::Context<'data>, Mesh<'data>> {
        let context = mesh::Context::new(self.header, self.sections.geometry);
        Records::new(self.sections.meshes, self.header.mesh_count, context, Mesh::read)
    }

    fn node_records(&self) -> Records<'data, Self, Node<'data>> {
        Records::new(self.sections.nodes, self.header.node_count, *self, Node::read)
    }

    fn clip_records(&self) -> Records<'data, clip::Context<'data>, Clip<'data>> {
        let context = clip::Context { keys: self.sections.keys, nodes: self.header.node_count };
        Records::new(self.sections.clips, self.header.clip_count, context, Clip::read)
    }
}

impl fmt::Debug for AssetsPack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetsPack").field("header", self.header).finish_non_exhaustive()
    }
}

/// How much all records together may use of what is `stored`. Their ranges can overlap, so a small
/// file could otherwise ask its users for work and memory without bound.
fn sharing_limit(stored: u64) -> u64 {
    stored.saturating_mul(64).max(1 << 24)
}

fn check_magic(data: &[u8]) -> Result<()> {
    const MISTAKEN: [(&[u8], &str); 4] = [
        (b"glTF", "this is a glTF file, not an .assets file; convert it with gltf2lysa"),
        (b"LYPACK", "this is an .rpack, not an .assets file; read the scene from inside it"),
        (b"LYSA_AP", "this is Lysa's format from before June 2025; convert the model again"),
        (
            b"version https://git-lfs",
            "this is a Git LFS pointer; fetch the file with `git lfs pull`",
        ),
    ];
    if data.starts_with(&raw::MAGIC) || raw::MAGIC.starts_with(data) {
        return Ok(());
    }
    let mistaken = MISTAKEN.iter().find(|(start, _)| data.starts_with(start));
    let cause = mistaken.map_or("not an .assets file: it does not start with ASSETS", |m| m.1);
    Err(ParseError::new(ErrorKind::BadMagic, 0, cause))
}
