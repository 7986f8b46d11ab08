//! What each form of `.rpack` provides.

use std::io;

use bytes::Bytes;

use crate::stream::Stream;

/// The form of an `.rpack`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackKind {
    /// Files as they are, which Lysa reads and which can be mapped.
    Plain,
    /// Compressed frames, with equal data stored once.
    Framed,
    /// The record of later Lysa releases, in which a file may be one Zstandard frame.
    LysaZstd,
}

/// A file in a pack or a zip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArchiveEntry<'a> {
    /// Its name. In an `.rpack` this is as stored, and need not be clean or unique.
    pub path: &'a str,
    /// Its length.
    pub len: u64,
    /// Its length in the archive. In a framed pack, data that an earlier file holds counts nothing.
    pub stored_len: u64,
    /// Where its data starts, in an `.rpack` that is not framed. Equal files can share one offset.
    pub offset: Option<u64>,
    /// The CRC-32 of its content, if the archive records one.
    pub crc32: Option<u32>,
}

/// The settings that reads follow.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub verify: bool,
    #[cfg_attr(not(feature = "zstd"), allow(dead_code))]
    pub max_inflated_len: u64,
    #[cfg_attr(not(feature = "zstd"), allow(dead_code))]
    pub decode_threads: usize,
}

/// Paths are as they are stored, and `None` means that the pack has no such entry.
pub(super) trait Contents: Send + Sync {
    fn kind(&self) -> PackKind;

    fn has_checksums(&self) -> bool;

    fn entries(&self) -> Box<dyn Iterator<Item = ArchiveEntry<'_>> + '_>;

    fn len_of(&self, path: &str) -> Option<u64>;

    fn read(&self, path: &str, policy: Policy) -> Option<io::Result<Bytes>>;

    fn open(&self, path: &str, policy: Policy) -> Option<io::Result<Stream>>;

    /// One message for each fault.
    fn verify(&self) -> io::Result<Vec<String>>;
}
