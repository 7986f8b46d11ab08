/// Why an image could not be encoded or decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pixel buffer does not hold exactly four bytes for each pixel.
    #[error("a {width}x{height} image needs 4 bytes a pixel, but the buffer has {actual} bytes")]
    PixelLength {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
        /// The buffer's length.
        actual: usize,
    },
    /// The block buffer does not have the image's encoded length.
    #[error("the image takes {expected} bytes of blocks, but the buffer has {actual}")]
    BlockLength {
        /// The length that the image's size gives.
        expected: usize,
        /// The buffer's length.
        actual: usize,
    },
    /// A block breaks the format's rules, or holds HDR colours. A GPU would show it in magenta.
    #[error("the block at pixel {x}, {y} is damaged, or is HDR")]
    IllegalBlock {
        /// The block's left edge.
        x: usize,
        /// The block's top edge.
        y: usize,
    },
}
