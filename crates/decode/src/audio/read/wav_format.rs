//! A WAV file's `fmt ` chunk, read as players read it: only the fields that decoding needs.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};

use crate::audio::layout::{Codec, Layout, SampleFormat};
use crate::error::bail;
use crate::{ErrorKind, Result};

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const GSM: u16 = 0x31;
const MPEG: [u16; 2] = [0x50, 0x55];
/// The real tag then opens a GUID further on.
const EXTENSIBLE: u16 = 0xFFFE;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// The unsigned number in `bytes`.
    pub fn read(self, bytes: &[u8]) -> u64 {
        let append = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }
}

/// How the data chunk divides into blocks, each of which decodes alone. A PCM block is one frame.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub layout: Layout,
    pub block_length: usize,
    id: AudioCodecId,
}

/// What the data chunk holds.
pub(super) enum Content {
    Blocks(Format),
    /// A stream with headers of its own.
    Mpeg,
    #[cfg(feature = "gsm")]
    Gsm(Layout),
}

impl Content {
    pub fn read(chunk: &[u8], order: ByteOrder, warnings: &mut Vec<String>) -> Result<Self> {
        if chunk.len() < 14 {
            bail!(Invalid, "the WAV file's fmt chunk has only {} bytes", chunk.len());
        }
        let field = |at: usize| chunk.get(at..at + 2).map(|field| order.read(field) as u16);
        let [tag, channels, stated_length] = [0, 2, 12].map(|at| field(at).unwrap_or(0));
        let tag = if tag == EXTENSIBLE { field(24).unwrap_or(PCM) } else { tag };
        if MPEG.contains(&tag) {
            return Ok(Self::Mpeg);
        }
        let layout = Layout::new(order.read(&chunk[4..8]) as u32, channels, ErrorKind::Limit)?;
        if tag == GSM {
            #[cfg(feature = "gsm")]
            return Ok(Self::Gsm(layout));
            #[cfg(not(feature = "gsm"))]
            return Err(crate::error::feature_off("GSM 6.10", "gsm"));
        }
        let (channels, stated_length) = (usize::from(channels), usize::from(stated_length));
        if let IMA_ADPCM | MS_ADPCM = tag {
            let id = if tag == MS_ADPCM { CODEC_ID_ADPCM_MS } else { CODEC_ID_ADPCM_IMA_WAV };
            let format = Format { layout, block_length: stated_length, id };
            if channels > 2 || field(14).is_some_and(|bits| bits != 4) {
                bail!(Unsupported, "ADPCM is decoded only with 4-bit samples in 1 or 2 channels");
            }
            if format.frames_in(stated_length) == 0 {
                bail!(Invalid, "an ADPCM block of {stated_length} bytes is too short");
            }
            return Ok(Self::Blocks(format));
        }
        let bits = field(14).filter(|&bits| bits > 0).map(usize::from);
        let width = match tag {
            A_LAW | MU_LAW => 1,
            _ => bits.map_or(stated_length / channels, |bits| bits.div_ceil(8)),
        };
        let (id, block_length) = (sample_codec(tag, width, order)?, width * channels);
        if width == 3 && stated_length == 4 * channels {
            bail!(
                Unsupported,
                "the WAV file has 24-bit samples in 4 bytes each, and does not say in which three"
            );
        }
        if stated_length != block_length {
            warnings.push(format!(
                "the WAV header gives a frame {stated_length} bytes; its samples take {block_length}"
            ));
        }
        Ok(Self::Blocks(Format { layout, block_length, id }))
    }
}

impl Format {
    pub fn codec(&self) -> Codec {
        match self.id {
            CODEC_ID_ADPCM_MS | CODEC_ID_ADPCM_IMA_WAV => Codec::Adpcm,
            _ => Codec::Pcm,
        }
    }

    pub fn sample_format(&self) -> SampleFormat {
        let is_narrow = self.block_length <= 2 * usize::from(self.layout.channels);
        if is_narrow || self.codec() == Codec::Adpcm {
            SampleFormat::I16
        } else {
            SampleFormat::F32
        }
    }

    /// The frames in the first `length` bytes of a block.
    pub fn frames_in(&self, length: usize) -> u64 {
        let per_channel = (length / usize::from(self.layout.channels)) as u64;
        let is_mono = self.layout.channels == 1;
        // A header holds the first samples whole. Stereo IMA then alternates every four bytes.
        match self.id {
            CODEC_ID_ADPCM_MS => per_channel.checked_sub(7).map_or(0, |bytes| 2 + bytes * 2),
            CODEC_ID_ADPCM_IMA_WAV => per_channel
                .checked_sub(4)
                .map_or(0, |bytes| 1 + if is_mono { bytes * 2 } else { bytes / 4 * 8 }),
            _ => (length / self.block_length) as u64,
        }
    }

    /// What Symphonia needs to decode packets of up to `blocks` blocks.
    pub fn parameters(&self, blocks: u64) -> AudioCodecParameters {
        let frames_per_block = self.frames_in(self.block_length);
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(self.id)
            .with_sample_rate(self.layout.sample_rate)
            .with_channels(Channels::Discrete(self.layout.channels))
            .with_frames_per_block(frames_per_block)
            .with_max_frames_per_packet(frames_per_block * blocks);
        parameters
    }
}

/// The codec for samples of `width` bytes.
fn sample_codec(tag: u16, width: usize, order: ByteOrder) -> Result<AudioCodecId> {
    let (little, big) = match (tag, width) {
        (PCM, 1) => (CODEC_ID_PCM_U8, CODEC_ID_PCM_U8),
        (PCM, 2) => (CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE),
        (PCM, 3) => (CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE),
        (PCM, 4) => (CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE),
        (FLOAT, 4) => (CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE),
        (FLOAT, 8) => (CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE),
        (A_LAW, _) => (CODEC_ID_PCM_ALAW, CODEC_ID_PCM_ALAW),
        (MU_LAW, _) => (CODEC_ID_PCM_MULAW, CODEC_ID_PCM_MULAW),
        (PCM | FLOAT, _) => bail!(Unsupported, "the WAV file has samples of {width} bytes"),
        _ => bail!(Unsupported, "the WAV file holds the codec {tag:#06x}; save it as PCM"),
    };
    Ok(if order == ByteOrder::Little { little } else { big })
}
