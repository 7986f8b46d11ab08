//! Checking an entry's CRC-32 once, before any byte of it is served.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::invalid_data;
use crate::stream::Stream;

const CHUNK_LEN: u64 = 256 << 10;

/// Which entries of an archive have passed. Two threads may both check one, which does no harm.
#[derive(Clone)]
pub(crate) struct Checksums(Arc<[AtomicBool]>);

/// An entry's number in its archive, and the CRC-32 that it should have.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub number: usize,
    /// Without one, an entry passes if it can be decoded.
    pub crc32: Option<u32>,
}

impl Checksums {
    pub fn new(entries: usize) -> Self {
        Self((0..entries).map(|_| AtomicBool::new(false)).collect())
    }

    #[inline]
    pub fn check(&self, expected: Expected, content: &[u8]) -> io::Result<()> {
        if self.has_passed(expected) {
            Ok(())
        } else {
            self.judge(expected, crc32fast::hash(content))
        }
    }

    /// A stream that gives nothing until all of `stream` has passed. Data in memory is checked now.
    pub fn guard(&self, expected: Expected, stream: Stream) -> io::Result<Stream> {
        if let Some(content) = stream.in_memory() {
            self.check(expected, content)?;
        }
        if self.has_passed(expected) {
            return Ok(stream);
        }
        let len = stream.len();
        Ok(Stream::new(Guarded { stream, checksums: self.clone(), expected }, len))
    }

    /// Reads all of `stream`, whether or not the entry has passed before.
    pub fn check_stream(&self, expected: Expected, stream: &mut Stream) -> io::Result<()> {
        let mut chunk = vec![0; stream.len().min(CHUNK_LEN) as usize];
        let mut crc = crc32fast::Hasher::new();
        stream.rewind()?;
        while let count @ 1.. = stream.read(&mut chunk)? {
            crc.update(&chunk[..count]);
        }
        self.judge(expected, crc.finalize())
    }

    #[inline]
    fn has_passed(&self, expected: Expected) -> bool {
        self.0[expected.number].load(Ordering::Relaxed)
    }

    fn judge(&self, Expected { number, crc32 }: Expected, found: u32) -> io::Result<()> {
        let unmet = crc32.filter(|&crc32| crc32 != found);
        self.0[number].store(unmet.is_none(), Ordering::Relaxed);
        let Some(crc32) = unmet else { return Ok(()) };
        Err(invalid_data(format!("its data is damaged (CRC-32 {found:08x}, expected {crc32:08x})")))
    }
}

struct Guarded {
    stream: Stream,
    checksums: Checksums,
    expected: Expected,
}

impl Read for Guarded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { stream, checksums, expected } = self;
        if checksums.has_passed(*expected) {
            return stream.read(buffer);
        }
        let position = stream.stream_position()?;
        let whole = usize::try_from(stream.len()).ok().and_then(|len| buffer.get_mut(..len));
        // A caller that takes the whole file at once is spared a second pass.
        if let (0, Some(whole)) = (position, whole) {
            let outcome = stream.read_exact(whole).and_then(|()| checksums.check(*expected, whole));
            if outcome.is_err() {
                whole.fill(0);
                stream.rewind()?;
            }
            return outcome.map(|()| whole.len());
        }
        let outcome = checksums.check_stream(*expected, stream);
        stream.seek(SeekFrom::Start(position))?;
        outcome.and_then(|()| stream.read(buffer))
    }
}

impl Seek for Guarded {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.stream.seek(target)
    }
}
