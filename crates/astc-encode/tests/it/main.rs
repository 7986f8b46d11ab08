//! The encoder and the decoder, against two decoders of other people.

mod decoding;
mod encoding;

use astc_decode::{Footprint, astc_decode_block};
use astc_encode::Block;

/// Another's decoding of an image, or `None` if it finds an illegal block.
fn decoded_by_peer(blocks: &[u8], width: usize, height: usize, block: Block) -> Option<Vec<u8>> {
    let (side, mut rgba) = (block.side(), vec![0; width * height * 4]);
    for (number, bytes) in blocks.as_chunks().0.iter().enumerate() {
        let (left, top) =
            (number % width.div_ceil(side) * side, number / width.div_ceil(side) * side);
        let put = |x: u32, y: u32, pixel: [u8; 4]| {
            let (x, y) = (left + x as usize, top + y as usize);
            if x < width && y < height {
                rgba[(y * width + x) * 4..][..4].copy_from_slice(&pixel);
            }
        };
        astc_decode_block(bytes, Footprint::new(side as u32, side as u32), put).then_some(())?;
    }
    Some(rgba)
}

fn greatest_difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}
