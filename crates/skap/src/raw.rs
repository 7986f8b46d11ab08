//! The records as they lie in the file: little-endian, and readable at any address.
//!
//! A file is a [`Header`], its [`ImageRecord`]s, its [`AudioRecord`]s, an optional [`BlockHeader`] with its
//! [`BlockRecord`]s, and the blobs. Offsets count from the start of the file. Padding is written as zero and ignored.
//!
//! They are public only for this repository's contract generator, and may change in any release.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// The first bytes of a pack.
pub const MAGIC: [u8; 4] = *b"SKAP";
/// The only format version.
pub const VERSION: u8 = 1;
/// The first bytes of the index block.
pub const BLOCK_MAGIC: [u8; 8] = *b"SKAPINDX";
/// The only version of the index block.
pub const BLOCK_VERSION: u32 = 1;
/// The size of a name field, which includes the name's terminating NUL.
pub const NAME_SIZE: usize = 512;
/// The size of each of the three kinds of record.
pub const RECORD_SIZE: usize = 544;
/// The unit of [`ImageRecord::size_in_words`], in bytes.
pub const WORD_SIZE: u64 = 4;

/// [`BlockRecord::kind`] of a model, whose blob is an `.assets` file.
pub const KIND_MODEL: u32 = 1;
/// [`BlockRecord::kind`] of a shader, whose blob is its source text or SPIR-V.
pub const KIND_SHADER: u32 = 2;
/// [`BlockRecord::kind`] of music, whose blob is the encoded audio file.
pub const KIND_MUSIC: u32 = 3;

/// The start of the file.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Header {
    /// [`MAGIC`].
    pub magic: [u8; 4],
    /// [`VERSION`].
    pub version: u8,
    /// Unused.
    pub padding: [u8; 3],
    /// When the pack was built, as the decimal number YYYYMMDDhhmm.
    pub build_version: U64,
    /// How many image records follow.
    pub image_count: U64,
    /// How many audio records follow those.
    pub audio_count: U64,
}

/// A decoded image.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct ImageRecord {
    /// UTF-8, ended by a NUL.
    pub name: [u8; NAME_SIZE],
    /// In pixels.
    pub width: U32,
    /// In pixels.
    pub height: U32,
    /// 1 in every known file.
    pub mip_count: U32,
    /// A [`PixelFormat`](crate::PixelFormat).
    pub format: u8,
    /// Unused.
    pub padding: [u8; 3],
    /// Where the pixels start.
    pub offset: U64,
    /// The blob's size in units of [`WORD_SIZE`], not in bytes.
    pub size_in_words: U64,
}

/// Decoded, interleaved samples.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct AudioRecord {
    /// UTF-8, ended by a NUL.
    pub name: [u8; NAME_SIZE],
    /// Samples in each channel.
    pub frame_count: U32,
    /// Frames in a second.
    pub sample_rate: U32,
    /// 8 (unsigned), 16 (signed) or 32 (floating point).
    pub bits_per_sample: U32,
    /// Samples in each frame.
    pub channels: U32,
    /// Where the samples start.
    pub offset: U64,
    /// The blob's size in bytes.
    pub size: U64,
}

/// The start of the index block, which lists the kinds that Sparky has no record for.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct BlockHeader {
    /// [`BLOCK_MAGIC`].
    pub magic: [u8; 8],
    /// [`BLOCK_VERSION`].
    pub version: U32,
    /// How many block records follow.
    pub record_count: U32,
    /// The length of the whole pack.
    pub file_length: U64,
    /// Unused.
    pub padding: [u8; 8],
}

/// A model, a shader or a piece of music.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct BlockRecord {
    /// UTF-8, ended by a NUL.
    pub name: [u8; NAME_SIZE],
    /// [`KIND_MODEL`], [`KIND_SHADER`] or [`KIND_MUSIC`].
    pub kind: U32,
    /// Unused.
    pub padding: [u8; 12],
    /// Where the blob starts.
    pub offset: U64,
    /// The blob's size in bytes.
    pub size: U64,
}

pub(crate) const HEADER_SIZE: usize = size_of::<Header>();
pub(crate) const BLOCK_HEADER_SIZE: usize = size_of::<BlockHeader>();

const _: () = assert!(HEADER_SIZE == 32 && BLOCK_HEADER_SIZE == 32);
