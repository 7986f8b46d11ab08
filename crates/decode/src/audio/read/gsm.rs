//! GSM 6.10 as WAV holds it, decoded by `oxideav-gsm`: one channel, in blocks of two GSM frames.

use oxideav_gsm::bitstream::{MSGSM_BLOCK_LEN, MSGSM_BLOCK_SAMPLES, UnpackedFrame};
use oxideav_gsm::decoder::DecoderState;

use super::track::{Blocks, Header, Track};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::error::bail;
use crate::{Bytes, Error, Result};

const BLOCK_FRAMES: u64 = MSGSM_BLOCK_SAMPLES as u64;

struct Gsm {
    header: Header,
    data: Bytes,
    frames: u64,
}

/// `frames` turns the frames that the blocks hold, and those of one block, into the ones to play.
pub(super) fn open(
    data: Bytes,
    layout: Layout,
    warnings: Vec<String>,
    frames: impl FnOnce(u64, u64) -> u64,
) -> Result<Box<dyn Track>> {
    if layout.channels != 1 {
        bail!(Invalid, "GSM has one channel, but the WAV header gives {}", layout.channels);
    }
    let frames = frames((data.len() / MSGSM_BLOCK_LEN) as u64 * BLOCK_FRAMES, BLOCK_FRAMES);
    let (codec, format) = (Codec::Gsm, SampleFormat::I16);
    let header = Header { layout, codec, format, comments: Vec::new(), warnings };
    Ok(Box::new(Gsm { header, data, frames }))
}

impl Track for Gsm {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.frames)
    }

    /// Starts at 0, as the filters never quite forget.
    fn blocks_from(&self, _: u64) -> Result<Box<dyn Blocks>> {
        let (rest, state) = (self.data.clone(), DecoderState::new());
        Ok(Box::new(Decoder { rest, state, start: 0, end: self.frames }))
    }
}

struct Decoder {
    rest: Bytes,
    state: DecoderState,
    /// The frames in `rest`.
    start: u64,
    end: u64,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let start = self.start;
        if start >= self.end {
            return Ok(None);
        }
        self.start += BLOCK_FRAMES;
        let (first, second) = UnpackedFrame::pair_from_msgsm_block(
            &self.rest.split_to(MSGSM_BLOCK_LEN),
        )
        .map_err(|cause| Error::invalid(format_args!("the GSM data is damaged: {cause}")))?;
        let samples = [first, second].map(|frame| self.state.decode_frame(&frame));
        let heard = &samples.as_flattened()[..BLOCK_FRAMES.min(self.end - start) as usize];
        block.clear();
        block.extend(heard.iter().map(|&sample| f32::from(sample) / 32_768.0));
        Ok(Some(start))
    }
}
