//! What every container's reader offers.

use crate::Result;
use crate::audio::layout::{Codec, Layout, SampleFormat};

/// An audio file whose headers have been read. It has no position, so many may play it at once.
pub(in crate::audio) trait Track: Send + Sync {
    fn header(&self) -> &Header;

    /// Counts the frames without decoding them, and fails if some are missing.
    #[cfg_attr(not(feature = "music"), expect(dead_code, reason = "a sound is decoded whole"))]
    fn count_frames(&self, warnings: &mut Vec<String>) -> Result<u64>;

    /// Starts to decode at `frame` or before it. The samples from `frame` on are those of a decoder
    /// that started at 0: exactly, or as near as Opus comes.
    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>>;
}

#[cfg_attr(not(feature = "music"), expect(dead_code, reason = "only music has a codec and a loop"))]
pub(in crate::audio) struct Header {
    pub layout: Layout,
    pub codec: Codec,
    /// The narrowest format that holds the file's samples.
    pub format: SampleFormat,
    /// Vorbis comments, as keys and values.
    pub comments: Vec<(String, String)>,
    /// The flaws that were mended.
    pub warnings: Vec<String>,
}

/// A decoder on its way through a [`Track`].
pub(in crate::audio) trait Blocks: Send + Sync {
    /// Replaces `block` with the next interleaved frames, which may be none, and returns the number
    /// of the first. `None` is the end.
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>>;

    /// The flaws that were mended on the way here.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
