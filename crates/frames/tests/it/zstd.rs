use std::io::Read;

use lysa_frames::Error;
use lysa_frames::zstd::{Decompressor, Stream, compress};

const TEXT: &[u8] = b"to be or not to be, to be or not to be, to be or not to be\n";

/// `TEXT` as the reference program, zstd, compressed it from a pipe: with a checksum and no length.
const REFERENCE: &[u8] = b"\x28\xb5\x2f\xfd\x04X\xed\x00\x00\xa0to be or not to be,\x0a\x02\x00\x37\x07\x28\xac\x84\x01\xc6\x95\xb5\xfd";

fn stream(stored: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut content = Vec::new();
    Stream::new(stored).read_to_end(&mut content).map(|_| content)
}

#[test]
fn the_reference_programs_frame_is_read_and_its_checksum_checked() {
    let (mut decompressor, len) = (Decompressor::new(), TEXT.len() as u64);
    let mut damaged = REFERENCE.to_vec();
    damaged[12] ^= 1;
    assert_eq!(decompressor.decompress_to_vec(&damaged, len), Err(Error::Zstandard));
    assert_eq!(decompressor.decompress_to_vec(REFERENCE, len).unwrap(), TEXT);
    assert_eq!(stream(REFERENCE).unwrap(), TEXT);
    assert!(stream(&damaged).is_err() && stream(&REFERENCE[..20]).is_err());
}

#[test]
fn a_long_frame_streams() {
    let content: Vec<u8> = (0..200_000_u32).flat_map(|at| (at / 7).to_le_bytes()).collect();
    assert!(stream(&compress(&content)).unwrap() == content);
}

#[test]
fn an_impossible_length_is_refused_before_memory_is_taken() {
    let outcome = Decompressor::new().decompress_to_vec(REFERENCE, 1 << 40);
    assert_eq!(outcome, Err(Error::WrongLength));
}
