use alloc::boxed::Box;

use structured_zstd::decoding::errors::FrameDecoderError;
use structured_zstd::decoding::{ContentChecksum, FrameDecoder};

use crate::error::Error;

/// Boxed, as the decoder holds its tables inline.
#[derive(Default)]
pub(super) struct Backend(Option<Box<FrameDecoder>>);

impl Backend {
    pub fn decompress(
        &mut self,
        stored: &[u8],
        output: &mut [u8],
        max_window: u64,
    ) -> Result<usize, Error> {
        let decoder = self.0.get_or_insert_default();
        decoder.set_content_checksum(ContentChecksum::Verify);
        let outcome = decoder
            .set_max_window_size(max_window)
            .and_then(|()| decoder.decode_all(stored, output));
        outcome.map_err(|error| {
            // A frame left half done would stand in the way of the next.
            self.0 = None;
            match error {
                FrameDecoderError::TargetTooSmall => Error::WrongLength,
                _ => Error::Zstandard,
            }
        })
    }
}
