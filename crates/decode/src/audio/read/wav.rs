//! WAV's chunks, in RIFF, RIFX and RF64 files.
//!
//! Symphonia decodes the samples. Its own reader holds files to lengths and fields that many tools
//! write wrong and no player needs.

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::packet::PacketRef;

use super::codecs::{decoder_for, restate};
use super::probed::Probed;
use super::track::{Blocks, Header, Track};
use super::wav_format::{ByteOrder, Content, Format};
use crate::audio::layout::Codec;
use crate::error::bail;
use crate::{Bytes, Result};

/// About how many bytes are decoded at a time.
const PACKET_LENGTH: usize = 4096;

struct Wav {
    header: Header,
    samples: Samples,
}

#[derive(Clone)]
struct Samples {
    format: Format,
    data: Bytes,
    frames: u64,
}

pub(super) fn open(file: &Bytes) -> Result<Box<dyn Track>> {
    let order = if file.starts_with(b"RIFX") { ByteOrder::Big } else { ByteOrder::Little };
    let mut warnings = Vec::new();
    let chunks = Chunks::find(file, order, &mut warnings)?;
    let (Some(format), Some(data)) = (chunks.format, chunks.data) else {
        let missing = if chunks.format.is_none() { "fmt" } else { "data" };
        bail!(Invalid, "the WAV file is cut off or damaged: it has no {missing} chunk");
    };
    let data = file.slice_ref(data);
    // The last block is padded. A count that ends outside it is one of many tools' mistakes.
    let unpadded = |held: u64, per_block: u64| {
        let is_in_last_block = |&stated: &u64| stated <= held && held - stated < per_block;
        chunks.stated_frames.filter(is_in_last_block).unwrap_or(held)
    };
    let format = match Content::read(format, order, &mut warnings)? {
        Content::Blocks(format) => format,
        Content::Mpeg => return Probed::open(data),
        #[cfg(feature = "gsm")]
        Content::Gsm(layout) => return super::gsm::open(data, layout, warnings, unpadded),
    };
    let (blocks, rest) = (data.len() / format.block_length, data.len() % format.block_length);
    let frames_per_block = format.frames_in(format.block_length);
    let mut frames = blocks as u64 * frames_per_block + format.frames_in(rest);
    if format.codec() == Codec::Adpcm {
        frames = unpadded(frames, frames_per_block);
    } else if rest > 0 {
        warnings.push(format!("the last {rest} bytes of the WAV data are not a whole frame"));
    }
    let header = Header {
        layout: format.layout,
        codec: format.codec(),
        format: format.sample_format(),
        comments: Vec::new(),
        warnings,
    };
    Ok(Box::new(Wav { header, samples: Samples { format, data, frames } }))
}

#[derive(Default)]
struct Chunks<'a> {
    format: Option<&'a [u8]>,
    data: Option<&'a [u8]>,
    /// From the `fact` chunk.
    stated_frames: Option<u64>,
    /// RF64's, which stands in for the data chunk's own.
    long_data_length: Option<u64>,
}

impl<'a> Chunks<'a> {
    /// Walks as far as decoding needs, so whatever follows may be in any state.
    fn find(file: &'a [u8], order: ByteOrder, warnings: &mut Vec<String>) -> Result<Self> {
        match file.get(8..12) {
            Some(b"WAVE") => {}
            Some(_) => bail!(Invalid, "this is a RIFF file, but not a WAV"),
            None => bail!(Invalid, "the WAV file is cut off in its header"),
        }
        let outer_length_fits = order.read(&file[4..8]) + 8 == file.len() as u64;
        let (mut chunks, mut rest) = (Self::default(), &file[12..]);
        while let Some((header, after)) = rest.split_first_chunk::<8>()
            && (chunks.format.is_none() || chunks.data.is_none())
        {
            let (id, mut length) = (&header[..4], order.read(&header[4..]));
            if id == b"data" {
                let stated = chunks.long_data_length.unwrap_or(length);
                length = data_length(stated, after, outer_length_fits, order, warnings)?;
            }
            let split = usize::try_from(length).ok().and_then(|end| after.split_at_checked(end));
            let Some((body, after)) = split else { break };
            let number = |at| body.get(at).map(|field| order.read(field));
            match id {
                b"fmt " => chunks.format = Some(body),
                b"data" => chunks.data = Some(body),
                b"fact" => chunks.stated_frames = number(0..4),
                b"ds64" => chunks.long_data_length = number(8..16),
                _ => {}
            }
            // Some tools leave out the byte that pads a chunk of odd length.
            let is_padded = length % 2 == 1 && !starts_with_chunk(after, order);
            rest = after.get(usize::from(is_padded)..).unwrap_or_default();
        }
        Ok(chunks)
    }
}

