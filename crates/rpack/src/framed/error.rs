use core::fmt;

/// Why a framed pack cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The magic number is missing.
    #[error("not a framed .rpack: it does not start with that format's magic number")]
    NotFramed,
    /// The header gives this version, which is not 2.
    #[error("the framed .rpack is version {0}, and only version 2 can be read")]
    UnsupportedVersion(u32),
    /// The file ends before its directory or one of its frames does.
    #[error("the .rpack is cut off: it needs {needed} bytes and has {len}")]
    CutOff {
        /// The least length that would do.
        needed: u64,
        /// The file's length.
        len: u64,
    },
    /// The directory does not match its hash.
    #[error("the .rpack is corrupt: its directory fails its checksum")]
    DamagedDirectory,
    /// The directory matches its hash, but breaks the rule named.
    #[error("the .rpack is corrupt: in its directory, {0}")]
    BadDirectory(&'static str),
    /// The directory claims more than a reader accepts.
    #[error("the .rpack is past a limit: it claims {claimed} {limit}, and the most is {}", limit.max())]
    PastLimit {
        /// Which limit.
        limit: Limit,
        /// What the directory says.
        claimed: u64,
    },
    /// The stored bytes of a frame do not match its hash.
    #[error("the data is damaged: the frame at byte {offset} fails its checksum")]
    DamagedFrame {
        /// Where the frame starts in the pack.
        offset: u64,
    },
    /// A frame matches its hash, but cannot be decoded.
    #[error("the frame at byte {offset} cannot be decoded: {cause}")]
    BadFrame {
        /// Where the frame starts in the pack.
        offset: u64,
        /// What is wrong with it.
        cause: lysa_frames::Error,
    },
    /// A file of this length does not fit in memory.
    #[error("there is no memory for its {0} bytes; read it in parts")]
    OutOfMemory(u64),
}

/// What a framed pack may hold only so much of. Each is checked before memory is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes that one frame decodes to.
    FrameLen,
    /// Bytes of one file.
    FileLen,
    /// Bytes of the list of files, stored or decoded.
    ListingLen,
    /// Files in the pack.
    Files,
    /// Frames in the pack.
    Frames,
    /// Pieces of all files together.
    Pieces,
    /// Pieces of one file that are less than a whole frame. Each costs the decoding of a whole one.
    PartialPieces,
}

impl Limit {
    /// The most that is allowed.
    pub const fn max(self) -> u64 {
        match self {
            Self::FrameLen => lysa_frames::MAX_LEN as u64,
            Self::FileLen => 64 << 30,
            Self::ListingLen => 256 << 20,
            Self::Files | Self::Frames => 1 << 22,
            Self::Pieces => 1 << 23,
            Self::PartialPieces => 256,
        }
    }

    pub(super) fn check(self, claimed: u64) -> Result<u64, Error> {
        match claimed <= self.max() {
            true => Ok(claimed),
            false => Err(Error::PastLimit { limit: self, claimed }),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FrameLen => "bytes in one frame",
            Self::FileLen => "bytes in one file",
            Self::ListingLen => "bytes for its list of files",
            Self::Files => "files",
            Self::Frames => "frames",
            Self::Pieces => "pieces of files",
            Self::PartialPieces => "partial frames in one file",
        })
    }
}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::OutOfMemory(_) => std::io::ErrorKind::OutOfMemory,
            _ => std::io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
