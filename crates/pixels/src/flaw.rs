//! Faults that change no pixel, and that viewers pass over.

use std::fmt;

use crate::kind::Kind;

/// Something wrong with a file that was read all the same. It displays as a clause for a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The file ends early, but after the last of its pixels.
    NoEnd(Kind),
    /// The PNG chunk of this name is damaged, and holds no pixels.
    BadChunk([u8; 4]),
    /// The PNG chunk of this name fails its checksum, but can be read.
    BadChecksum([u8; 4]),
    /// Other chunks stand before a PNG's header, or between the parts of its pixel data.
    ChunkOrder,
    /// The metadata that a WebP announces is missing or damaged.
    Metadata,
    /// A TGA header gives a number of alpha bits that its pixels cannot have.
    AlphaBits,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoEnd(kind) => write!(f, "the {kind} file lacks its end, but has all its pixels"),
            Self::BadChunk(name) => {
                write!(f, "the PNG chunk {} is damaged, and was passed over", name.escape_ascii())
            }
            Self::BadChecksum(name) => {
                write!(f, "the PNG chunk {} has a wrong checksum", name.escape_ascii())
            }
            Self::ChunkOrder => f.write_str("the PNG chunks are out of order"),
            Self::Metadata => f.write_str("the WebP file's metadata is missing or damaged"),
            Self::AlphaBits => f.write_str("the TGA header's count of alpha bits is wrong"),
        }
    }
}