/// The real length of a data chunk whose header says `stated` and is followed by `rest`.
fn data_length(
    stated: u64,
    rest: &[u8],
    outer_length_fits: bool,
    order: ByteOrder,
    warnings: &mut Vec<String>,
) -> Result<u64> {
    let held = rest.len() as u64;
    // A tool that writes to a pipe cannot go back, and leaves 0 or a number near 2 or 4 GiB.
    let is_placeholder = match stated {
        0 => held > 0 && !starts_with_chunk(rest, order),
        0x7FFF_0000..=0x8000_0100 | 0xFFFF_0000..=0xFFFF_FFFF | u64::MAX => stated > held,
        _ => false,
    };
    if is_placeholder {
        warnings.push("the WAV header states no length, so the file was read to its end".into());
    } else if stated <= held {
        return Ok(stated);
    } else if outer_length_fits {
        warnings.push(format!("the WAV header gives its data {stated} bytes, and not {held}"));
    } else {
        bail!(Invalid, "the WAV file is cut off: it holds {held} of its {stated} bytes of samples");
    }
    Ok(held)
}

fn starts_with_chunk(bytes: &[u8], order: ByteOrder) -> bool {
    bytes.split_first_chunk::<8>().is_some_and(|(header, body)| {
        let (id, length) = (&header[..4], order.read(&header[4..]));
        let is_name = id.iter().all(|&byte| byte.is_ascii_alphanumeric() || b" _".contains(&byte));
        is_name && (id == b"data" || length <= body.len() as u64)
    })
}

impl Track for Wav {
    fn header(&self) -> &Header {
        &self.header
    }

    fn count_frames(&self, _: &mut Vec<String>) -> Result<u64> {
        Ok(self.samples.frames)
    }

    fn blocks_from(&self, frame: u64) -> Result<Box<dyn Blocks>> {
        let format = &self.samples.format;
        let blocks_per_packet = PACKET_LENGTH.div_ceil(format.block_length) as u64;
        Ok(Box::new(Decoder {
            codec: decoder_for(&format.parameters(blocks_per_packet))?,
            samples: self.samples.clone(),
            blocks_per_packet,
            next_block: frame / format.frames_in(format.block_length),
            packet: Vec::new(),
        }))
    }
}

struct Decoder {
    codec: Box<dyn AudioDecoder>,
    samples: Samples,
    blocks_per_packet: u64,
    next_block: u64,
    packet: Vec<u8>,
}

impl Blocks for Decoder {
    fn next(&mut self, block: &mut Vec<f32>) -> Result<Option<u64>> {
        let Samples { format, data, frames } = &self.samples;
        let frames_per_block = format.frames_in(format.block_length);
        let start = self.next_block * frames_per_block;
        if start >= *frames {
            return Ok(None);
        }
        let count = (frames - start).min(self.blocks_per_packet * frames_per_block);
        let blocks = count.div_ceil(frames_per_block);
        let rest = &data[self.next_block as usize * format.block_length..];
        self.next_block += blocks;

        // The last ADPCM block may stop short, and the codec takes only whole ones.
        let length = blocks as usize * format.block_length;
        self.packet.clear();
        self.packet.extend(&rest[..length.min(rest.len())]);
        self.packet.resize(length, 0);
        let packet =
            PacketRef::new(0, 0i64.into(), (blocks * frames_per_block).into(), &self.packet);
        self.codec.decode_ref(&packet).map_err(restate)?.copy_to_vec_interleaved(block);
        block.truncate(count as usize * usize::from(format.layout.channels));
        Ok(Some(start))
    }
}
