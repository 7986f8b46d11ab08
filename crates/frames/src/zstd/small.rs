use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::io::Read;

use crate::error::Error;

#[derive(Default)]
pub(super) struct Backend(FrameDecoder);

impl Backend {
    /// The library's `decode_all` would leave checksums unchecked.
    pub fn decompress(
        &mut self,
        mut stored: &[u8],
        output: &mut [u8],
        max_window: u64,
    ) -> Result<usize, Error> {
        let (decoder, mut filled) = (&mut self.0, 0);
        decoder.set_max_window_size(max_window);
        while !stored.is_empty() {
            decoder.reset(&mut stored).map_err(|_| Error::Zstandard)?;
            while !decoder.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                decoder.decode_blocks(&mut stored, one_block).map_err(|_| Error::Zstandard)?;
                filled += decoder.read(&mut output[filled..]).map_err(|_| Error::Zstandard)?;
                if decoder.can_collect() > 0 {
                    return Err(Error::WrongLength);
                }
            }
            let recorded = decoder.get_checksum_from_data();
            if recorded.is_some() && recorded != decoder.get_calculated_checksum() {
                return Err(Error::Zstandard);
            }
        }
        Ok(filled)
    }
}
