//! What tells the two BC1 formats apart.

/// Whether any texel of these BC1 blocks has the fourth colour of a three-colour block.
///
/// That colour is transparent in BC1 with alpha and black in BC1 without it. Blocks that never use
/// it mean the same in both.
pub fn bc1_has_holes(blocks: &[u8]) -> bool {
    let holes = |block: &[u8; 8]| {
        let block = u64::from_le_bytes(*block);
        let indices = (block >> 32) as u32;
        let has_three_colours = block as u16 <= (block >> 16) as u16;
        if has_three_colours { indices & (indices >> 1) & 0x5555_5555 } else { 0 }
    };
    // Without an early exit within a run, the loop vectorises.
    blocks.as_chunks().0.chunks(512).any(|run| run.iter().fold(0, |all, b| all | holes(b)) != 0)
}
