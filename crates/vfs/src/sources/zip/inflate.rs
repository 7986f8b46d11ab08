//! A deflated entry as a `Read + Seek`.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::{Decompress, FlushDecompress, Status};

use crate::Stream;
use crate::error::invalid_data;
use crate::stream::seek_position;

const INPUT_BUFFER_LEN: u64 = 32 << 10;

pub(super) struct Inflate {
    input: BufReader<Stream>,
    state: Decompress,
    /// The declared length, which the data must have exactly.
    len: u64,
    /// Seeking only sets this; the next read catches up.
    position: u64,
}

impl Inflate {
    pub fn new(deflated: Stream, len: u64) -> Self {
        let input =
            BufReader::with_capacity(deflated.len().clamp(1, INPUT_BUFFER_LEN) as usize, deflated);
        Self { input, state: Decompress::new(false), len, position: 0 }
    }

    fn catch_up(&mut self) -> io::Result<()> {
        if self.position < self.state.total_out() {
            self.input.rewind()?;
            self.state.reset(false);
        }
        while self.state.total_out() < self.position {
            let mut discarded = [0; 8192];
            let count = (self.position - self.state.total_out()).min(discarded.len() as u64);
            self.inflate_some(&mut discarded[..count as usize])?;
        }
        Ok(())
    }

    /// Gives at least one byte, which the declared length promises.
    fn inflate_some(&mut self, output: &mut [u8]) -> io::Result<usize> {
        match self.inflate(output)? {
            0 => Err(self.wrong_length("less")),
            count => Ok(count),
        }
    }

    /// Gives no bytes only at the end of the data.
    fn inflate(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let (read, written) = (self.state.total_in(), self.state.total_out());
            let status = self
                .state
                .decompress(self.input.fill_buf()?, output, FlushDecompress::None)
                .map_err(|_| invalid_data("its deflated data is damaged"))?;
            let (read, written) = (self.state.total_in() - read, self.state.total_out() - written);
            self.input.consume(read as usize);
            if written > 0 || read == 0 || status == Status::StreamEnd {
                return Ok(written as usize);
            }
        }
    }

    fn wrong_length(&self, comparison: &str) -> io::Error {
        let len = self.len;
        invalid_data(format!(
            "its data is damaged: it inflates to {comparison} than the declared {len} bytes"
        ))
    }
}

impl Read for Inflate {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        self.catch_up()?;
        let count = self.inflate_some(&mut buffer[..wanted])?;
        self.position += count as u64;
        if self.position == self.len && self.inflate(&mut [0])? > 0 {
            return Err(self.wrong_length("more"));
        }
        Ok(count)
    }
}

impl Seek for Inflate {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_position(target, self.position, self.len)?;
        Ok(self.position)
    }
}
