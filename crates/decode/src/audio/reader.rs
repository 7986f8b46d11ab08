//! Symphonia, with the checks for a cut file that it leaves to its caller.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

use super::Layout;
use crate::error::{bail, contain, not_a};
use crate::{Bytes, Error, ErrorKind, Result};

/// Decodes one track a packet at a time, to interleaved floats.
pub(super) struct Reader {
    pub(super) layout: Layout,
    /// The narrowest format that holds the file's samples.
    pub(super) format: super::SampleFormat,
    container: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    declared_frames: Option<u64>,
    /// The timestamp of frame 0, known from the first packet that has sound.
    origin: Option<i64>,
    /// The frame after the last one decoded; unknown just after a seek.
    position: Option<u64>,
    block: Vec<f32>,
}

impl Reader {
    pub(super) fn open(file: Bytes) -> Result<Self> {
        if file.starts_with(b"OggS") && !ogg_is_whole(&file) {
            bail!(Invalid, "the Ogg file is cut off: it has no whole last page");
        }
        contain("audio file", || Self::with_container(probe(file)?))
    }

    fn with_container(container: Box<dyn FormatReader>) -> Result<Self> {
        let track = container.default_track(TrackType::Audio);
        let Some((track, codec)) =
            track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        else {
            bail!(Invalid, "the file has no audio track");
        };
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let channels = u16::try_from(channels).unwrap_or(u16::MAX);
        let layout = Layout::new(codec.sample_rate.unwrap_or(0), channels, ErrorKind::Limit)?;
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &AudioDecoderOptions::default())
            .map_err(restate)?;
        Ok(Self {
            layout,
            format: narrowest_format(codec),
            decoder,
            track_id: track.id,
            declared_frames: track.num_frames,
            origin: None,
            position: Some(0),
            block: Vec::new(),
            container,
        })
    }

    /// The next frames, never none of them, or `None` at the end.
    pub(super) fn next_block(&mut self) -> Result<Option<&[f32]>> {
        let decoded = contain("audio file", || self.decode_next())?;
        Ok(decoded.then_some(&self.block))
    }

    fn decode_next(&mut self) -> Result<bool> {
        while let Some(packet) = self.next_packet()? {
            let decoded = match self.decoder.decode(&packet) {
                // An MP3 frame may borrow bits from frames that a seek has skipped.
                Err(CodecError::DecodeError(_)) if self.position.is_none() => continue,
                result => result.map_err(restate)?,
            };
            if decoded.is_empty() {
                continue;
            }
            if decoded.num_planes() != usize::from(self.layout.channels) {
                bail!(Unsupported, "the number of channels changes within the file");
            }
            let timestamp = packet.pts.saturating_add(packet.trim_start).get();
            let origin = *self.origin.get_or_insert(timestamp);
            let start = self.position.unwrap_or(timestamp.saturating_sub(origin).max(0) as u64);
            self.position = Some(start + decoded.frames() as u64);
            decoded.copy_to_vec_interleaved(&mut self.block);
            return Ok(true);
        }
        self.check_length(self.position.unwrap_or(u64::MAX))?;
        Ok(false)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => {}
                // A file that was written to a pipe states no length, and simply stops.
                Err(CodecError::IoError(_)) if self.declared_frames.is_none() => return Ok(None),
                result => return result.map_err(restate),
            }
        }
    }

    fn check_length(&self, frames: u64) -> Result<()> {
        match self.declared_frames {
            Some(declared) if frames < declared => {
                bail!(Invalid, "the audio is cut off or damaged: {frames} frames of {declared}")
            }
            _ => Ok(()),
        }
    }
}

#[cfg(feature = "music")]
impl Reader {
    /// Walks the packets without decoding them, and checks their total against the header.
    pub(super) fn count_frames(mut self) -> Result<u64> {
        contain("audio file", || {
            let mut frames = 0u64;
            while let Some(packet) = self.next_packet()? {
                frames = frames.saturating_add(packet.dur.get());
            }
            self.check_length(frames)?;
            Ok(self.declared_frames.unwrap_or(frames))
        })
    }

    /// The value of a tag that holds a whole number.
    pub(super) fn number_tag(&mut self, key: &str) -> Option<u64> {
        let mut metadata = self.container.metadata();
        let revision = metadata.skip_to_latest()?;
        let per_track = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
        let mut tags = revision.media.tags.iter().chain(per_track);
        let tag = tags.find(|tag| tag.raw.key.eq_ignore_ascii_case(key))?;
        tag.raw.value.to_string().trim().parse().ok()
    }

