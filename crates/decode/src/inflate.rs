//! Decompression to a length that the caller has worked out and capped.

use std::io::Read;

use crate::error::bail;
use crate::{Error, Result};

/// Reads `stream` to its end, which must come after exactly `length` bytes.
///
/// Memory grows with the bytes that arrive, so a header that lies about `length` costs nothing.
fn exactly(stream: impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(length as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() > length {
        bail!(Invalid, "the compressed data holds more than the {length} bytes expected");
    }
    if bytes.len() < length {
        bail!(Invalid, "the compressed data holds {} bytes, not {length}", bytes.len());
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the compressed data is damaged: {cause}"))
}

pub(crate) fn zlib(data: &[u8], length: usize) -> Result<Vec<u8>> {
    exactly(flate2::bufread::ZlibDecoder::new(data), length)
}

#[cfg(feature = "tiled")]
pub(crate) fn gzip(data: &[u8], length: usize) -> Result<Vec<u8>> {
    exactly(flate2::bufread::GzDecoder::new(data), length)
}

#[cfg(feature = "tiled")]
pub(crate) fn zstd(data: &[u8], length: usize) -> Result<Vec<u8>> {
    let stream = lysa_frames::zstd::Stream::new(data);
    crate::error::contain("compressed data", || exactly(stream, length))
}
