//! Reading a file piece by piece.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::Bytes;
use crate::error::invalid_data;
use crate::storage::{filled_buffer, open_regular_file, too_large};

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
        self.check_whole_len()?;
        match self.reader {
            Reader::Memory(cursor) => Ok(cursor.into_inner()),
            Reader::Buffered(reader) => {
                let mut reader = reader.into_inner();
                reader.rewind()?;
                filled_buffer(self.len, |buffer| reader.read_exact(buffer))
            }
        }
    }

    /// Appends the rest of the file to `buffer`.
    pub(crate) fn append_to(mut self, buffer: &mut Vec<u8>) -> io::Result<()> {
        self.check_whole_len()?;
        let len = usize::try_from(self.len).map_err(|_| too_large(self.len))?;
        buffer.try_reserve(len).map_err(|_| too_large(self.len))?;
        self.read_to_end(buffer).map(drop)
    }

    #[cfg(feature = "zip")]
    pub(crate) fn with_max_whole_len(self, max_whole_len: u64) -> Self {
        Self { max_whole_len, ..self }
    }

    fn check_whole_len(&self) -> io::Result<()> {
        let Self { len, max_whole_len, .. } = self;
        if len <= max_whole_len {
            return Ok(());
        }
        let message = format!(
            "it inflates to {len} bytes, over the limit of {max_whole_len} for one read; \
             open it as a stream, or raise ZipSource::max_inflated_len"
        );
        Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
    }

    /// Makes the read that reaches the end fail unless the data has the CRC-32 `expected`.
    pub(crate) fn with_crc(self, expected: u32) -> Self {
        let len = self.len;
        let crc = crc32fast::Hasher::new();
        Self::new(Checked { stream: self, expected, crc, hashed: 0, position: 0 }, len)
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

/// Checksums the data as it passes. A reader that skips ahead for good is never checked.
struct Checked {
    stream: Stream,
    expected: u32,
    crc: crc32fast::Hasher,
    /// How much of the start of the file `crc` covers.
    hashed: u64,
    position: u64,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let start = self.position;
        self.position += count as u64;
        if (start..self.position).contains(&self.hashed) {
            self.crc.update(&buffer[(self.hashed - start) as usize..count]);
            self.hashed = self.position;
        }
        if self.hashed == self.stream.len {
            check_crc(self.crc.clone().finalize(), self.expected)?;
        }
        Ok(count)
    }
}

impl Seek for Checked {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = self.stream.seek(target)?;
        Ok(self.position)
    }
}

pub(crate) fn check_crc(found: u32, expected: u32) -> io::Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(invalid_data(format!("its data is damaged (CRC-32 {found:08x}, expected {expected:08x})")))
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
