//! One pack on its way in, checked against the catalog as it arrives.

use std::io::{self, ErrorKind, Read};

use crate::catalog::Tally;
use crate::{Error, PackInfo};

const CHUNK: usize = 64 << 10;

pub(crate) struct Download {
    stream: Box<dyn Read>,
    bytes: Vec<u8>,
    tally: Tally,
}

impl Download {
    pub fn new(pack: &PackInfo, stream: io::Result<Box<dyn Read>>) -> Result<Self, Error> {
        let stream = stream.map_err(|cause| Error::Fetch { file: pack.file_name(), cause })?;
        Ok(Self { stream, bytes: Vec::new(), tally: Tally::default() })
    }

    /// Reads a stream that blocks to its end.
    pub fn whole(pack: &PackInfo, stream: io::Result<Box<dyn Read>>) -> Result<Vec<u8>, Error> {
        let waiting =
            || Error::Fetch { file: pack.file_name(), cause: ErrorKind::WouldBlock.into() };
        Self::new(pack, stream)?.advance(pack, usize::MAX)?.ok_or_else(waiting)
    }

    pub fn received(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Takes up to `budget` of the bytes that have arrived. Gives the file once it is whole.
    pub fn advance(
        &mut self,
        pack: &PackInfo,
        mut budget: usize,
    ) -> Result<Option<Vec<u8>>, Error> {
        let failed = |cause| Error::Fetch { file: pack.file_name(), cause };
        let mut chunk = vec![0; CHUNK.min(budget)];
        while budget > 0 {
            let count = match self.stream.read(&mut chunk[..CHUNK.min(budget)]) {
                Ok(0) => return self.finish(pack).map(Some),
                Ok(count) => count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(failed(error)),
            };
            let received = self.received() + count as u64;
            if received > pack.size {
                return Err(wrong_size(pack, received));
            }
            self.keep(&chunk[..count], pack.size).map_err(failed)?;
            budget -= count;
        }
        Ok(None)
    }

    /// Memory follows the bytes that really came, and ends at exactly the pack's size.
    fn keep(&mut self, chunk: &[u8], size: u64) -> io::Result<()> {
        if self.bytes.spare_capacity_mut().len() < chunk.len() {
            let to_come = usize::try_from(size - self.received()).unwrap_or(usize::MAX);
            self.bytes.try_reserve_exact(self.bytes.len().max(CHUNK).min(to_come))?;
        }
        self.bytes.extend_from_slice(chunk);
        self.tally.add(chunk);
        Ok(())
    }

    fn finish(&mut self, pack: &PackInfo) -> Result<Vec<u8>, Error> {
        if self.received() != pack.size {
            Err(wrong_size(pack, self.received()))
        } else if self.tally.finish() != pack.sha256 {
            Err(Error::WrongHash { file: pack.file_name() })
        } else {
            Ok(std::mem::take(&mut self.bytes))
        }
    }
}

fn wrong_size(pack: &PackInfo, received: u64) -> Error {
    Error::WrongSize { file: pack.file_name(), expected: pack.size, received }
}
