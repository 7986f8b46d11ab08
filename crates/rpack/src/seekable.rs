//! A pack in a file, read a window at a time.

use core::ops::Range;
use std::io::{self, Read, Seek, SeekFrom};
use std::string::String;
use std::vec::Vec;

use crate::ParseError;
use crate::raw::{self, Record};
use crate::scan::Input;

pub(crate) struct Seekable<R> {
    reader: R,
    len: u64,
    buffer: Vec<u8>,
}

impl<R: Read + Seek> Seekable<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let len = reader.seek(SeekFrom::End(0))?;
        Ok(Self { reader, len, buffer: Vec::new() })
    }

    /// Adds the entry's path to a [`ParseError`], which cannot hold one without allocating.
    pub fn name_the_entry(&mut self, error: io::Error) -> io::Error {
        let fault = error.get_ref().and_then(|cause| cause.downcast_ref::<ParseError>());
        let Some(entry) = fault.and_then(ParseError::entry) else { return error };
        let Ok(Some(record)) = self.peek::<Record>(raw::record_offset(entry)) else { return error };
        let path = String::from_utf8_lossy(record.path_bytes().unwrap_or(&record.path));
        io::Error::new(error.kind(), std::format!("{error} (the entry is {path:?})"))
    }
}

impl<R: Read + Seek> Input for Seekable<R> {
    type Error = io::Error;

    fn len(&self) -> u64 {
        self.len
    }

    fn window(&mut self, range: Range<u64>) -> io::Result<&[u8]> {
        self.buffer.resize((range.end - range.start) as usize, 0);
        self.reader.seek(SeekFrom::Start(range.start))?;
        self.reader.read_exact(&mut self.buffer)?;
        Ok(&self.buffer)
    }
}
