//! Supercompressed levels, whose length is known and capped.

use std::format;
use std::io::Read;
use std::string::String;
use std::vec::Vec;

use ruzstd::decoding::StreamingDecoder;

pub(super) fn zlib(stored: &[u8], length: usize) -> Result<Vec<u8>, String> {
    exactly(flate2::bufread::ZlibDecoder::new(stored), length)
}

pub(super) fn zstd(stored: &[u8], length: usize) -> Result<Vec<u8>, String> {
    // Zstandard's levels up to 19 use windows of at most 8 MiB, whatever the content's size.
    let window = (length as u64).next_power_of_two().max(8 << 20);
    let inflate = || {
        let mut stream =
            StreamingDecoder::new_with_max_window_size(stored, window).map_err(damaged)?;
        let bytes = exactly(&mut stream, length)?;
        let frame = stream.into_frame_decoder();
        let sums = frame.get_checksum_from_data().zip(frame.get_calculated_checksum());
        if sums.is_some_and(|(stored, calculated)| stored != calculated) {
            return Err(damaged("its checksum does not match"));
        }
        Ok(bytes)
    };
    lysa_contain::contain(inflate).map_err(damaged)?
}

/// Memory grows with the bytes that arrive, so a header that lies about `length` costs nothing.
fn exactly(stream: impl Read, length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match stream.take(length as u64 + 1).read_to_end(&mut bytes).map_err(damaged)? {
        found if found > length => Err(format!("it holds more than the {length} bytes expected")),
        found if found < length => Err(format!("it holds {found} bytes, not {length}")),
        _ => {
            bytes.shrink_to_fit();
            Ok(bytes)
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the compressed data is damaged: {cause}")
}
