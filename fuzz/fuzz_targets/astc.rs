//! ASTC blocks of every size, in images whose sides need not be whole blocks.

#![no_main]

use astc_encode::{Block, ColorSpace, Quality, decode_into, encode_into};
use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| {
    let Some((&[choice, width, height], data)) = data.split_first_chunk() else { return };
    let block = Block::ALL[usize::from(choice) % Block::ALL.len()];
    let space = if choice & 4 == 0 { ColorSpace::Linear } else { ColorSpace::Srgb };
    let (width, height) = (u32::from(width % 20), u32::from(height % 20));
    let mut rgba = vec![0; (4 * width * height) as usize];

    // One illegal block ends an image, so each is also tried alone.
    for bytes in data.chunks(16) {
        ok(decode_into(bytes, 3, 2, block, space, &mut [0; 3 * 2 * 4]));
    }
    let blocks = &data[..block.encoded_len(width, height).min(data.len())];
    ok(decode_into(blocks, width, height, block, space, &mut rgba));

    // Whatever the pixels, the encoder's blocks are legal.
    if let Some(pixels) = data.get(..rgba.len()) {
        let mut blocks = vec![0; block.encoded_len(width, height)];
        encode_into(pixels, width, height, block, Quality::Balanced, &mut blocks).unwrap();
        decode_into(&blocks, width, height, block, space, &mut rgba).unwrap();
    }
});
