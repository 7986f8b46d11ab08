//! Symphonia's readers, with the checks for a cut file that they leave to their caller.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_FLAC, CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3,
};
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

use super::codecs::restate;
use crate::audio::layout::Codec;
use crate::error::bail;
use crate::{Bytes, Result};

/// Frames decoded and dropped before a seek's target, so that MP3's bit reservoir is filled.
const PRE_ROLL: u64 = 16_384;

/// The packets of a file's audio track, each with its place in time.
pub(super) struct Packets {
    container: Box<dyn FormatReader>,
    pub parameters: AudioCodecParameters,
    track_id: u32,
    declared_frames: Option<u64>,
    padding: u64,
    /// The timestamp of frame 0, known from the first packet that has sound.
    origin: Option<i64>,
    /// The frame after the last packet; unknown just after a seek.
    pub position: Option<u64>,
}

impl Packets {
    pub fn open(file: Bytes) -> Result<Self> {
        let stream =
            MediaSourceStream::new(Box::new(Source(Cursor::new(file))), Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(restate)?;
        let track = container.default_track(TrackType::Audio);
        let Some((track, parameters)) =
            track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        else {
            bail!(Invalid, "the file has no audio track");
        };
        Ok(Self {
            parameters: parameters.clone(),
            track_id: track.id,
            declared_frames: track.num_frames,
            padding: track.padding.unwrap_or(0).into(),
            origin: None,
            position: Some(0),
            container,
        })
    }

    pub fn codec(&self) -> Codec {
        match self.parameters.codec {
            CODEC_ID_MP1 | CODEC_ID_MP2 | CODEC_ID_MP3 => Codec::Mp3,
            CODEC_ID_FLAC => Codec::Flac,
            _ => Codec::Pcm,
        }
    }

    pub fn comments(&mut self) -> Vec<(String, String)> {
        let mut metadata = self.container.metadata();
        let Some(revision) = metadata.skip_to_latest() else { return Vec::new() };
        let per_track = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
        let tags = revision.media.tags.iter().chain(per_track);
        tags.map(|tag| (tag.raw.key.clone(), tag.raw.value.to_string())).collect()
    }

    /// The next packet and the number of its first frame. The end is an error if it comes early.
    pub fn next(&mut self) -> Result<Option<(Packet, u64)>> {
        let mut packet = loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => {}
                Ok(Some(packet)) => break packet,
                Ok(None) | Err(CodecError::IoError(_)) => {
                    return self.check_length().map(|()| None);
                }
                Err(other) => return Err(restate(other)),
            }
        };
        if self.codec() == Codec::Mp3 {
            self.trim_mp3(&mut packet);
        }
        let timestamp = packet.pts.saturating_add(packet.trim_start).get();
        if packet.dur.get() > 0 {
            self.origin.get_or_insert(timestamp);
        }
        let from_origin = timestamp.saturating_sub(self.origin.unwrap_or(0)).max(0) as u64;
        let start = self.position.unwrap_or(from_origin);
        self.position = Some(start.saturating_add(packet.dur.get()));
        Ok(Some((packet, start)))
    }

    /// Symphonia 0.6.1 leaves the trimmed frames in an MP3 packet's duration, and trims away all that
    /// follows the declared end, as when two files were joined.
    fn trim_mp3(&self, packet: &mut Packet) {
        let end = self.declared_frames.map(|frames| frames.saturating_add(self.padding));
        if end.is_some_and(|end| packet.pts.get().try_into().is_ok_and(|at: u64| at >= end)) {
            packet.trim_end = 0u64.into();
        }
        packet.dur = packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
    }

    /// A file that was written to a pipe declares no length, and simply stops. One whose start was
    /// trimmed without encoding it again still declares the old length, and counts from there.
    fn check_length(&self) -> Result<()> {
        let trimmed = self.origin.unwrap_or(0).max(0) as u64;
        match (self.position, self.declared_frames) {
            (Some(frames), Some(declared)) if frames.saturating_add(trimmed) < declared => {
                bail!(Invalid, "the audio is cut off or damaged: {frames} frames of {declared}")
            }
            _ => Ok(()),
        }
    }

    /// What to say, at the end, of a length that the header has wrong.
    pub fn warning(&self) -> Option<String> {
        let (frames, declared) = self.position.zip(self.declared_frames)?;
        (frames != declared)
            .then(|| format!("the header gives the audio {declared} frames, but it has {frames}"))
    }

    /// Moves to far enough before `frame`. After a failure the place is unknown.
    pub fn seek_before(&mut self, frame: u64) -> Result<bool> {
        let frame = frame.min(self.declared_frames.unwrap_or(u64::MAX)).saturating_sub(PRE_ROLL);
        if frame == 0 {
            return Ok(true);
        }
        while self.origin.is_none() && self.next()?.is_some() {}
        let ts = self.origin.unwrap_or(0).saturating_add_unsigned(frame).into();
        self.position = None;
        let to = SeekTo::Timestamp { ts, track_id: self.track_id };
        Ok(self.container.seek(SeekMode::Accurate, to).is_ok())
    }
}

/// The file, with an MP3's length shown as unknown. From that Symphonia would guess the duration of
/// one with no Xing header and stop there, dropping the end of one with a variable bit rate.
struct Source(Cursor<Bytes>);

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        let file = self.0.get_ref();
        matches!(file.get(..4), Some(b"fLaC" | b"OggS" | b"FORM")).then_some(file.len() as u64)
    }
}
