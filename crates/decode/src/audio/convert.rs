//! Changing the channel count and sample rate of audio that arrives in blocks.

use std::f32::consts::FRAC_1_SQRT_2;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};

use super::layout::Layout;
use crate::{Error, ErrorKind, Result};

pub(super) struct Converter {
    /// For each output channel, the weight of each input channel.
    weights: Option<Vec<Vec<f32>>>,
    resampler: Option<Resampler>,
}

impl Converter {
    pub(super) fn new(from: Layout, to: Layout) -> Result<Self> {
        let needs_resampling = from.sample_rate != to.sample_rate;
        Ok(Self {
            weights: (from.channels != to.channels).then(|| weights(from.channels, to.channels)),
            resampler: needs_resampling
                .then(|| Resampler::new(from.sample_rate, to))
                .transpose()?,
        })
    }

    /// Appends to `output` as much as `block` completes.
    pub(super) fn push(&mut self, block: &[f32], output: &mut Vec<f32>) -> Result<()> {
        let mixed = self.resampler.as_mut().map_or(&mut *output, |next| &mut next.waiting);
        match &self.weights {
            None => mixed.extend_from_slice(block),
            Some(rows) => {
                for frame in block.chunks_exact(rows[0].len()) {
                    let mix =
                        |row: &Vec<f32>| row.iter().zip(frame).map(|(a, b)| a * b).sum::<f32>();
                    mixed.extend(rows.iter().map(mix));
                }
            }
        }
        self.resampler.as_mut().map_or(Ok(()), |resampler| resampler.drain(output))
    }

    /// Appends what is still held back.
    pub(super) fn finish(&mut self, output: &mut Vec<f32>) -> Result<()> {
        self.resampler.as_mut().map_or(Ok(()), |resampler| resampler.finish(output))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Left,
    Right,
    Centre,
    LowFrequency,
    BackLeft,
    BackRight,
    BackCentre,
    SideLeft,
    SideRight,
}

/// The usual speakers for a channel count. Channels past the eighth have none.
fn speakers(channels: u16) -> &'static [Speaker] {
    use Speaker::*;
    match channels {
        1 => &[Centre],
        2 => &[Left, Right],
        3 => &[Left, Right, Centre],
        4 => &[Left, Right, BackLeft, BackRight],
        5 => &[Left, Right, Centre, BackLeft, BackRight],
        6 => &[Left, Right, Centre, LowFrequency, BackLeft, BackRight],
        7 => &[Left, Right, Centre, LowFrequency, BackCentre, SideLeft, SideRight],
        _ => &[Left, Right, Centre, LowFrequency, BackLeft, BackRight, SideLeft, SideRight],
    }
}

/// A speaker that the output has keeps its channel; the others fold into left and right.
fn weights(from: u16, to: u16) -> Vec<Vec<f32>> {
    use Speaker::*;
    let mut rows = vec![vec![0.0; from.into()]; to.into()];
    for (column, speaker) in speakers(from).iter().enumerate() {
        let fold = match speaker {
            _ if from == 1 => [1.0, 1.0],
            Left => [1.0, 0.0],
            Right => [0.0, 1.0],
            Centre => [FRAC_1_SQRT_2, FRAC_1_SQRT_2],
            LowFrequency => [0.0, 0.0],
            BackLeft | SideLeft => [FRAC_1_SQRT_2, 0.0],
            BackRight | SideRight => [0.0, FRAC_1_SQRT_2],
            BackCentre => [0.5, 0.5],
        };
        match speakers(to).iter().position(|other| other == speaker) {
            _ if to == 1 => rows[0][column] = fold[0] + fold[1],
            Some(row) if from > 1 => rows[row][column] = 1.0,
            _ => [rows[0][column], rows[1][column]] = fold,
        }
    }
    // One factor for all channels avoids clipping and keeps their balance.
    let loudest = rows.iter().map(|row| row.iter().sum::<f32>()).fold(1.0, f32::max);
    rows.iter_mut().flatten().for_each(|weight| *weight /= loudest);
    rows
}

/// Rubato's resampler, without its start-up delay and ending at an exact length.
struct Resampler {
    fft: Fft<f32>,
    from_rate: u32,
    to: Layout,
    waiting: Vec<f32>,
    chunk: Vec<f32>,
    delay_left: usize,
    frames_in: u64,
    frames_out: u64,
}

impl Resampler {
    fn new(from_rate: u32, to: Layout) -> Result<Self> {
        let (from, rate) = (from_rate as usize, to.sample_rate as usize);
        let channels = usize::from(to.channels);
        // The delay is half a transform, so only an even number of periods leaves whole frames.
        let divisor = num_integer::gcd(from, rate);
        let periods = 512usize.div_ceil(from.min(rate) / divisor).next_multiple_of(2);
        let (frames, window) = (periods * (from / divisor), WindowFunction::BlackmanHarris2);
        let fft = Fft::new_custom(from, rate, frames, 1, channels, window, FixedSync::Input)
            .map_err(failed)?;
        Ok(Self {
            chunk: vec![0.0; fft.output_frames_max() * channels],
            delay_left: fft.output_delay(),
            fft,
            from_rate,
            to,
            waiting: Vec::new(),
            frames_in: 0,
            frames_out: 0,
        })
    }

    fn drain(&mut self, output: &mut Vec<f32>) -> Result<()> {
        let channels = usize::from(self.to.channels);
        let chunk_frames = self.fft.input_frames_next();
        let chunks = self.waiting.chunks_exact(chunk_frames * channels);
        let used = self.waiting.len() - chunks.remainder().len();
        for input in chunks {
            let room = self.chunk.len() / channels;
            let input = InterleavedSlice::new(input, channels, chunk_frames).map_err(failed)?;
            let mut chunk =
                InterleavedSlice::new_mut(&mut self.chunk, channels, room).map_err(failed)?;
            let (_, frames) =
                self.fft.process_into_buffer(&input, &mut chunk, None).map_err(failed)?;
            let delay = self.delay_left.min(frames);
            self.delay_left -= delay;
            output.extend_from_slice(&self.chunk[delay * channels..frames * channels]);
            self.frames_in += chunk_frames as u64;
            self.frames_out += (frames - delay) as u64;
        }
        self.waiting.drain(..used);
        Ok(())
    }

    fn finish(&mut self, output: &mut Vec<f32>) -> Result<()> {
        let channels = usize::from(self.to.channels);
        let frames_in = self.frames_in + (self.waiting.len() / channels) as u64;
        let wanted = (frames_in * u64::from(self.to.sample_rate)).div_ceil(self.from_rate.into());
        let length = output.len() + wanted.saturating_sub(self.frames_out) as usize * channels;
        while output.len() < length {
            self.waiting.resize(self.fft.input_frames_next() * channels, 0.0);
            self.drain(output)?;
        }
        output.truncate(length);
        Ok(())
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, format_args!("the audio cannot be resampled: {cause}"))
}
