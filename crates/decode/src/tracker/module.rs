//! A module's score and instruments, from xmrs's parse of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use lysa_vfs::Vfs;
use xmrs::prelude as parsed;

use super::extents::{self, Format};
use crate::error::contain;
use crate::{Bytes, Error, Result};

/// A song and its instruments. Effects and envelopes stay in [`encoded`](Self::encoded).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The file format.
    pub format: Format,
    /// The song's name.
    pub title: String,
    /// The number of channels, up to the last that is used.
    pub channels: usize,
    /// Ticks in a row, at the start.
    pub speed: usize,
    /// Beats in a minute, at the start.
    pub tempo: usize,
    /// How long it plays before it ends or repeats.
    pub duration: Duration,
    /// The patterns in the order of play, with jumps followed.
    pub order: Vec<usize>,
    /// By pattern, the notes that are played, row by row.
    pub patterns: BTreeMap<usize, Vec<Note>>,
    /// The instruments.
    pub instruments: Vec<Instrument>,
    /// The whole file, to hand to a player.
    pub encoded: Bytes,
}

/// The start of a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// Its row in the pattern.
    pub row: usize,
    /// Its channel.
    pub channel: usize,
    /// Semitones above C-0.
    pub pitch: u8,
    /// The index of its instrument.
    pub instrument: Option<usize>,
}

/// An instrument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instrument {
    /// Its name.
    pub name: String,
    /// Its samples. A synthesised or MIDI instrument has none.
    pub samples: Vec<Sample>,
}

/// A recording that an instrument plays.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// Its name.
    pub name: String,
    /// 1 or 2.
    pub channels: usize,
    /// Interleaved PCM, with 8-bit samples widened. Instruments may share it.
    pub pcm: Arc<[i16]>,
    /// The frames that repeat while a note lasts.
    pub loop_frames: Option<Range<usize>>,
    /// Whether the loop goes back and forth.
    pub ping_pong: bool,
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sample({:?}, {} values, loop {:?})", self.name, self.pcm.len(), self.loop_frames)
    }
}

impl Module {
    /// Reads a module file as [`decode`](Self::decode) does.
    pub fn load(vfs: &Vfs, name: &str) -> Result<Self> {
        crate::load_with(vfs, name, |file, _| Self::decode(file))
    }

    /// Parses a module, told by content, after checking that all its patterns and samples are there.
    pub fn decode(file: Bytes) -> Result<Self> {
        let format = extents::check(&file)?;
        let parse = match format {
            Format::Mod => parsed::Module::load_mod,
            Format::S3m => parsed::Module::load_s3m,
            Format::Xm => parsed::Module::load_xm,
            Format::It => parsed::Module::load_it,
        };
        contain("tracker module", || {
            let module = parse(&file).map_err(|cause| {
                Error::invalid(format_args!("the tracker module is damaged: {cause}"))
            })?;
            let (order, patterns) = score(&module);
            Ok(Self {
                format,
                channels: module.get_num_channels(),
                speed: module.default_tempo,
                tempo: module.default_bpm,
                duration: xmrs::core::duration::compute_duration(&module, 0),
                order,
                patterns,
                instruments: instruments(&module),
                title: module.name,
                encoded: file.clone(),
            })
        })
    }
}

fn score(module: &parsed::Module) -> (Vec<usize>, BTreeMap<usize, Vec<Note>>) {
    let rows: Vec<_> = module.timeline_map.entries.iter().filter(|row| row.song == 0).collect();
    let visits = rows.chunk_by(|a, b| a.order_idx == b.order_idx);
    let order = visits.map(|visit| visit[0].pattern_idx as usize).collect();
    let played: BTreeSet<_> =
        rows.iter().map(|row| (row.pattern_idx as usize, row.row_idx as usize)).collect();
    let mut patterns = BTreeMap::<_, Vec<_>>::new();
    for (pattern, row) in played {
        let cells = module.row_at(0, pattern, row).into_iter().enumerate();
        patterns.entry(pattern).or_default().extend(cells.filter_map(
            |(channel, (cell, instrument))| {
                Some(Note { row, channel, pitch: cell.event.pitch()? as u8, instrument })
            },
        ));
    }
    (order, patterns)
}

fn instruments(module: &parsed::Module) -> Vec<Instrument> {
    let mut widened = BTreeMap::new();
    let convert = |instrument: &parsed::Instrument| {
        let samples = match &instrument.instr_type {
            parsed::InstrumentType::Default(sampled) => &sampled.sample[..],
            _ => &[],
        };
        let samples = samples.iter().flatten().filter_map(|source| sample(source, &mut widened));
        Instrument { name: instrument.name.clone(), samples: samples.collect() }
    };
    module.instrument.iter().map(convert).collect()
}

/// `widened` has the 8-bit samples converted so far, by address, so that shared ones stay shared.
fn sample(
    source: &parsed::Sample,
    widened: &mut BTreeMap<*const i8, Arc<[i16]>>,
) -> Option<Sample> {
    use parsed::SampleDataType::{Mono8, Mono16, Stereo8, Stereo16, StereoFloat};

    let mut widen = |pcm: &[i8]| {
        let convert = || pcm.iter().map(|&value| i16::from(value) << 8).collect();
        widened.entry(pcm.as_ptr()).or_insert_with(convert).clone()
    };
    let (channels, pcm) = match source.data.as_ref()? {
        Mono8(pcm) => (1, widen(pcm)),
        Stereo8(pcm) => (2, widen(pcm)),
        Mono16(pcm) => (1, pcm.clone()),
        Stereo16(pcm) => (2, pcm.clone()),
        StereoFloat(pcm) => (2, pcm.iter().map(|value| (value * 32_768.0) as i16).collect()),
    };
    let start = source.loop_start as usize;
    let frames = start..start.saturating_add(source.loop_length as usize).min(pcm.len() / channels);
    let loops = !matches!(source.loop_flag, parsed::LoopType::No) && !frames.is_empty();
    (!pcm.is_empty()).then(|| Sample {
        name: source.name.clone(),
        channels,
        pcm,
        loop_frames: loops.then_some(frames),
        ping_pong: matches!(source.loop_flag, parsed::LoopType::PingPong),
    })
}
