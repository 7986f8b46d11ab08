//! The parts of the directory that have a fixed size.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::error::{Error, Limit};
use crate::raw::FRAMED_MAGIC;

/// How many of a pack's first bytes [`Header::parse`] needs.
pub const HEADER_LEN: usize = size_of::<RawHeader>();

pub(super) const VERSION: u32 = 2;
/// The hash that ends the directory.
pub(super) const HASH_LEN: usize = size_of::<u64>();

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub(super) struct RawHeader {
    pub magic: [u8; 6],
    pub version: U32,
    pub pack_len: U64,
    pub frame_count: U32,
    pub listing_stored_len: U32,
    pub listing_len: U32,
}

impl RawHeader {
    /// Where the table of frames starts, after the listing.
    pub fn table_start(&self) -> u64 {
        HEADER_LEN as u64 + u64::from(self.listing_stored_len.get())
    }

    pub fn directory_end(&self) -> u64 {
        let table_len = u64::from(self.frame_count.get()) * size_of::<FrameRecord>() as u64;
        self.table_start() + table_len + HASH_LEN as u64
    }
}

/// Not compressed, so that a writer knows the directory's length before it has the frames.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct FrameRecord {
    pub stored_len: U32,
    pub hash: U64,
}

/// The start of a framed pack, which says how much more to fetch for its directory.
///
/// Its numbers are within the limits, but only the directory's hash shows that they are undamaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header(pub(super) RawHeader);

impl Header {
    /// Reads the first [`HEADER_LEN`] bytes of `start`.
    pub fn parse(start: &[u8]) -> Result<Self, Error> {
        if !start.starts_with(&FRAMED_MAGIC) && !FRAMED_MAGIC.starts_with(start) {
            return Err(Error::NotFramed);
        }
        let (raw, _) = RawHeader::read_from_prefix(start)
            .map_err(|_| Error::CutOff { needed: HEADER_LEN as u64, len: start.len() as u64 })?;
        if raw.version.get() != VERSION {
            return Err(Error::UnsupportedVersion(raw.version.get()));
        }
        Limit::Frames.check(raw.frame_count.get().into())?;
        Limit::ListingLen.check(raw.listing_len.max(raw.listing_stored_len).get().into())?;
        if raw.directory_end() > raw.pack_len.get() {
            return Err(Error::DamagedDirectory);
        }
        Ok(Self(raw))
    }

    /// Where the directory ends and the first frame starts.
    pub fn directory_end(&self) -> u64 {
        self.0.directory_end()
    }

    /// The length of the whole pack.
    pub fn pack_len(&self) -> u64 {
        self.0.pack_len.get()
    }
}
