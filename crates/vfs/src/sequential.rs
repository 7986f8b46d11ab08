//! Compressed data that only decodes from its start, as a `Read + Seek`.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use crate::error::invalid_data;
use crate::stream::seek_position;

pub(crate) type Decoder = Box<dyn Read + Send>;

pub(crate) struct Sequential<F> {
    start: F,
    /// With the number of bytes that it has given. There is none after a failure. The mutex is never
    /// locked: it only makes a stream `Sync` whose decoder is not.
    decoder: Mutex<Option<(Decoder, u64)>>,
    /// The declared length, which the data must have exactly.
    len: u64,
    /// Seeking only sets this; the next read catches up.
    position: u64,
}

impl<F: Fn() -> io::Result<Decoder>> Sequential<F> {
    /// `start` makes a decoder at the start of the data. It is called again for each seek back.
    pub fn new(len: u64, start: F) -> Self {
        Self { start, decoder: Mutex::new(None), len, position: 0 }
    }

    fn decoder_at_position(&mut self) -> io::Result<Decoder> {
        let kept = self.decoder.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let (mut decoder, decoded) = match kept {
            Some((decoder, decoded)) if decoded <= self.position => (decoder, decoded),
            _ => ((self.start)()?, 0),
        };
        if decoded < self.position {
            io::copy(&mut decoder.by_ref().take(self.position - decoded), &mut io::sink())?;
        }
        Ok(decoder)
    }

    fn wrong_length(&self, comparison: &str) -> io::Error {
        let len = self.len;
        invalid_data(format!(
            "its data is damaged: it inflates to {comparison} than the declared {len} bytes"
        ))
    }

    fn decode(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut decoder = self.decoder_at_position()?;
        let count = decoder.read(buffer)?;
        let end = self.position + count as u64;
        if count == 0 {
            return Err(self.wrong_length("less"));
        }
        if end == self.len && decoder.read(&mut [0])? > 0 {
            return Err(self.wrong_length("more"));
        }
        (self.decoder, self.position) = (Mutex::new(Some((decoder, end))), end);
        Ok(count)
    }
}

impl<F: Fn() -> io::Result<Decoder>> Read for Sequential<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        self.decode(&mut buffer[..wanted]).map_err(|error| match error.kind() {
            // These are the kinds that decoders give for bad data.
            io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
                invalid_data("its compressed data is damaged")
            }
            _ => error,
        })
    }
}

impl<F> Seek for Sequential<F> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_position(target, self.position, self.len)?;
        Ok(self.position)
    }
}
