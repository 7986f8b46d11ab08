//! Choosing a file's reader by its content.

use super::probed::Probed;
use super::track::Track;
use super::{ogg, tags, vorbis, wav};
use crate::error::{bail, contain, not_a};
use crate::{Bytes, Result};

const FLAC_IN_OGG: &[u8] = b"\x7FFLAC";

pub(in crate::audio) fn open(file: Bytes) -> Result<Box<dyn Track>> {
    let file = file.slice_ref(tags::without_leading(&file));
    contain("audio file", || match file.get(..4).unwrap_or_default() {
        b"RIFF" | b"RIFX" | b"RF64" | b"BW64" => wav::open(&file),
        b"OggS" => open_ogg(file),
        b"fLaC" => Probed::open(file.slice_ref(tags::without_trailing(&file))),
        b"FORM" => Probed::open(file),
        &[0xFF, 0xE2..=0xE5 | 0xF2..=0xF5 | 0xFA..=0xFD, ..0x10, _] => cfg_select! {
            feature = "free-mp3" => super::free_mp3::open(file.slice_ref(tags::without_trailing(&file))),
            _ => Err(crate::error::feature_off("MP3 at a free-format bit rate", "free-mp3")),
        },
        _ if file.get(4..8) == Some(b"ftyp") => {
            bail!(Unsupported, "this is an MP4 file, whose AAC is not decoded; encode it as Vorbis")
        }
        _ => match Probed::open(file.slice_ref(tags::without_trailing(&file))) {
            Err(error) if error.kind() != crate::ErrorKind::Limit => {
                Err(not_a("a WAV, Ogg Vorbis, MP3 or FLAC file", &file))
            }
            mp3 => mp3,
        },
    })
}

fn open_ogg(file: Bytes) -> Result<Box<dyn Track>> {
    let mut streams = ogg::streams(&file)?;
    let has = |magic: &&[u8]| streams.iter().any(|stream| stream.starts_with(magic));
    let Some(magic) = [vorbis::MAGIC, FLAC_IN_OGG, ogg::OPUS_MAGIC].into_iter().find(has) else {
        bail!(Unsupported, "the Ogg file holds no Vorbis, Opus or FLAC; encode it as one of them");
    };
    // Of the streams that play together, the first is taken.
    streams.retain(|stream| stream.starts_with(magic));
    streams.dedup_by_key(|stream| stream.link);
    match magic {
        vorbis::MAGIC => vorbis::open(streams),
        FLAC_IN_OGG => Probed::open(file),
        #[cfg(feature = "opus")]
        _ => super::opus::open(streams),
        #[cfg(not(feature = "opus"))]
        _ => Err(crate::error::feature_off("Opus", "opus")),
    }
}

/// Whether the file starts as one of the formats that have a signature, which MP3 has not.
#[cfg(feature = "skap")]
pub(crate) fn has_signature(file: &[u8]) -> bool {
    let start = tags::without_leading(file).get(..4).unwrap_or_default();
    matches!(start, b"RIFF" | b"RIFX" | b"RF64" | b"BW64" | b"OggS" | b"fLaC" | b"FORM")
}
