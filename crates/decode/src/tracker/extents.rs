//! Checks that all which a module's headers promise is in the file.
//!
//! The parser pads a cut file with silence, and allocates whatever length a header states.

use crate::Result;
use crate::error::{bail, not_a};

/// The file format of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// ProTracker and its relatives.
    Mod,
    /// Scream Tracker 3.
    S3m,
    /// FastTracker 2.
    Xm,
    /// Impulse Tracker.
    It,
}

/// Of patterns, instruments or samples.
const MAX_COUNT: u64 = 4000;
/// Rows times channels, over all patterns.
const MAX_CELLS: u64 = 1 << 22;
/// Over all samples. Headers can share data, so the file's length is no bound.
const MAX_SAMPLE_BYTES: u64 = 1 << 28;

pub(super) fn check(bytes: &[u8]) -> Result<Format> {
    let mut file = File { bytes, cells: 0, sample_bytes: 0 };
    if bytes.starts_with(b"Extended Module:") {
        file.check_xm().map(|()| Format::Xm)
    } else if bytes.starts_with(b"IMPM") {
        file.check_it().map(|()| Format::It)
    } else if bytes.get(44..48) == Some(b"SCRM") {
        file.check_s3m().map(|()| Format::S3m)
    } else if let Some(channels) = bytes.get(1080..1084).and_then(mod_channels) {
        file.check_mod(31, channels).map(|()| Format::Mod)
    } else if is_like_first_mod(bytes) && file.check_mod(15, 4).is_ok() {
        Ok(Format::Mod)
    } else {
        Err(not_a("a whole MOD, S3M, XM or IT module", bytes))
    }
}

fn mod_channels(tag: &[u8]) -> Option<u64> {
    let digit = |byte: u8| u64::from(byte - b'0');
    match *tag {
        [b'M', b'.' | b'!' | b'&', b'K', _] | [b'N', b'.', b'T', b'.'] => Some(4),
        [b'O', b'C' | b'K', b'T', b'A'] => Some(8),
        [count @ b'1'..=b'9', b'C', b'H', b'N']
        | [b'C', b'D', count @ b'1'..=b'9', b'1']
        | [b'F', b'L', b'T', count @ b'1'..=b'9']
        | [b'T', b'D', b'Z', count @ b'1'..=b'9'] => Some(digit(count)),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'C', b'H' | b'N'] => {
            Some(digit(tens) * 10 + digit(ones))
        }
        _ => None,
    }
}

/// The 15-sample format has no signature, only volumes and a song length that are in range.
fn is_like_first_mod(bytes: &[u8]) -> bool {
    let volumes_fit = (0..15).all(|sample| matches!(bytes.get(45 + 30 * sample), Some(0..=64)));
    volumes_fit && matches!(bytes.get(470), Some(1..=128))
}

struct File<'a> {
    bytes: &'a [u8],
    cells: u64,
    sample_bytes: u64,
}

