//! A pack or a patch that is being read.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use lysa_rpack::framed::{self, Directory};

use crate::error::{Error, Result};

pub(super) const CHUNK_LEN: u64 = 256 << 10;

trait ReadSeek: Read + Seek {}

impl<R: Read + Seek> ReadSeek for R {}

pub(super) struct Source<'a> {
    pub name: &'a Path,
    pub len: u64,
    reader: Box<dyn ReadSeek + 'a>,
}

impl<'a> Source<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let open = || {
            // Asked first, because opening a pipe would wait for its writer.
            if !path.metadata()?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            let file = File::open(path)?;
            Ok(Self { name: path, len: file.metadata()?.len(), reader: Box::new(file) })
        };
        open().map_err(|cause| Error::read(path, cause))
    }

    pub fn in_memory(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name: name.as_ref(), len: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) }
    }

    /// `range` must be short enough to hold in memory.
    pub fn read(&mut self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let sought = self.reader.seek(SeekFrom::Start(range.start));
        sought
            .and_then(|_| self.reader.read_exact(&mut bytes))
            .map_err(|cause| self.fault(cause))?;
        Ok(bytes)
    }

    /// The BLAKE3 hash of the first `len` bytes.
    pub fn hash(&mut self, len: u64) -> Result<[u8; 32]> {
        let mut hasher = blake3::Hasher::new();
        for chunk in chunks(0..len) {
            hasher.update(&self.read(chunk)?);
        }
        Ok(hasher.finalize().into())
    }

    /// Its directory, if it is a framed pack.
    pub fn framed_directory(&mut self) -> Result<Option<Directory>> {
        if self.read(0..self.len.min(framed::MAGIC.len() as u64))? != framed::MAGIC {
            return Ok(None);
        }
        let directory = self.reader.rewind().and_then(|()| Directory::read(&mut self.reader));
        let directory = directory.map_err(|cause| self.fault(cause))?;
        directory.check_len(self.len).map_err(|cause| self.fault(cause))?;
        Ok(Some(directory))
    }

    /// The stored bytes of one of its frames, checked.
    pub fn read_frame(&mut self, frame: &framed::Frame) -> Result<Vec<u8>> {
        let stored = self.read(frame.range())?;
        frame.check(&stored).map_err(|cause| self.fault(cause))?;
        Ok(stored)
    }

    pub fn fault(&self, cause: impl Into<io::Error>) -> Error {
        Error::read(self.name, cause)
    }

    pub fn invalid(&self, cause: impl ToString) -> Error {
        self.fault(io::Error::new(io::ErrorKind::InvalidData, cause.to_string()))
    }
}

pub(super) fn chunks(range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    range
        .clone()
        .step_by(CHUNK_LEN as usize)
        .map(move |start| start..range.end.min(start + CHUNK_LEN))
}
