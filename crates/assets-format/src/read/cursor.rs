//! All bounds checks, and the checks that several records share.

use core::fmt;

use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::Result;
use crate::raw::{self, U32};
use crate::{ErrorKind, ParseError};

/// A position in the file.
#[derive(Clone, Copy)]
pub struct Cursor<'data> {
    rest: &'data [u8],
    file_len: usize,
}

impl<'data> Cursor<'data> {
    pub fn new(file: &'data [u8]) -> Self {
        Self { rest: file, file_len: file.len() }
    }

    pub fn offset(&self) -> usize {
        self.file_len.saturating_sub(self.rest.len())
    }

    pub fn rest(&self) -> &'data [u8] {
        self.rest
    }

    pub fn take<T: FromBytes + KnownLayout + Immutable>(&mut self) -> Result<&'data T> {
        let (value, rest) = T::ref_from_prefix(self.rest).map_err(|_| self.truncated())?;
        self.rest = rest;
        Ok(value)
    }

    pub fn take_slice<T: FromBytes + Immutable>(&mut self, count: U32) -> Result<&'data [T]> {
        let (values, rest) = <[T]>::ref_from_prefix_with_elems(self.rest, count.get() as usize)
            .map_err(|_| self.truncated())?;
        self.rest = rest;
        Ok(values)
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

/// A run of records, each read with the help of a context `C`.
#[derive(Clone, Copy)]
pub struct Records<'data, C, T> {
    cursor: Cursor<'data>,
    left: u32,
    context: C,
    read: fn(&mut Cursor<'data>, &mut C) -> Result<T>,
}

impl<'data, C, T> Records<'data, C, T> {
    pub fn new(
        cursor: Cursor<'data>,
        count: U32,
        context: C,
        read: fn(&mut Cursor<'data>, &mut C) -> Result<T>,
    ) -> Self {
        Self { cursor, left: count.get(), context, read }
    }

    /// Reads them all, and gives the position and the context after the last.
    pub fn check(mut self, record: &'static str) -> Result<(Cursor<'data>, C)> {
        for index in 0..self.left as usize {
            (self.read)(&mut self.cursor, &mut self.context)
                .map_err(|error| error.within(record, index))?;
        }
        Ok((self.cursor, self.context))
    }
}

impl<C, T> Iterator for Records<'_, C, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        (self.read)(&mut self.cursor, &mut self.context).ok()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl<C, T> ExactSizeIterator for Records<'_, C, T> {}

impl<C, T> fmt::Debug for Records<'_, C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.left, self.cursor)
    }
}
