//! The image files that textures are made from.

use std::borrow::Cow;
use std::error::Error;
use std::fmt;

use lysa_pixels::{Flaw, Info, Reader};

use crate::recipe::TwoChannels;

type Cause = Box<dyn Error + Send + Sync>;

/// Fetches the bytes of an image file by the number that recipes use for it. It is called from any
/// thread, in planning and again in encoding, so that no file is kept for longer than it is needed.
pub type Sources<'a> = dyn Fn(usize) -> Result<Cow<'a, [u8]>, Cause> + Sync + 'a;

/// A source that could not be used. The caller knows its name.
#[derive(Debug)]
pub struct SourceFault {
    /// The number that the recipe gave.
    pub source: usize,
    /// The error of [`Sources`] itself, or that of the decoder.
    pub cause: Cause,
}

impl SourceFault {
    pub(crate) fn new(source: usize, cause: impl Into<Cause>) -> Self {
        Self { source, cause: cause.into() }
    }
}

impl fmt::Display for SourceFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl Error for SourceFault {}

/// Why an image was not made.
pub(crate) enum Stop {
    Source(SourceFault),
    OutOfMemory,
    Cancelled,
    Codec(Cause),
}

impl Stop {
    pub fn codec(cause: impl Into<Cause>) -> Self {
        Self::Codec(cause.into())
    }
}

impl From<SourceFault> for Stop {
    fn from(fault: SourceFault) -> Self {
        Self::Source(fault)
    }
}

impl From<bcn_encode::Error> for Stop {
    fn from(error: bcn_encode::Error) -> Self {
        if error == bcn_encode::Error::Cancelled { Self::Cancelled } else { Self::codec(error) }
    }
}

/// What planning saw of a source.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub source: usize,
    pub info: Info,
    pub digest: blake3::Hash,
    pub flaws: Vec<Flaw>,
    /// Looked for only in a source that is used as a normal map.
    pub two_channels: Option<TwoChannels>,
}

impl Survey {
    pub fn new(sources: &Sources<'_>, source: usize, is_normal: bool) -> Result<Self, SourceFault> {
        let file = sources(source).map_err(|cause| SourceFault { source, cause })?;
        let reader = Reader::new(&file).map_err(|cause| SourceFault::new(source, cause))?;
        let (info, flaws) = (reader.info(), reader.flaws().to_vec());
        let two_channels = Some(reader).filter(|_| is_normal).and_then(TwoChannels::of);
        Ok(Self { source, info, digest: blake3::hash(&file), flaws, two_channels })
    }

    pub fn size(&self) -> (u32, u32) {
        (self.info.width, self.info.height)
    }

    /// Opens the source, which must still be the one that was planned for.
    pub fn reopen<'file>(
        &self,
        file: &'file [u8],
        is_cached: bool,
    ) -> Result<Reader<'file>, SourceFault> {
        let reader = Reader::new(file).map_err(|cause| SourceFault::new(self.source, cause))?;
        // Other pixels at the same size do harm only if a cache keeps them under the old key.
        if reader.info() != self.info || (is_cached && blake3::hash(file) != self.digest) {
            let cause = "it changed during the conversion; convert again";
            return Err(SourceFault::new(self.source, cause));
        }
        Ok(reader)
    }
}
