use lysa_texture_format::ColorSpace;

use super::texels::{Texel, decode_block};
use crate::block::Block;
use crate::error::Error;

/// Decodes tight rows of blocks to RGBA8. The blocks are the same in both colour spaces, but
/// decoders round them differently. sRGB pixels stay sRGB-encoded.
///
/// # Errors
///
/// Fails if either buffer has the wrong length, or at the first block that is not legal LDR ASTC.
pub fn decode_into(
    blocks: &[u8],
    width: u32,
    height: u32,
    block: Block,
    color_space: ColorSpace,
    rgba: &mut [u8],
) -> Result<(), Error> {
    block.check(rgba, width, height, blocks)?;
    let (side, width, height) = (block.side(), width as usize, height as usize);
    let (pixels, mut texels) = (rgba.as_chunks_mut().0, [Texel::default(); 64]);
    for (number, bytes) in blocks.as_chunks().0.iter().enumerate() {
        let (x, y) = (number % width.div_ceil(side) * side, number / width.div_ceil(side) * side);
        decode_block(
            u128::from_le_bytes(*bytes),
            side,
            color_space == ColorSpace::Srgb,
            &mut texels,
        )
        .ok_or(Error::IllegalBlock { x, y })?;
        let run = side.min(width - x);
        for (row, texels) in (y..height).zip(texels.chunks(side).take(side)) {
            pixels[row * width + x..][..run].copy_from_slice(&texels[..run]);
        }
    }
    Ok(())
}
