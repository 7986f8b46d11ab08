//! Finds the whole model, which is read from its end.

use core::ops::Range;

use crate::cursor::Cursor;
use crate::error::Result;
use crate::{ErrorKind, raw};

#[derive(Clone)]
pub struct Tail<'data> {
    /// The data, the chunks and the trailer.
    pub range: Range<usize>,
    pub chunks: Cursor<'data>,
    checksum: u32,
}

impl<'data> Tail<'data> {
    /// The tail that ends the `len` bytes at `start`.
    pub fn find(start: Cursor<'data>, len: usize) -> Result<Self> {
        const TRAILER_LEN: usize = size_of::<raw::Trailer>();
        let end = start.offset().saturating_add(len);
        let at = start.at(end.saturating_sub(TRAILER_LEN).max(start.offset()));
        let bad = |cause| at.error(ErrorKind::BadTail, cause);
        let trailer = ({ at }.take::<raw::Trailer>().ok())
            .filter(|trailer| len >= TRAILER_LEN && trailer.magic == raw::TRAILER_MAGIC)
            .ok_or_else(|| bad("the whole model's trailer is missing or damaged"))?;

        let found = || {
            let tail_len = usize::try_from(trailer.tail_len.get()).ok()?;
            let chunks_len = usize::try_from(trailer.chunks_len.get()).ok()?;
            let data_len = tail_len.checked_sub(TRAILER_LEN)?.checked_sub(chunks_len)?;
            let first = end.checked_sub(tail_len).filter(|&first| first >= start.offset())?;
            let chunks = start.at(first.checked_add(data_len)?).take_part(chunks_len as u64)?;
            let tail = Self { range: first..end, chunks, checksum: trailer.checksum.get() };
            tail_len.is_multiple_of(size_of::<raw::Vector>()).then_some(tail)
        };
        found().ok_or_else(|| bad("the lengths in the whole model's trailer are impossible"))
    }

    pub fn check_sum(&self) -> Result<()> {
        if crc32fast::hash(self.chunks.rest()) != self.checksum {
            let cause = "the whole model's tables are damaged: their checksum is wrong";
            return Err(self.chunks.error(ErrorKind::BadTail, cause));
        }
        Ok(())
    }
}

/// Steps over a chunk, and gives its tag and content.
pub fn take_chunk<'data>(chunks: &mut Cursor<'data>) -> Result<([u8; 4], Cursor<'data>)> {
    let too_long = chunks.error(ErrorKind::BadTail, "a chunk of the whole model is too long");
    let chunk: &raw::Chunk = chunks.take().map_err(|_| too_long)?;
    Ok((chunk.tag, chunks.take_part(chunk.len.get()).ok_or(too_long)?))
}