    /// Decodes on until it holds `frame`, and returns the rest of that block, or `None` at the end.
    pub(super) fn block_from(&mut self, frame: u64) -> Result<Option<&[f32]>> {
        loop {
            if let Some(end) = self.position.filter(|&end| end > frame) {
                let wanted = (end - frame).saturating_mul(self.layout.channels.into());
                let skipped = (self.block.len() as u64).saturating_sub(wanted);
                return Ok(Some(&self.block[skipped as usize..]));
            }
            if self.next_block()?.is_none() {
                return Ok(None);
            }
        }
    }

    /// Moves to `frame` or somewhat before it, and returns whether the file is that long. The first
    /// blocks after a seek may be wrong.
    pub(super) fn seek_near(&mut self, frame: u64) -> Result<bool> {
        use symphonia::core::formats::{SeekMode, SeekTo};

        if self.origin.is_none() {
            self.next_block()?;
        }
        let ts = self.origin.unwrap_or(0).saturating_add_unsigned(frame).into();
        let to = SeekTo::Timestamp { ts, track_id: self.track_id };
        self.decoder.reset();
        self.position = None;
        contain("audio file", || match self.container.seek(SeekMode::Accurate, to) {
            Ok(_) => Ok(true),
            Err(CodecError::SeekError(_) | CodecError::IoError(_)) => Ok(false),
            Err(other) => Err(restate(other)),
        })
    }
}

fn narrowest_format(
    codec: &symphonia::core::codecs::audio::AudioCodecParameters,
) -> super::SampleFormat {
    match codec.bits_per_sample {
        Some(..=16) => super::SampleFormat::I16,
        _ => super::SampleFormat::F32,
    }
}

fn probe(file: Bytes) -> Result<Box<dyn FormatReader>> {
    let signed = has_signature(&file);
    let source = Source { cursor: Cursor::new(file.clone()), tell_length: signed };
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(|error| match error {
            CodecError::Unsupported(_) | CodecError::IoError(_) if !signed => {
                not_a("a WAV, Ogg Vorbis, MP3 or FLAC file", &file)
            }
            other => restate(other),
        })
}

/// Whether the file is WAV, Ogg or FLAC after any ID3 tag. MP3 has no signature.
pub(crate) fn has_signature(file: &[u8]) -> bool {
    let tag_length = match *file {
        [b'I', b'D', b'3', _, _, _, a, b, c, d, ..] => {
            10 + [a, b, c, d].iter().fold(0, |sum, &digit| sum << 7 | usize::from(digit & 0x7F))
        }
        _ => 0,
    };
    matches!(file.get(tag_length..tag_length + 4), Some(b"RIFF" | b"OggS" | b"fLaC"))
}

/// An Ogg file's length is read from its last page, so a cut one only looks shorter.
fn ogg_is_whole(mut rest: &[u8]) -> bool {
    const END_OF_STREAM: u8 = 4;
    let mut ended = false;
    while rest.starts_with(b"OggS") {
        let Some((header, body)) = rest.split_first_chunk::<27>() else { return false };
        let Some((lengths, body)) = body.split_at_checked(header[26].into()) else { return false };
        let length: usize = lengths.iter().copied().map(usize::from).sum();
        let Some(next) = body.get(length..) else { return false };
        (ended, rest) = (header[5] & END_OF_STREAM != 0, next);
    }
    ended
}

fn restate(error: CodecError) -> Error {
    match error {
        CodecError::IoError(_) => Error::invalid("the audio file is cut off"),
        CodecError::Unsupported(what) => Error::new(
            ErrorKind::Unsupported,
            format_args!("the audio is not PCM, Vorbis, MP3 or FLAC as expected ({what})"),
        ),
        CodecError::ResetRequired => Error::new(
            ErrorKind::Unsupported,
            "the file chains several Ogg streams; encode it as one",
        ),
        other => Error::invalid(format_args!("the audio file is damaged: {other}")),
    }
}

/// The file, with two lengths shown to Symphonia as unknown.
///
/// From an MP3's, it would guess the duration of one with no Xing header and stop there, dropping
/// the end of one with a variable bit rate. A WAV's outer length it enforces, though many tools
/// write it wrong; the data chunk has its own.
struct Source {
    cursor: Cursor<Bytes>,
    tell_length: bool,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.cursor.position();
        let count = self.cursor.read(buffer)?;
        if self.cursor.get_ref().starts_with(b"RIFF") {
            let length_field = (start..8).zip(&mut buffer[..count]).filter(|(at, _)| *at >= 4);
            length_field.for_each(|(_, byte)| *byte = 0xFF);
        }
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        self.tell_length.then(|| self.cursor.get_ref().len() as u64)
    }
}
