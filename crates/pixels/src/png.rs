//! PNG, streamed unless it is interlaced.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use crate::error::Error;
use crate::flaw::Flaw;
use crate::info::Info;
use crate::kind::Kind;
use crate::png_chunks::{self, Mended};
use crate::rows::{self, Layout, Opened, Rows};

/// The most bytes that Deflate can make of one.
const BEST_DEFLATE_RATIO: u64 = 1032;

pub(crate) fn open(file: &[u8]) -> Result<Opened<'_>, Error> {
    let Mended { file, flaws } = png_chunks::mend(file)?;
    if flaws.contains(&Flaw::NoEnd(Kind::Png)) {
        open_sound(file.as_ref().into())?.try_out()?;
    }
    Ok(Opened { flaws, ..open_sound(file)? })
}

fn open_sound(file: Cow<'_, [u8]>) -> Result<Opened<'_>, Error> {
    let file_len = file.len() as u64;
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    // They were checked with the chunks.
    decoder.ignore_checksums(true);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let most_pixels = file_len * BEST_DEFLATE_RATIO * 8 / header.bits_per_pixel() as u64;
    let (width, height) = header.size();
    let info = Info::new(Kind::Png, (width, height), false).checked(most_pixels)?;

    let mut reader = decoder.read_info().map_err(explain)?;
    let is_indexed = reader.info().color_type == ColorType::Indexed;
    // The decoder would panic on it.
    if is_indexed && reader.info().palette.as_ref().is_some_and(|bytes| bytes.len() % 3 != 0) {
        return Err(Error::damaged(Kind::Png, "its palette ends within a colour"));
    }
    let (color_type, depth) = reader.output_color_type();
    let layout = Layout { channels: color_type.samples(), wide: depth == BitDepth::Sixteen };
    let info = Info { has_alpha: matches!(layout.channels, 2 | 4), ..info };
    if !reader.info().interlaced {
        return Ok(Opened::new(info, Box::new(Stream { reader, layout, width: width as usize })));
    }
    let decode = move || {
        let mut stored = rows::zeroed(info.pixel_count() * layout.pixel_len(), info)?;
        reader.next_frame(&mut stored).map_err(explain)?;
        Ok(stored)
    };
    Ok(Opened::new(info, rows::whole(layout, decode)))
}

struct Stream<'a> {
    reader: png::Reader<Cursor<Cow<'a, [u8]>>>,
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

    /// Asking for one more row reads to the end of the compressed data.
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
