//! A request, from another thread, that a build should end early.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use lysa_diagnostics::Error;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stop(pub Arc<AtomicBool>);

/// A file whose reads and writes fail once a stop is asked for, so that a long copy ends soon.
pub(crate) struct Stoppable<'a, F> {
    stop: &'a Stop,
    file: F,
}

impl Stop {
    pub fn check(&self) -> Result<(), Error> {
        if self.0.load(Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    pub fn guard<F>(&self, file: F) -> Stoppable<'_, F> {
        Stoppable { stop: self, file }
    }
}

impl<F> Stoppable<'_, F> {
    fn file(&mut self) -> io::Result<&mut F> {
        // Not `ErrorKind::Interrupted`, which callers answer by trying again.
        self.stop.check().map_err(io::Error::other)?;
        Ok(&mut self.file)
    }
}

impl<F: Read> Read for Stoppable<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl<F: Write> Write for Stoppable<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl<F: Seek> Seek for Stoppable<'_, F> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
