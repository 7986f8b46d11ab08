use crate::error::Error;

/// The pixels that share 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Block {
    /// 8 bits a pixel, like BC7.
    B4x4,
    /// 5.12 bits a pixel.
    B5x5,
    /// 3.56 bits a pixel.
    B6x6,
    /// 2 bits a pixel.
    B8x8,
}

impl Block {
    /// From the smallest up.
    pub const ALL: [Self; 4] = [Self::B4x4, Self::B5x5, Self::B6x6, Self::B8x8];

    /// The width and height in pixels.
    pub const fn side(self) -> usize {
        [4, 5, 6, 8][self as usize]
    }

    /// The size of an image with tight rows, or `usize::MAX` if no buffer could hold it.
    pub const fn encoded_len(self, width: u32, height: u32) -> usize {
        let across = (width as usize).div_ceil(self.side());
        across.saturating_mul((height as usize).div_ceil(self.side())).saturating_mul(16)
    }

    pub(crate) fn check(
        self,
        rgba: &[u8],
        width: u32,
        height: u32,
        blocks: &[u8],
    ) -> Result<(), Error> {
        if rgba.len() as u128 != u128::from(width) * u128::from(height) * 4 {
            return Err(Error::PixelLength { width, height, actual: rgba.len() });
        }
        match self.encoded_len(width, height) {
            expected if expected == blocks.len() => Ok(()),
            expected => Err(Error::BlockLength { expected, actual: blocks.len() }),
        }
    }
}
