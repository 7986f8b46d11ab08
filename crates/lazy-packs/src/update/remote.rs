//! Pieces of one file on the host, whether or not it serves ranges.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use super::error::{Result, UpdateError};
use super::report::Meter;
use crate::transport::http::{HttpTransport, Request};

pub(super) const CHUNK_LEN: u64 = 256 << 10;

pub(super) struct Remote<'a> {
    host: &'a HttpTransport,
    pub file: String,
    /// Goes into the address, so that no cache answers with another version.
    pub version: Option<String>,
    /// Known after the first answer.
    pub serves_ranges: bool,
    body: Option<Body>,
}

struct Body {
    reader: Box<dyn Read + Send>,
    /// The part of the file that is still to come.
    rest: Range<u64>,
}

impl<'a> Remote<'a> {
    pub fn new(host: &'a HttpTransport, file: &str, version: Option<String>) -> Self {
        Self { host, file: file.into(), version, serves_ranges: true, body: None }
    }

    /// Appends the bytes of `piece` to `output`, fewer only if the file ends first. Any new request
    /// reaches to `run_end`, so that it also serves the pieces that follow.
    pub fn read(
        &mut self,
        piece: Range<u64>,
        run_end: u64,
        output: &mut Vec<u8>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let start = output.len();
        match self.read_once(piece.clone(), run_end, output, meter) {
            Err(UpdateError::Fetch { cause, .. }) if cause.kind() != ErrorKind::NotFound => {
                output.truncate(start);
                self.read_once(piece, run_end, output, meter)
            }
            outcome => outcome,
        }
    }

    /// Drops the answer that is under way.
    pub fn hang_up(&mut self) {
        self.body = None;
    }

    fn read_once(
        &mut self,
        piece: Range<u64>,
        run_end: u64,
        output: &mut Vec<u8>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut body = match self.body.take() {
            Some(body) if body.rest.start <= piece.start && piece.end <= body.rest.end => body,
            _ => self.request(piece.start..run_end).map_err(|cause| self.failed(cause))?,
        };
        while body.rest.start < piece.start {
            let unwanted = (piece.start - body.rest.start).min(CHUNK_LEN);
            let skipped = io::copy(&mut body.reader.by_ref().take(unwanted), &mut io::sink());
            meter.advance(&self.file, skipped.map_err(|cause| self.failed(cause))?)?;
            body.rest.start += unwanted;
        }
        let count = body.reader.by_ref().take(piece.end - piece.start).read_to_end(output);
        meter.advance(&self.file, count.map_err(|cause| self.failed(cause))? as u64)?;
        body.rest.start = piece.end;
        if body.rest.is_empty() {
            // Only an answer that was read to its end leaves the connection free for the next.
            _ = body.reader.read(&mut [0]);
        } else {
            self.body = Some(body);
        }
        Ok(())
    }

    /// A range from 0 to `u64::MAX` is the whole file.
    fn request(&mut self, range: Range<u64>) -> io::Result<Body> {
        let query = self.version.as_ref().map_or(String::new(), |version| format!("?v={version}"));
        let request =
            Request { fresh: true, range: Some(range.clone()).filter(|it| *it != (0..u64::MAX)) };
        let answer = self.host.get(&format!("{}{query}", self.file), request)?;
        self.serves_ranges = answer.partial;
        Ok(Body { reader: answer.body, rest: if answer.partial { range } else { 0..u64::MAX } })
    }

    fn failed(&self, cause: io::Error) -> UpdateError {
        UpdateError::Fetch { file: self.file.clone(), cause }
    }
}
