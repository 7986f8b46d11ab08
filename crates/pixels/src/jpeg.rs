//! JPEG, streamed unless it is progressive.

use std::borrow::Cow;

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus, ScanlineStatus};

use crate::error::Error;
use crate::flaw::Flaw;
use crate::info::Info;
use crate::kind::Kind;
use crate::rows::{Layout, Opened, Rows};

/// Huffman coding spends at least a bit on every 8x8 block.
const MOST_PIXELS_PER_BYTE: u64 = 8 * 64;

const SCAN: u8 = 0xda;
const END_MARKER: [u8; 2] = [0xff, 0xd9];
const CUT_OFF: Error = Error::CutOff(Kind::Jpeg);

pub(crate) fn open(file: &[u8]) -> Result<Opened<'_>, Error> {
    if has_end_marker(file) {
        return open_sound(file.into());
    }
    // The decoder reads zero bits past the end of a progressive scan, and says nothing. So the file
    // is whole only if one bits in their place give the same pixels.
    // A download that was cut may be filled up with zeros. Coded data ends in two at most.
    let zeros = file.iter().rev().take_while(|&&byte| byte == 0).count();
    let file = &file[..file.len() - zeros.saturating_sub(2)];
    let data = file.strip_suffix(&END_MARKER[..1]).unwrap_or(file);
    let ended = |padding: &[u8]| open_sound([data, padding, &END_MARKER].concat().into());
    if ended(&[])?.try_out()? != ended(&[0xff, 0].repeat(8))?.try_out()? {
        return Err(CUT_OFF);
    }
    Ok(Opened { flaws: vec![Flaw::NoEnd(Kind::Jpeg)], ..ended(&[])? })
}

/// The headers are left out of the search, as they may hold a thumbnail with an end of its own.
fn has_end_marker(file: &[u8]) -> bool {
    let first_scan = segments(file).find(|&(marker, _)| marker == SCAN);
    let start = first_scan.map_or(0, |(_, body)| body.as_ptr().addr() - file.as_ptr().addr());
    file[start..].array_windows().rfind(|&&pair| pair == END_MARKER).is_some()
}

fn open_sound(file: Cow<'_, [u8]>) -> Result<Opened<'_>, Error> {
    let (most_pixels, lacks_scans) = (file.len() as u64 * MOST_PIXELS_PER_BYTE, lacks_scans(&file));
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Sloppy headers are common and harmless. A lenient decoder of the pixels, though, paints
    // whatever is missing grey and reports success.
    let lenient = options.set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), lenient);
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.dimensions().ok_or(CUT_OFF)?;
    let info = Info::new(Kind::Jpeg, (width as u32, height as u32), false).checked(most_pixels)?;
    if lacks_scans {
        return Err(CUT_OFF);
    }

    let direct = matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma));
    let output = if direct { ColorSpace::RGBA } else { ColorSpace::RGB };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(output));
    Ok(Opened::new(info, Box::new(Stream { decoder, width, rgb: (!direct).then(Vec::new) })))
}

/// Whether a progressive file ends before each coefficient of each component has its last bit. The
/// decoder takes that for a whole picture, and gives a blurred one.
fn lacks_scans(file: &[u8]) -> bool {
    const PROGRESSIVE_FRAME: u8 = 0xc2;

    // By the component's id, a bit for each unfinished coefficient.
    let mut unfinished = [0u64; 256];
    for (marker, body) in segments(file) {
        match (marker, body) {
            (PROGRESSIVE_FRAME, [_, _, _, _, _, _, components @ ..]) => {
                components.iter().step_by(3).for_each(|&id| unfinished[usize::from(id)] = !0);
            }
            (SCAN, &[_, ref components @ .., first @ 0..64, last @ 0..64, bits]) => {
                let finished = if bits & 15 == 0 { !0 << first & !0 >> (63 - last) } else { 0u64 };
                components
                    .iter()
                    .step_by(2)
                    .for_each(|&id| unfinished[usize::from(id)] &= !finished);
            }
            _ => {}
        }
        if marker == SCAN && unfinished == [0; 256] {
            return false;
        }
    }
    unfinished != [0; 256]
}

/// Each marker that has a body, up to the end marker. Coded data and stray bytes are passed over.
fn segments(mut rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let is_marker = |pair: &[u8; 2]| matches!(pair, [0xff, 0xc0..=0xcf | 0xd9..=0xfe]);
        let start = rest.array_windows().position(is_marker)?;
        let &[_, marker, high, low] = rest[start..].first_chunk()?;
        let len = usize::from(u16::from_be_bytes([high, low])).checked_sub(2)?;
        let body;
        (body, rest) = rest[start + 4..].split_at_checked(len)?;
        (marker != END_MARKER[1]).then_some((marker, body))
    })
}

struct Stream<'a> {
    decoder: JpegDecoder<ZCursor<Cow<'a, [u8]>>>,
    width: usize,
    /// A row, for the colour spaces that the decoder turns only into RGB.
    rgb: Option<Vec<u8>>,
}

impl Rows for Stream<'_> {
    fn read(&mut self, rgba: &mut [u8]) -> Result<(), Error> {
        let mut session = self.decoder.scanline_output();
        let mut fill = |mut rest: &mut [u8], stride: usize| {
            while !rest.is_empty() {
                match session.read_scanlines(rest, stride).map_err(explain)? {
                    ScanlineReadStatus::RowsProcessed { rows: rows @ 1.. } => {
                        rest = &mut rest[rows * stride..];
                    }
                    _ => return Err(CUT_OFF),
                }
            }
            Ok(())
        };
        let Some(rgb) = &mut self.rgb else { return fill(rgba, 4 * self.width) };
        rgb.resize(3 * self.width, 0);
        for out in rgba.chunks_exact_mut(4 * self.width) {
            fill(rgb, 3 * self.width)?;
            Layout::bytes(3).widen(rgb, out);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
        match self.decoder.scanline_output().finish().map_err(explain)? {
            ScanlineStatus::Complete => Ok(()),
            _ => Err(CUT_OFF),
        }
    }
}

fn explain(error: DecodeErrors) -> Error {
    match error {
        _ if error.is_recoverable_eof() => CUT_OFF,
        DecodeErrors::FormatStatic(cause) if cause.starts_with("Premature") => CUT_OFF,
        DecodeErrors::FormatStatic(cause) => Error::damaged(Kind::Jpeg, cause),
        other => Error::damaged(Kind::Jpeg, other),
    }
}
