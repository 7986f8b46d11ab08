//! The records as they lie in the file: little-endian, at any alignment, and unchecked.
//!
//! They mirror the engine's C++ structs, so padding is spelled out. It is written as zero and
//! ignored on reading. They implement the traits of zerocopy 0.8, whose number types they use.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

pub use zerocopy::little_endian::{F32, U32, U64};

/// The first six bytes of a file.
pub const MAGIC: [u8; 6] = *b"ASSETS";
/// The version that Lysa reads.
pub const VERSION: u32 = 1;
/// The version that holds the whole model alone.
pub const VERSION_2: u32 = 2;
/// The last eight bytes of a [`Trailer`].
pub const TRAILER_MAGIC: [u8; 8] = *b"WHOLEMDL";
/// The index that refers to nothing: -1 in the engine.
pub const NONE: u32 = u32::MAX;

macro_rules! records {
    ($($record:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        $record
    )*};
}

records! {
    /// A C string: at most 63 bytes, then NULs.
    pub struct Name(pub [u8; 64]);

    /// Four floats. Vectors of two and three take the same room, with the rest unused.
    pub struct Vector(pub [F32; 4]);

    /// The start of the file.
    pub struct Header {
        /// [`MAGIC`].
        pub magic: [u8; 6],
        /// Padding to the engine. In a file with our tag, 1 says that there is a tail. It is 1 in
        /// version 2.
        pub has_tail: u8,
        /// Padding.
        pub pad0: u8,
        /// [`VERSION`] or [`VERSION_2`].
        pub version: U32,
        /// The number of [`Image`] records.
        pub image_count: U32,
        /// The number of [`Texture`] records.
        pub texture_count: U32,
        /// The number of [`Material`] records.
        pub material_count: U32,
        /// The number of [`Mesh`] records.
        pub mesh_count: U32,
        /// The number of [`Node`] records.
        pub node_count: U32,
        /// The number of [`Clip`] records.
        pub clip_count: U32,
        /// Padding to the engine. This crate records the key rule and the row pitch here.
        pub tag: [u8; 4],
        /// The offset at which the records end and the index buffer's count lies. In version 2, the
        /// length of the file.
        pub headers_size: U64,
    }

    /// An image, followed by its [`Mip`] records.
    pub struct Image {
        /// Its name.
        pub name: Name,
        /// An [`ImageFormat`](crate::ImageFormat).
        pub format: U32,
        /// The width of level 0.
        pub width: U32,
        /// The height of level 0.
        pub height: U32,
        /// The number of mip levels.
        pub level_count: U32,
        /// Where its bytes start, from the start of the image data.
        pub data_offset: U64,
        /// Its length, with all padding.
        pub data_size: U64,
    }

    /// An [`Image`] without its name, which the whole model stores in another way.
    pub struct Pixels {
        /// An [`ImageFormat`](crate::ImageFormat).
        pub format: U32,
        /// The width of level 0.
        pub width: U32,
        /// The height of level 0.
        pub height: U32,
        /// The number of mip levels.
        pub level_count: U32,
        /// Where its bytes start, from the start of the image data or, in a chunk, of the file.
        pub data_offset: U64,
        /// Its length, with all padding.
        pub data_size: U64,
    }

    /// One mip level of an image.
    pub struct Mip {
        /// Where it starts, from the start of the image's bytes.
        pub offset: U64,
        /// Row pitch times rows. The engine does not use it.
        pub size: U64,
    }

    /// An image and how to sample it.
    pub struct Texture {
        /// The image's index.
        pub image: U32,
        /// A [`Filter`](crate::Filter).
        pub min_filter: U32,
        /// A [`Filter`](crate::Filter).
        pub mag_filter: U32,
        /// An [`AddressMode`](crate::AddressMode).
        pub address_u: U32,
        /// An [`AddressMode`](crate::AddressMode).
        pub address_v: U32,
    }

    /// A material's use of a texture.
    pub struct Slot {
        /// The texture's index, or [`NONE`].
        pub texture: U32,
        /// Which of a surface's UV sets to use.
        pub uv_set: U32,
        /// Padding.
        pub pad0: [u8; 8],
        /// The columns of a 3x3 UV transform.
        pub transform: [Vector; 3],
    }

    /// A metallic-roughness material. See [`crate::Material`] for what the fields mean.
    pub struct Material {
        /// Its name.
        pub name: Name,
        /// A [`CullMode`](crate::CullMode).
        pub cull_mode: U32,
        /// A [`Transparency`](crate::Transparency).
        pub transparency: U32,
        /// The alpha cut-off.
        pub alpha_scissor: F32,
        /// Padding.
        pub pad0: [u8; 4],
        /// The base colour and alpha.
        pub albedo: Vector,
        /// The base colour texture.
        pub albedo_slot: Slot,
        /// The metallic factor.
        pub metallic: F32,
        /// Padding.
        pub pad1: [u8; 12],
        /// The metallic texture.
        pub metallic_slot: Slot,
        /// The roughness factor.
        pub roughness: F32,
        /// Padding.
        pub pad2: [u8; 12],
        /// The roughness texture.
        pub roughness_slot: Slot,
        /// The emitted colour.
        pub emissive: Vector,
        /// The emissive texture's multiplier.
        pub emissive_strength: F32,
        /// Padding.
        pub pad3: [u8; 12],
        /// The emissive texture.
        pub emissive_slot: Slot,
        /// The normal map.
        pub normal_slot: Slot,
        /// The normal map's strength.
        pub normal_scale: F32,
        /// Padding.
        pub pad4: [u8; 12],
    }

    /// A mesh, followed by its [`Surface`] records.
    pub struct Mesh {
        /// Its name.
        pub name: Name,
        /// The number of surfaces.
        pub surface_count: U32,
    }

    /// A run of elements in one of the five geometry buffers.
    pub struct Range {
        /// The first element.
        pub first: U32,
        /// The number of elements.
        pub count: U32,
    }

    /// Triangles with one material, followed by one [`Range`] for each UV set.
    pub struct Surface {
        /// The material's index, or [`NONE`].
        pub material: U32,
        /// Its indices, whose values count from the first vertex of the mesh.
        pub indices: Range,
        /// Its positions.
        pub positions: Range,
        /// Its normals.
        pub normals: Range,
        /// Its tangents.
        pub tangents: Range,
        /// The number of UV sets.
        pub uv_set_count: U32,
    }

    /// A node, followed by one `u32` for each child.
    pub struct Node {
        /// Its name.
        pub name: Name,
        /// The mesh's index, or [`NONE`].
        pub mesh: U32,
        /// Padding.
        pub pad0: [u8; 12],
        /// The columns of its transform, relative to its parent.
        pub transform: [Vector; 4],
        /// The number of children.
        pub child_count: U32,
        /// Padding.
        pub pad1: [u8; 12],
    }

    /// A [`Node`] as an engine compiled for AVX lays it out. Read, never written.
    pub struct WideNode {
        /// Its name.
        pub name: Name,
        /// The mesh's index, or [`NONE`].
        pub mesh: U32,
        /// Padding.
        pub pad0: [u8; 28],
        /// The columns of its transform, relative to its parent.
        pub transform: [Vector; 4],
        /// The number of children.
        pub child_count: U32,
        /// Padding.
        pub pad1: [u8; 28],
    }

    /// An animation, followed by its [`Track`] records.
    pub struct Clip {
        /// Its name.
        pub name: Name,
        /// The number of tracks.
        pub track_count: U32,
    }

    /// One animated property of one node. Its keys follow the geometry buffers.
    pub struct Track {
        /// The node's index.
        pub node: U32,
        /// A [`TrackKind`](crate::TrackKind).
        pub kind: U32,
        /// An [`Interpolation`](crate::Interpolation).
        pub interpolation: U32,
        /// The number of keys.
        pub key_count: U32,
    }

    /// The end of the whole model: of the tangent buffer in version 1, of the file in version 2.
    pub struct Trailer {
        /// The length of the whole model's data, its chunks and this record.
        pub tail_len: U64,
        /// The length of the chunks, which lie just before this record.
        pub chunks_len: U64,
        /// The CRC-32 of the chunks.
        pub checksum: U32,
        /// Padding.
        pub pad0: [u8; 4],
        /// [`TRAILER_MAGIC`].
        pub magic: [u8; 8],
    }

    /// The start of one table of the whole model.
    pub struct Chunk {
        /// Which table it is. A reader skips a tag that it does not know.
        pub tag: [u8; 4],
        /// The length of what follows.
        pub len: U64,
    }

    /// Where the whole model finds a run of indices, vertices or keys.
    pub struct Stream {
        /// Where the first element lies in the file.
        pub offset: U64,
        /// The number of elements.
        pub count: U32,
        /// From one element to the next, in bytes.
        pub stride: U32,
        /// How the numbers are stored: 0 for the field's own type. Others are reserved.
        pub encoding: U32,
        /// What is subtracted from each stored index. Lysa's count from the start of the mesh.
        pub base: U32,
    }
}

