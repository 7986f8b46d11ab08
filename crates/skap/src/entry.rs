//! One record of the index, checked.

#![deny(clippy::arithmetic_side_effects)]

use core::ffi::CStr;
use core::fmt;

use zerocopy::transmute_ref;

use crate::error::Fault;
use crate::raw::{self, AudioRecord, BlockRecord, ImageRecord};
use crate::{ImageInfo, PixelFormat, SampleFormat, SoundInfo};

/// The kinds of asset, in the order that an index lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Decoded pixels. Textures are stored as images too.
    Image,
    /// Decoded samples.
    Sound,
    /// An audio file, still encoded, to be streamed.
    Music,
    /// An `.assets` file.
    Model,
    /// Source text or SPIR-V.
    Shader,
}

impl Kind {
    /// The kind's name in lower case, such as `image`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Sound => "sound",
            Self::Music => "music",
            Self::Model => "model",
            Self::Shader => "shader",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An asset's [`Kind`], with what its record says about the blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Info {
    /// See [`Kind::Image`].
    Image(ImageInfo),
    /// See [`Kind::Sound`].
    Sound(SoundInfo),
    /// See [`Kind::Music`].
    Music,
    /// See [`Kind::Model`].
    Model,
    /// See [`Kind::Shader`].
    Shader,
}

impl Info {
    pub(crate) const fn kind(&self) -> Kind {
        match self {
            Self::Image(_) => Kind::Image,
            Self::Sound(_) => Kind::Sound,
            Self::Music => Kind::Music,
            Self::Model => Kind::Model,
            Self::Shader => Kind::Shader,
        }
    }
}

/// An asset's name, description and place in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The name that the game asks for. Nothing makes it a safe path.
    pub name: &'a str,
    /// What the blob holds.
    pub info: Info,
    /// Where the blob starts, in bytes from the start of the file.
    pub offset: u64,
    /// The blob's size in bytes, without the filler that follows an image of fewer than four channels.
    pub size: u64,
}

impl Entry<'_> {
    /// The kind of [`Self::info`].
    pub const fn kind(&self) -> Kind {
        self.info.kind()
    }

    pub(crate) fn check_inside(&self, length: u64) -> Result<(), Fault> {
        check_blob(self.offset, self.size, length)
    }
}

pub(crate) fn check_blob(offset: u64, size: u64, length: u64) -> Result<(), Fault> {
    match offset.checked_add(size) {
        Some(end) if end <= length => Ok(()),
        _ => Err(Fault::PastEnd { offset, size, length }),
    }
}

pub(crate) type Record = [u8; raw::RECORD_SIZE];

/// The three runs of records in a file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Table {
    Images,
    Audio,
    Block,
}

impl Table {
    /// A record's entry, and the bytes that the record claims for it, filler included.
    pub(crate) fn decode(self, record: &Record) -> Result<(Entry<'_>, u64), Fault> {
        match self {
            Self::Images => decode_image(transmute_ref!(record)),
            Self::Audio => decode_audio(transmute_ref!(record)).map(|entry| (entry, entry.size)),
            Self::Block => decode_block(transmute_ref!(record)).map(|entry| (entry, entry.size)),
        }
    }
}

fn decode_image(record: &ImageRecord) -> Result<(Entry<'_>, u64), Fault> {
    let name = decode_name(&record.name)?;
    let (width, height, words) =
        (record.width.get(), record.height.get(), record.size_in_words.get());
    let info = ImageInfo {
        width,
        height,
        mip_count: record.mip_count.get(),
        format: PixelFormat(record.format),
    };
    let mismatch = Fault::ImageSize { width, height, format: record.format, words };
    let stored = words.checked_mul(raw::WORD_SIZE).ok_or(mismatch)?;
    let size = match info.level_size() {
        Some(level) if level > stored => return Err(mismatch),
        Some(level)
            if info.mip_count <= 1 && info.format == PixelFormat::RGBA8 && level != stored =>
        {
            return Err(mismatch);
        }
        Some(level) if info.mip_count <= 1 => level,
        _ => stored,
    };
    Ok((Entry { name, info: Info::Image(info), offset: record.offset.get(), size }, stored))
}

fn decode_audio(record: &AudioRecord) -> Result<Entry<'_>, Fault> {
    let name = decode_name(&record.name)?;
    let (frames, rate, size) =
        (record.frame_count.get(), record.sample_rate.get(), record.size.get());
    let (channels, bits) = (record.channels.get(), record.bits_per_sample.get());
    let format = SampleFormat::from_bits(bits)
        .filter(|_| channels != 0 && rate != 0)
        .ok_or(Fault::SoundFormat { channels, bits, rate })?;
    if u64::from(frames).saturating_mul(channels.into()).checked_mul((bits / 8).into())
        != Some(size)
    {
        return Err(Fault::SoundSize { frames, channels, bits, size });
    }
    let info = Info::Sound(SoundInfo { frame_count: frames, sample_rate: rate, channels, format });
    Ok(Entry { name, info, offset: record.offset.get(), size })
}

fn decode_block(record: &BlockRecord) -> Result<Entry<'_>, Fault> {
    let name = decode_name(&record.name)?;
    let info = match record.kind.get() {
        raw::KIND_MODEL => Info::Model,
        raw::KIND_SHADER => Info::Shader,
        raw::KIND_MUSIC => Info::Music,
        unknown => return Err(Fault::Kind(unknown)),
    };
    Ok(Entry { name, info, offset: record.offset.get(), size: record.size.get() })
}

fn decode_name(field: &[u8]) -> Result<&str, Fault> {
    let name =
        CStr::from_bytes_until_nul(field).map_err(|_| Fault::Name("is longer than 511 bytes"))?;
    match name.to_str() {
        Ok("") => Err(Fault::Name("is empty")),
        Ok(name) => Ok(name),
        Err(_) => Err(Fault::Name("is not UTF-8")),
    }
}
