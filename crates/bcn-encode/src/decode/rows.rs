//! The check of a buffer of blocks against an image's size, and the walk through it.

use crate::Error;

/// Rows of blocks that are known to cover an image.
pub(super) struct Rows<'a> {
    blocks: &'a [u8],
    block_bytes: usize,
    pitch: usize,
    width: usize,
}

impl<'a> Rows<'a> {
    /// Without a `row_pitch`, `blocks` must have exactly the image's length.
    pub fn new(
        blocks: &'a [u8],
        block_bytes: usize,
        row_pitch: Option<usize>,
        width: u32,
        height: u32,
    ) -> Result<Self, Error> {
        let row = (width.div_ceil(4) as usize).saturating_mul(block_bytes);
        let pitch = row_pitch.unwrap_or(row);
        if pitch < row {
            return Err(Error::RowPitch { pitch, row });
        }
        let expected = match (height.div_ceil(4) as usize).checked_sub(1) {
            Some(padded_rows) => pitch.saturating_mul(padded_rows).saturating_add(row),
            None => 0,
        };
        let actual = blocks.len();
        if actual < expected || (actual > expected && row_pitch.is_none()) {
            return Err(Error::BlockLength { expected, actual });
        }
        Ok(Self { blocks, block_bytes, pitch, width: width as usize })
    }

    /// Fills `pixels`, which must be as many as the image has.
    pub fn decode<P: Copy>(&self, pixels: &mut [P], decode_block: impl Fn(&[u8]) -> [P; 16]) {
        let Self { blocks, block_bytes, pitch, width } = *self;
        if pixels.is_empty() {
            return;
        }
        for (strip, block_row) in pixels.chunks_mut(4 * width).zip(blocks.chunks(pitch)) {
            for (x, block) in (0..width).step_by(4).zip(block_row.chunks_exact(block_bytes)) {
                let texels = decode_block(block);
                let columns = (width - x).min(4);
                for (row, texels) in strip.chunks_exact_mut(width).zip(texels.chunks_exact(4)) {
                    row[x..x + columns].copy_from_slice(&texels[..columns]);
                }
            }
        }
    }
}
