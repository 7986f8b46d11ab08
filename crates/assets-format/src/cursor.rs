//! All bounds checks, and the checks that several records share.

#![deny(clippy::arithmetic_side_effects)]

use core::fmt;

use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::error::Result;
use crate::raw::{self, U32};
use crate::{ErrorKind, ParseError};

/// A position in the file, and how far it may read.
#[derive(Clone, Copy)]
pub struct Cursor<'data> {
    file: &'data [u8],
    offset: usize,
    end: usize,
}

impl<'data> Cursor<'data> {
    #[inline]
    pub fn new(file: &'data [u8]) -> Self {
        Self { file, offset: 0, end: file.len() }
    }

    /// Another position in the same file, free to read to its end.
    #[inline]
    pub fn at(&self, offset: usize) -> Self {
        Self { offset, ..Self::new(self.file) }
    }

    #[inline]
    pub fn file(&self) -> &'data [u8] {
        self.file
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    #[inline]
    pub fn rest(&self) -> &'data [u8] {
        self.file.get(self.offset..self.end).unwrap_or_default()
    }

    #[inline]
    pub fn take<T: FromBytes + KnownLayout + Immutable>(&mut self) -> Result<&'data T> {
        let (value, _) = T::ref_from_prefix(self.rest()).map_err(|_| self.truncated())?;
        self.offset = self.offset.saturating_add(size_of::<T>());
        Ok(value)
    }

    #[inline]
    pub fn take_slice<T: FromBytes + Immutable>(&mut self, count: U32) -> Result<&'data [T]> {
        let (values, _) = <[T]>::ref_from_prefix_with_elems(self.rest(), count.get() as usize)
            .map_err(|_| self.truncated())?;
        self.offset = self.offset.saturating_add(size_of_val(values));
        Ok(values)
    }

    /// Steps over `len` bytes, and gives a cursor that reads only those.
    #[inline]
    pub fn take_part(&mut self, len: u64) -> Option<Self> {
        let len = usize::try_from(len).ok().filter(|&len| len <= self.rest().len())?;
        let part = Self { end: self.offset.checked_add(len)?, ..*self };
        self.offset = part.end;
        Some(part)
    }

    pub fn truncated(&self) -> ParseError {
        self.error(ErrorKind::Truncated, "the file is cut short, or a count in it is wrong")
    }

    pub fn error(&self, kind: ErrorKind, cause: &'static str) -> ParseError {
        ParseError::new(kind, self.offset(), cause)
    }

    pub fn name(&self, name: &'data raw::Name) -> Result<&'data str> {
        name.text().ok_or_else(|| self.error(ErrorKind::BadName, "its name has no terminator"))
    }

    pub fn code<T>(&self, code: U32, read: fn(u32) -> Option<T>, cause: &'static str) -> Result<T> {
        read(code.get()).ok_or_else(|| self.error(ErrorKind::BadCode, cause).found(code))
    }

    pub fn reference(&self, index: U32, count: U32, cause: &'static str) -> Result<usize> {
        if index >= count {
            return Err(self.error(ErrorKind::BadReference, cause).found(index));
        }
        Ok(index.get() as usize)
    }

    pub fn optional(&self, index: U32, count: U32, cause: &'static str) -> Result<Option<usize>> {
        (index != raw::NONE).then(|| self.reference(index, count, cause)).transpose()
    }
}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "byte {}", self.offset())
    }
}

/// How much all records together may use of what is `stored`. Their ranges can overlap, so a small
/// file could otherwise ask its users for work and memory without bound.
pub fn sharing_limit(stored: u64) -> u64 {
    stored.saturating_mul(64).max(1 << 24)
}

pub fn slice(data: &[u8], offset: u64, len: u64) -> Option<&[u8]> {
    data.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(len).ok()?)
}