impl File<'_> {
    fn check_mod(&mut self, samples: u64, channels: u64) -> Result<()> {
        let order_at = 22 + 30 * samples;
        let last_pattern = self.span(order_at, 128)?.iter().copied().max().unwrap_or(0);
        let patterns = match self.bytes.get(1080..1084) {
            // This variant numbers the halves of its patterns.
            Some(b"FLT8") => u64::from(last_pattern / 2) + 1,
            _ => u64::from(last_pattern) + 1,
        };
        let mut end =
            order_at + 128 + if samples == 31 { 4 } else { 0 } + patterns * channels * 256;
        for sample in 0..samples {
            end += 2 * u64::from((self.number(42 + 30 * sample, 2)? as u16).swap_bytes());
        }
        self.span(0, end).map(drop)
    }

    fn check_s3m(&mut self) -> Result<()> {
        let table = 96 + self.number(32, 2)?;
        let (instruments, patterns) = (self.count(34)?, self.count(36)?);
        for index in 0..instruments + patterns {
            match self.number(table + 2 * index, 2)? * 16 {
                0 => {}
                at if index >= instruments => self.pattern(at, self.number(at, 2)?, 64 * 32)?,
                at if self.span(at, 80)?[0] == 1 => {
                    let start = (self.number(at + 13, 1)? << 16 | self.number(at + 14, 2)?) * 16;
                    let length = self.number(at + 16, 4)? * frame_length(self.number(at + 31, 1)?);
                    self.sample(start, length, self.number(at + 30, 1)? == 4)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_xm(&mut self) -> Result<()> {
        let channels = self.number(68, 2)?;
        // Each entry of the order may stand for an empty pattern.
        self.pattern(60, self.number(60, 4)?, self.number(64, 2)? * 64 * channels)?;
        let mut at = 60 + self.number(60, 4)?;
        for _ in 0..self.count(70)? {
            let length = self.number(at, 4)? + self.number(at + 7, 2)?;
            self.pattern(at, length, self.number(at + 5, 2)? * channels)?;
            at += length;
        }
        for _ in 0..self.count(72)? {
            let header = self.span(at, self.number(at, 4)?.max(4))?.len() as u64;
            let samples = if header < 29 { 0 } else { self.count(at + 27)? };
            let headers = at + header;
            at = headers + 40 * samples;
            for header in (headers..at).step_by(40) {
                at +=
                    self.sample(at, self.number(header, 4)?, self.number(header + 17, 1)? == 0xAD)?;
            }
        }
        Ok(())
    }

    fn check_it(&mut self) -> Result<()> {
        let table = 192 + self.number(32, 2)?;
        let (instruments, samples, patterns) = (self.count(34)?, self.count(36)?, self.count(38)?);
        for index in 0..instruments + samples + patterns {
            match self.number(table + 4 * index, 4)? {
                at if index < instruments => _ = self.span(at, 550)?,
                at if index < instruments + samples => self.it_sample(at)?,
                0 => {}
                at => self.pattern(at, 8 + self.number(at, 2)?, self.number(at + 2, 2)? * 64)?,
            }
        }
        Ok(())
    }

    fn it_sample(&mut self, header: u64) -> Result<()> {
        const PRESENT: u64 = 1;
        const STEREO: u64 = 4;
        const COMPRESSED: u64 = 8;
        const BLOCK_BYTES: u64 = 0x8000;

        let (flags, mut at) = (self.number(header + 18, 1)?, self.number(header + 72, 4)?);
        let length = self.number(header + 48, 4)? * frame_length(flags);
        if flags & PRESENT == 0 {
            return Ok(());
        }
        if flags & COMPRESSED == 0 {
            return self.sample(at, length, self.number(header + 46, 1)? == 0xFF).map(drop);
        }
        self.count_sample_bytes(length)?;
        let channels = if flags & STEREO == 0 { 1 } else { 2 };
        for _ in 0..(length / channels).div_ceil(BLOCK_BYTES) * channels {
            at += self.span(at, 2 + self.number(at, 2)?)?.len() as u64;
        }
        Ok(())
    }

    fn pattern(&mut self, at: u64, length: u64, cells: u64) -> Result<()> {
        self.span(at, length)?;
        self.cells += cells;
        if self.cells > MAX_CELLS {
            bail!(Limit, "the patterns have more than the limit of {MAX_CELLS} cells");
        }
        Ok(())
    }

    /// Gives the stored length. ModPlug's ADPCM is a table of 16 bytes, then two samples to a byte.
    fn sample(&mut self, at: u64, length: u64, is_adpcm: bool) -> Result<u64> {
        let stored = if is_adpcm && length > 0 { 16 + length.div_ceil(2) } else { length };
        if stored > 0 {
            self.span(at, stored)?;
        }
        self.count_sample_bytes(length).map(|()| stored)
    }

    fn count_sample_bytes(&mut self, length: u64) -> Result<()> {
        self.sample_bytes += length;
        if self.sample_bytes > MAX_SAMPLE_BYTES {
            bail!(Limit, "the samples are over the limit of 256 MiB");
        }
        Ok(())
    }

    fn count(&self, at: u64) -> Result<u64> {
        match self.number(at, 2)? {
            count @ ..=MAX_COUNT => Ok(count),
            count => bail!(
                Limit,
                "{count} patterns, instruments or samples is over the limit of {MAX_COUNT}"
            ),
        }
    }

    /// A little-endian number of `length` bytes.
    fn number(&self, at: u64, length: u64) -> Result<u64> {
        Ok(self.span(at, length)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn span(&self, at: u64, length: u64) -> Result<&[u8]> {
        let (end, held) = (at + length, self.bytes.len());
        if end > held as u64 {
            bail!(
                Invalid,
                "the tracker module is cut off: it needs at least {end} bytes, and has {held}"
            );
        }
        Ok(&self.bytes[at as usize..end as usize])
    }
}

/// In both S3M and IT, flag bits 1 and 2 each double the bytes in a frame.
fn frame_length(flags: u64) -> u64 {
    1 << (flags & 6).count_ones()
}
