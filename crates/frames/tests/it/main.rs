//! Tests of the public interface.

mod damage;
mod round_trip;
mod samples;
mod zstd;

use lysa_frames::{Decoder, Error};

fn decode(stored: &[u8], len: usize) -> Result<Vec<u8>, Error> {
    let mut content = vec![0xaa; len];
    Decoder::new().decode(stored, &mut content).map(|()| content)
}
