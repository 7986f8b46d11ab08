//! What the formats share: handing out rows, and widening them to RGBA8.

use std::hint::black_box;

use crate::error::Error;
use crate::flaw::Flaw;
use crate::info::Info;

/// A decoder whose header has been read.
pub(crate) trait Rows: Send {
    /// Fills `rgba` with the next rows, of which there are enough.
    fn read(&mut self, rgba: &mut [u8]) -> Result<(), Error>;

    /// Checks what follows the last row.
    fn finish(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

pub(crate) struct Opened<'a> {
    pub info: Info,
    pub rows: Box<dyn Rows + 'a>,
    pub flaws: Vec<Flaw>,
}

impl<'a> Opened<'a> {
    pub fn new(info: Info, rows: Box<dyn Rows + 'a>) -> Self {
        Self { info, rows, flaws: Vec::new() }
    }

    /// Decodes a file that lacks its end, since only that tells whether pixels are lost too. Returns
    /// their checksum.
    pub fn try_out(mut self) -> Result<u32, Error> {
        let (mut row, mut checksum) =
            (vec![0; 4 * self.info.width as usize], crc32fast::Hasher::new());
        let read = (0..self.info.height)
            .try_for_each(|_| self.rows.read(&mut row).map(|()| checksum.update(&row)));
        match read.and_then(|()| self.rows.finish()) {
            Err(Error::Damaged { .. }) => Err(Error::CutOff(self.info.kind)),
            outcome => outcome.map(|()| checksum.finalize()),
        }
    }
}

/// How a decoder stores a pixel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    /// Samples are 16-bit and big-endian.
    pub wide: bool,
}

impl Layout {
    pub const RGBA8: Self = Self::bytes(4);

    pub const fn bytes(channels: usize) -> Self {
        Self { channels, wide: false }
    }

    pub fn pixel_len(self) -> usize {
        self.channels * if self.wide { 2 } else { 1 }
    }

    /// Fills `rgba` from the start of `stored`.
    pub fn widen(self, stored: &[u8], rgba: &mut [u8]) {
        let pixels = rgba.as_chunks_mut::<4>().0;
        if self.wide {
            let narrow = |sample| ((u32::from(u16::from_be_bytes(sample)) + 128) / 257) as u8;
            return spread(self.channels, stored.as_chunks().0, pixels, narrow);
        }
        // Copying a byte too many and overwriting it is several times faster than copying three.
        let quick = if self.channels == 3 { pixels.len().saturating_sub(1) } else { 0 };
        for (pixel, word) in pixels[..quick].iter_mut().zip(stored.array_windows().step_by(3)) {
            *pixel = (u32::from_le_bytes(*word) | 0xff00_0000).to_le_bytes();
        }
        spread(self.channels, &stored[3 * quick..], &mut pixels[quick..], |sample| sample);
    }
}

fn spread<T: Copy>(channels: usize, samples: &[T], pixels: &mut [[u8; 4]], byte: impl Fn(T) -> u8) {
    fn each<T: Copy, const N: usize>(
        samples: &[T],
        pixels: &mut [[u8; 4]],
        byte: impl Fn(T) -> u8,
        arrange: impl Fn([u8; N]) -> [u8; 4],
    ) {
        for (pixel, stored) in pixels.iter_mut().zip(samples.as_chunks().0) {
            *pixel = arrange(stored.map(&byte));
        }
    }
    match channels {
        1 => each(samples, pixels, byte, |[grey]| [grey, grey, grey, 255]),
        2 => each(samples, pixels, byte, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => each(samples, pixels, byte, |[red, green, blue]| [red, green, blue, 255]),
        _ => each(samples, pixels, byte, |pixel| pixel),
    }
}

/// The rows of an image that can only be decoded whole, which happens on first use.
pub(crate) fn whole<'a>(
    layout: Layout,
    decode: impl FnOnce() -> Result<Vec<u8>, Error> + Send + 'a,
) -> Box<dyn Rows + 'a> {
    Box::new(Whole { decode: Some(decode), layout, stored: Vec::new(), position: 0 })
}

struct Whole<F> {
    decode: Option<F>,
    layout: Layout,
    stored: Vec<u8>,
    position: usize,
}

impl<F: FnOnce() -> Result<Vec<u8>, Error> + Send> Rows for Whole<F> {
    fn read(&mut self, rgba: &mut [u8]) -> Result<(), Error> {
        if let Some(decode) = self.decode.take() {
            self.stored = decode()?;
        }
        self.layout.widen(&self.stored[self.position..], rgba);
        self.position += rgba.len() / 4 * self.layout.pixel_len();
        Ok(())
    }
}

/// Fails if `length` bytes cannot be had now, where the allocation itself would abort.
pub(crate) fn check_memory(length: usize, Info { width, height, .. }: Info) -> Result<(), Error> {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(length);
    black_box(trial);
    outcome.map_err(|_| Error::OutOfMemory { width, height })
}

/// Zeroes that cost nothing until they are written, so a file that lies about its size fails fast.
pub(crate) fn zeroed(length: usize, info: Info) -> Result<Vec<u8>, Error> {
    check_memory(length, info)?;
    Ok(vec![0; length])
}
