//! MP3, FLAC and AIFF, which Symphonia tells apart, reads and decodes.

use symphonia::core::codecs::audio::AudioDecoder;

use super::codecs::{decoder_for, restate};
use super::packets::Packets;
use super::track::{Blocks, Header, Track};
use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::error::{bail, contain};
use crate::{Bytes, ErrorKind, Result};

pub(super) struct Probed {
    file: Bytes,
    header: Header,
}

impl Probed {
    pub fn open(file: Bytes) -> Result<Box<dyn Track>> {
        let mut packets = Packets::open(file.clone())?;
        let parameters = &packets.parameters;
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        let header = Header {
            layout: layout(parameters.sample_rate.unwrap_or(0), channels)?,
            codec: packets.codec(),
            format: match parameters.bits_per_sample {
                Some(..=16) => SampleFormat::I16,
                _ => SampleFormat::F32,
            },
            comments: packets.comments(),
            warnings: Vec::new(),
        };
        Ok(Box::new(Self { file, header }))
    }
}

impl Track for Probed {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, warnings: &mut Vec<String>) -> Result<u64> {
        contain("audio file", || {
            let mut packets = Packets::open(self.file.clone())?;
            while packets.next()?.is_some() {}
            warnings.extend(packets.warning());
            Ok(packets.position.unwrap_or(0))
        })
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        let mut packets = Packets::open(self.file.clone())?;
        if !packets.seek_before(frame)? {
            packets = Packets::open(self.file.clone())?;
        }
        let codec = decoder_for(&packets.parameters)?;
        Ok(Box::new(Decoder { packets, codec, layout: self.header.layout, sound: 0, damaged: 0 }))
    }
}

struct Decoder {
    packets: Packets,
    codec: Box<dyn AudioDecoder>,
    layout: Layout,
    /// Counts of packets.
    sound: usize,
    damaged: usize,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Some((packet, start)) = self.packets.next()? else {
            if self.damaged > self.sound {
                bail!(Invalid, "the audio file is damaged: most of its frames cannot be decoded");
            }
            return Ok(None);
        };
        match self.codec.decode(&packet) {
            Ok(decoded) => {
                decoded.copy_to_vec_interleaved(block);
                self.sound += 1;
            }
            // MP3 is made to be played past a bad frame, and has no checksum to refuse one by.
            Err(_) if self.packets.codec() == Codec::Mp3 => {
                if let Ok(alone) = decoder_for(&self.packets.parameters)?.decode(&packet) {
                    self.layout
                        .check_unchanged(layout(alone.spec().rate(), alone.num_planes())?)?;
                }
                block.clear();
                block.resize(packet.dur.get() as usize * usize::from(self.layout.channels), 0.0);
                self.damaged += 1;
            }
            Err(error) => return Err(restate(error)),
        }
        Ok(Some(start))
    }

    fn warnings(&self) -> Vec<String> {
        let silenced = format!("silence stands in for damaged MP3 frames: {}", self.damaged);
        self.packets.warning().into_iter().chain((self.damaged > 0).then_some(silenced)).collect()
    }
}

fn layout(sample_rate: u32, channels: usize) -> Result<Layout> {
    Layout::new(sample_rate, channels.try_into().unwrap_or(u16::MAX), ErrorKind::Limit)
}
