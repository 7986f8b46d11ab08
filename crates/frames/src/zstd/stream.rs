use std::io::{self, Read};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::decompress::MAX_WINDOW;
use crate::error::Error;

/// Reads the content of one Zstandard frame, in memory for its window: at most 128 MiB.
///
/// If the frame has a checksum, the read after the last byte checks it.
pub struct Stream<R> {
    stored: R,
    decoder: FrameDecoder,
    has_started: bool,
}

impl<R: Read> Stream<R> {
    /// Reads nothing until it is read from.
    pub fn new(stored: R) -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(MAX_WINDOW);
        Self { stored, decoder, has_started: false }
    }
}

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let decoder = &mut self.decoder;
        let stored: &mut dyn Read = &mut self.stored;
        fill(decoder, stored, &mut self.has_started)?;
        decoder.read(buffer)
    }
}

/// Decodes until there is something to read, or the frame has ended well.
fn fill(
    decoder: &mut FrameDecoder,
    stored: &mut dyn Read,
    has_started: &mut bool,
) -> io::Result<()> {
    let invalid = |cause| {
        io::Error::new(io::ErrorKind::InvalidData, std::format!("{}: {cause}", Error::Zstandard))
    };
    if !*has_started {
        decoder.reset(&mut *stored).map_err(invalid)?;
        *has_started = true;
    }
    while decoder.can_collect() == 0 && !decoder.is_finished() {
        decoder
            .decode_blocks(&mut *stored, BlockDecodingStrategy::UptoBlocks(1))
            .map_err(invalid)?;
    }
    let recorded = decoder.get_checksum_from_data().filter(|_| decoder.can_collect() == 0);
    match recorded.is_some() && recorded != decoder.get_calculated_checksum() {
        true => Err(io::Error::new(io::ErrorKind::InvalidData, Error::Zstandard)),
        false => Ok(()),
    }
}
