//! A pack behind a seekable stream.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::vec::Vec;

use crate::index::IndexBuilder;
use crate::scan::{Input, Stop, scan};
use crate::{Entry, Error, Index, Kind};

/// Why a pack could not be read from a stream.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The stream does not hold a valid pack.
    #[error(transparent)]
    Format(#[from] Error),
}

/// Holds a pack's index, and reads a blob only when it is asked for.
#[derive(Debug)]
pub struct Reader<R> {
    stream: R,
    index: Index,
}

impl<R: Read + Seek> Reader<R> {
    /// Reads and checks the header and the index. The pack must start at the stream's position 0.
    pub fn new(mut stream: R) -> Result<Self, ReadError> {
        let length = stream.seek(SeekFrom::End(0))?;
        stream.rewind()?;
        let mut builder = IndexBuilder::default();
        let layout = match scan(BufReader::new(&mut stream), length, |entry, place| {
            builder.push(entry, place)
        }) {
            Ok(layout) => layout,
            Err(Stop::Input(error)) => return Err(error.into()),
            Err(Stop::Format(error)) => return Err(error.into()),
        };
        Ok(Self { index: builder.finish(layout.build_version)?, stream })
    }

    /// What the pack holds.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Reads the blob of the asset of this kind and name; `None` if there is no such asset.
    pub fn read(&mut self, kind: Kind, name: &str) -> io::Result<Option<(Entry<'_>, Vec<u8>)>> {
        let Some(entry) = self.index.find(kind, name) else { return Ok(None) };
        let mut blob = Vec::new();
        let size = usize::try_from(entry.size).map_err(|_| io::ErrorKind::OutOfMemory)?;
        blob.try_reserve_exact(size)?;
        self.stream.seek(SeekFrom::Start(entry.offset))?;
        if self.stream.by_ref().take(entry.size).read_to_end(&mut blob)? < size {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "the pack was cut off after it was opened",
            ));
        }
        Ok(Some((entry, blob)))
    }

    /// Gives the stream back.
    pub fn into_inner(self) -> R {
        self.stream
    }
}

impl<R: Read> Input for BufReader<R> {
    type Error = io::Error;

    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.read_exact(buffer)
    }
}
