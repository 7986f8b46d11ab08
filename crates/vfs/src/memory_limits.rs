//! Taking memory for a whole file, or refusing to.

use std::io;

use bytes::Bytes;
use zerocopy::FromZeros;

/// `len` bytes that `fill` provides, or an error where a plain allocation would abort.
pub(crate) fn filled_buffer(
    len: u64,
    fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
) -> io::Result<Bytes> {
    let buffer = usize::try_from(len).ok().and_then(|len| u8::new_vec_zeroed(len).ok());
    let mut buffer = buffer.ok_or_else(|| too_large(len))?;
    fill(&mut buffer)?;
    Ok(buffer.into())
}

pub(crate) fn too_large(len: u64) -> io::Error {
    let message = format!("its {len} bytes do not fit in memory; open it as a stream");
    io::Error::new(io::ErrorKind::OutOfMemory, message)
}

/// A small archive can hold a huge compressed file, so one read takes no more than this by default.
pub(crate) const DEFAULT_MAX_INFLATED_LEN: u64 = 1 << 30;

pub(crate) fn check_inflated_len(len: u64, limit: u64) -> io::Result<()> {
    if len <= limit {
        return Ok(());
    }
    let message = format!(
        "it inflates to {len} bytes, over the limit of {limit} for one read; \
         open it as a stream, or raise the source's max_inflated_len"
    );
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}