impl Name {
    /// `None` if `text` is longer than 63 bytes or holds a NUL.
    pub fn new(text: &str) -> Option<Self> {
        if text.len() > crate::MAX_NAME_LEN || text.contains('\0') {
            return None;
        }
        let mut bytes = [0; 64];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    /// The text up to the first byte that is not UTF-8, since other writers may cut a name inside a
    /// character. `None` if there is no terminator.
    pub fn text(&self) -> Option<&str> {
        let bytes = core::ffi::CStr::from_bytes_until_nul(&self.0).ok()?.to_bytes();
        Some(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    }
}

impl Vector {
    /// A vector of up to four values. The rest are zero.
    pub fn new<const N: usize>(values: [f32; N]) -> Self {
        const { assert!(N <= 4) };
        Self(core::array::from_fn(|i| F32::new(values.get(i).copied().unwrap_or(0.0))))
    }

    /// The first two values.
    #[inline]
    pub fn xy(&self) -> [f32; 2] {
        [self.0[0].get(), self.0[1].get()]
    }

    /// The first three values.
    #[inline]
    pub fn xyz(&self) -> [f32; 3] {
        [self.0[0].get(), self.0[1].get(), self.0[2].get()]
    }

    /// All four values.
    #[inline]
    pub fn xyzw(&self) -> [f32; 4] {
        self.0.map(F32::get)
    }
}
