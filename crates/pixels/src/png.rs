//! PNG, streamed unless it is interlaced.

use std::io::{Cursor, ErrorKind};

use png::{BitDepth, Decoder, DecodingError, Transformations};

use crate::rows::{self, Layout, Opened, Rows};
use crate::{Error, Info, Kind};

const SIGNATURE_LEN: usize = 8;
/// The most bytes that Deflate can make of one.
const BEST_DEFLATE_RATIO: u64 = 1032;

pub(crate) fn open(file: &[u8]) -> Opened<'_> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    if ends_inside_a_chunk(file) {
        return Err(Error::CutOff(Kind::Png));
    }
    let most_pixels = file.len() as u64 * BEST_DEFLATE_RATIO * 8 / header.bits_per_pixel() as u64;
    let (width, height) = header.size();
    let info = Info { kind: Kind::Png, width, height, has_alpha: false }.checked(most_pixels)?;

    let mut reader = decoder.read_info().map_err(explain)?;
    let (color_type, depth) = reader.output_color_type();
    let layout = Layout { channels: color_type.samples(), wide: depth == BitDepth::Sixteen };
    let info = Info { has_alpha: matches!(layout.channels, 2 | 4), ..info };
    if reader
        .info()
        .frame_control
        .is_some_and(|frame| (frame.width, frame.height) != (width, height))
    {
        return Err(Error::damaged(Kind::Png, "its first frame is not the size of the image"));
    }
    if !reader.info().interlaced {
        return Ok((info, Box::new(Stream { reader, layout, width: width as usize })));
    }
    let decode = move || {
        let mut stored = rows::zeroed(info.pixel_count() * layout.pixel_len(), info)?;
        reader.next_frame(&mut stored).map_err(explain)?;
        Ok(stored)
    };
    Ok((info, rows::whole(layout, decode)))
}

/// Decoding would find such a cut too, but only after all the work.
fn ends_inside_a_chunk(file: &[u8]) -> bool {
    let mut rest = file.get(SIGNATURE_LEN..);
    while let Some(&[a, b, c, d, ref after_length @ ..]) = rest {
        if after_length.starts_with(b"IEND") {
            return false;
        }
        // The name and the checksum are not counted in the length.
        rest = after_length.get((u32::from_be_bytes([a, b, c, d]) as usize).saturating_add(8)..);
    }
    rest != Some(&[])
}

struct Stream<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    layout: Layout,
    width: usize,
}

impl Rows for Stream<'_> {
    fn read(&mut self, rgba: &mut [u8]) -> Result<(), Error> {
        for out in rgba.chunks_exact_mut(4 * self.width) {
            let row = if self.layout == Layout::RGBA8 {
                self.reader.read_row(out).map(|row| row.map(drop))
            } else {
                self.reader.next_row().map(|row| row.map(|row| self.layout.widen(row.data(), out)))
            };
            row.map_err(explain)?.ok_or(Error::CutOff(Kind::Png))?;
        }
        Ok(())
    }

    /// Asking for one more row reads the last checksum.
    fn finish(&mut self) -> Result<(), Error> {
        self.reader.next_row().map(drop).map_err(explain)
    }
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            Error::CutOff(Kind::Png)
        }
        other => Error::damaged(Kind::Png, other),
    }
}
