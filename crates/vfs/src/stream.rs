//! Reading a file piece by piece.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::Bytes;
use crate::error::invalid_data;
use crate::memory_limits::{check_inflated_len, filled_buffer, too_large};

const BUFFER_LEN: usize = 4096;

/// One file as a `Read + Seek + BufRead`, bounded to that file, with a position of its own.
///
/// Data that is not in memory is fetched on demand through a 4 KiB buffer, which larger reads
/// bypass. A stream stays valid after its [`Vfs`](crate::Vfs) is dropped.
pub struct Stream {
    reader: Reader,
    len: u64,
    /// The most that may be read into memory in one call, where the length cannot be trusted.
    max_whole_len: u64,
}

enum Reader {
    Memory(Cursor<Bytes>),
    Buffered(BufReader<Box<dyn ReadSeek>>),
}

trait ReadSeek: Read + Seek + Send + Sync {}

impl<R: Read + Seek + Send + Sync> ReadSeek for R {}

macro_rules! with_reader {
    ($stream:expr, $reader:ident => $call:expr) => {
        match &mut $stream.reader {
            Reader::Memory($reader) => $call,
            Reader::Buffered($reader) => $call,
        }
    };
}

impl Stream {
    /// Wraps an unbuffered reader that holds exactly one file of `len` bytes and is at its start.
    pub fn new(reader: impl Read + Seek + Send + Sync + 'static, len: u64) -> Self {
        let reader = Reader::Buffered(BufReader::with_capacity(BUFFER_LEN, Box::new(reader)));
        Self { reader, len, max_whole_len: u64::MAX }
    }

    /// Opens a regular file anywhere on disk, outside any [`Vfs`](crate::Vfs).
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        open_regular_file(path.as_ref()).map(|(file, len)| Self::new(file, len))
    }

    /// The length of the file in bytes.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether the file is empty.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The whole file, wherever the position is. Data in memory is not copied.
    pub fn into_bytes(self) -> io::Result<Bytes> {
        check_inflated_len(self.len, self.max_whole_len)?;
        match self.reader {
            Reader::Memory(cursor) => Ok(cursor.into_inner()),
            Reader::Buffered(reader) => {
                let mut reader = reader.into_inner();
                reader.rewind()?;
                filled_buffer(self.len, |buffer| reader.read_exact(buffer))
            }
        }
    }

    /// Fills the empty `buffer` from a stream that is at its start.
    pub(crate) fn read_whole_into(mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        check_inflated_len(self.len, self.max_whole_len)?;
        let len = usize::try_from(self.len).map_err(|_| too_large(self.len))?;
        buffer.try_reserve(len).map_err(|_| too_large(self.len))?;
        if self.in_memory().is_none() {
            // One call for all of it lets a checksum or a decoder work in place.
            buffer.resize(len, 0);
            let count = self.read(buffer).inspect_err(|_| buffer.clear())?;
            buffer.truncate(count);
        }
        self.read_to_end(buffer).map(drop)
    }

    pub(crate) fn in_memory(&self) -> Option<&[u8]> {
        match &self.reader {
            Reader::Memory(cursor) => Some(cursor.get_ref()),
            Reader::Buffered(_) => None,
        }
    }

    #[cfg(any(feature = "zip", feature = "zstd"))]
    pub(crate) fn with_max_whole_len(self, max_whole_len: u64) -> Self {
        Self { max_whole_len, ..self }
    }
}

impl From<Bytes> for Stream {
    fn from(bytes: Bytes) -> Self {
        let len = bytes.len() as u64;
        Self { reader: Reader::Memory(Cursor::new(bytes)), len, max_whole_len: u64::MAX }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        with_reader!(self, reader => reader.read(buffer))
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        with_reader!(self, reader => reader.fill_buf())
    }

    fn consume(&mut self, amount: usize) {
        with_reader!(self, reader => reader.consume(amount))
    }
}

impl Seek for Stream {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        with_reader!(self, reader => reader.seek(target))
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        with_reader!(self, reader => reader.stream_position())
    }

    fn seek_relative(&mut self, offset: i64) -> io::Result<()> {
        with_reader!(self, reader => reader.seek_relative(offset))
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("len", &self.len).finish_non_exhaustive()
    }
}

/// Looks before opening, because opening a named pipe would block.
pub(crate) fn open_regular_file(path: &Path) -> io::Result<(File, u64)> {
    match path.metadata()? {
        metadata if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        metadata if !metadata.is_file() => Err(invalid_data("not a regular file")),
        _ => File::open(path).and_then(|file| file.metadata().map(|opened| (file, opened.len()))),
    }
}

/// Where `target` leads from `position` in a file of `len` bytes. Past the end is allowed.
pub(crate) fn seek_position(target: SeekFrom, position: u64, len: u64) -> io::Result<u64> {
    match target {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
        SeekFrom::End(offset) => len.checked_add_signed(offset),
    }
    .ok_or_else(|| {
        io::Error::new(io::ErrorKind::InvalidInput, "cannot seek before the file's start")
    })
}
