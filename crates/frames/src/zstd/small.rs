use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::io::Read;

use crate::error::Error;

#[derive(Default)]
pub(crate) struct Backend(FrameDecoder);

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

// Wherever the tests of the public interface run, the fast decoder has taken this one's place.
#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;
    use crate::zstd::compress;

    fn content() -> Vec<u8> {
        (0..3000_u32).flat_map(|at| (at * at / 97 % 700).to_le_bytes()).collect()
    }

    #[test]
    fn lengths_windows_and_checksums_are_held_to() {
        let (content, mut backend) = (content(), Backend::default());
        let (mut stored, mut output) = (compress(&content), vec![0; content.len()]);
        assert_eq!(backend.decompress(&stored, &mut output[1..], 1 << 20), Err(Error::WrongLength));
        assert_eq!(backend.decompress(&stored, &mut output, 1 << 10), Err(Error::Zstandard));

        const HAS_CHECKSUM: u8 = 4;
        stored[4] |= HAS_CHECKSUM;
        stored.extend((crate::hash(&content) as u32).to_le_bytes());
        assert_eq!(backend.decompress(&stored, &mut output, 1 << 20), Ok(content.len()));
        assert_eq!(output, content);
        *stored.last_mut().unwrap() ^= 1;
        assert_eq!(backend.decompress(&stored, &mut output, 1 << 20), Err(Error::Zstandard));
    }

    #[test]
    fn damaged_data_never_panics() {
        let (stored, mut rng) = (compress(&content()), fastrand::Rng::with_seed(1));
        let (mut backend, mut output) = (Backend::default(), vec![0; 20_000]);
        let refused = (0..5000).filter(|_| {
            let mut damaged = stored.clone();
            let reach = [20, 200, stored.len()][rng.usize(..3)];
            (0..rng.usize(1..4)).for_each(|_| damaged[rng.usize(..reach)] = rng.u8(..));
            backend.decompress(&damaged, &mut output, 1 << 20).is_err()
        });
        assert!(refused.count() > 2500);
    }
}
