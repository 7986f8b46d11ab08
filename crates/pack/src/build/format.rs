//! The kinds of pack.

use std::path::Path;

use crate::error::Result;

/// The kind of pack to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An `.rpack`: sorted, aligned to 16 bytes, with equal content stored once and checksums.
    Rpack,
    /// The `.rpack` of Lysa's own builder: names as they are given, in the order given, duplicates
    /// included, and no checksums.
    ReferenceRpack,
    /// A framed `.rpack`, which Lysa cannot read: filtered and compressed on rayon's threads, with
    /// equal images and buffers stored once, and made for small updates.
    #[cfg(feature = "compress")]
    Framed,
    /// The `.rpack` of later Lysa releases, as inferred from their API pages: 281-byte entries, and
    /// one Zstandard frame for each file that shrinks.
    #[cfg(feature = "compress")]
    LysaZstd,
    /// A sorted zip that deflates what is not compressed already.
    #[cfg(feature = "zip")]
    Zip,
    /// A sorted zip that compresses nothing.
    #[cfg(feature = "zip")]
    StoredZip,
}

impl Format {
    /// Zip for a name that ends in `.zip`, in either case, and otherwise `.rpack`.
    pub fn for_path(output: impl AsRef<Path>) -> Result<Self> {
        let output = output.as_ref();
        match output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            #[cfg(feature = "zip")]
            true => Ok(Self::Zip),
            #[cfg(not(feature = "zip"))]
            true => Err(crate::error::Error::write(
                output,
                std::io::Error::other("lysa-pack's zip feature is off"),
            )),
            false => Ok(Self::Rpack),
        }
    }

    pub(super) fn is_zip(self) -> bool {
        match self {
            #[cfg(feature = "zip")]
            Self::Zip | Self::StoredZip => true,
            _ => false,
        }
    }
}
