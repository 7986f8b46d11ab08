//! The structs as they lie in the file: little-endian, unpadded and of alignment 1.
//!
//! They are public only for this repository's contract generator, and may change in any release.

use core::ffi::CStr;
use core::mem::offset_of;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// The first bytes of every pack.
pub const MAGIC: [u8; 6] = *b"LYPACK";

/// The first bytes of a framed pack. All six differ from [`MAGIC`], as Lysa refuses no other.
pub const FRAMED_MAGIC: [u8; 6] = *b"\x89FRAME";

/// The longest path that a pack can hold, in bytes of UTF-8.
pub const MAX_PATH_LEN: usize = 255;

pub const VERSION: u32 = 1;
pub const SEAL_MAGIC: [u8; 8] = *b"LYPKSUMS";
pub const SEAL_VERSION: u32 = 1;
pub const FOOTER_MAGIC: [u8; 8] = *b"LYPKTAIL";

/// The length of a [`LaterRecord`], and its length if the engine's compiler pads it.
pub const LATER_RECORD_LENS: [u64; 2] = [size_of::<LaterRecord>() as u64, 288];

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 6],
    pub version: U32,
    pub count: U32,
}

/// One line of the directory, which follows the header.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Record {
    /// Ends at the first NUL.
    pub path: [u8; MAX_PATH_LEN + 1],
    pub offset: U64,
    pub size: U64,
}

impl Record {
    /// Panics if the path is longer than [`MAX_PATH_LEN`].
    pub fn new(path: &str, offset: u64, size: u64) -> Self {
        let mut padded = [0; MAX_PATH_LEN + 1];
        padded[..path.len()].copy_from_slice(path.as_bytes());
        Self { path: padded, offset: offset.into(), size: size.into() }
    }

    /// The bytes before the NUL, if there is one.
    pub fn path_bytes(&self) -> Option<&[u8]> {
        CStr::from_bytes_until_nul(&self.path).ok().map(CStr::to_bytes)
    }
}

/// The record of later Lysa releases.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct LaterRecord {
    pub record: Record,
    pub stored_size: U64,
    /// 0 for none, 1 for Zstandard.
    pub compression: u8,
}

/// Ends a pack of [`LaterRecord`]s that we wrote, after the CRC of each record's content.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Footer {
    /// Of the header, all records and those CRCs.
    pub crc: U32,
    pub magic: [u8; 8],
}

/// The head of our optional checksum block, which follows the directory.
///
/// Every version of the block starts with these fields; what follows them depends on `version`.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Seal {
    pub magic: [u8; 8],
    pub version: U32,
    pub file_len: U64,
    /// Of the header and all records.
    pub directory_crc: U32,
    /// Of all [`Sums`].
    pub table_crc: U32,
    /// Of the fields above.
    pub own_crc: U32,
}

impl Seal {
    pub fn compute_own_crc(&self) -> u32 {
        crc32fast::hash(&self.as_bytes()[..offset_of!(Self, own_crc)])
    }
}

/// One of these for each record follows a [`Seal`] of version 1.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Sums {
    pub record_crc: U32,
    pub data_crc: U32,
}

// None of these can overflow: an index has 32 bits and the structs are small.

/// Where record `index` starts; for the count, where the directory ends.
pub const fn record_offset(index: u32) -> u64 {
    size_of::<Header>() as u64 + index as u64 * size_of::<Record>() as u64
}

/// Where the sums of record `index` start; for the count, where the checksum block ends.
pub const fn sums_offset(count: u32, index: u32) -> u64 {
    record_offset(count) + size_of::<Seal>() as u64 + index as u64 * size_of::<Sums>() as u64
}
