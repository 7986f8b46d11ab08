//! Choosing a file's reader by its content.

use super::probed::Probed;
use super::track::Track;
use super::{ogg, tags, vorbis, wav};
use crate::error::{bail, contain, not_a};
use crate::{Bytes, Result};

pub(in crate::audio) fn open(file: Bytes) -> Result<Box<dyn Track>> {
    let file = file.slice_ref(tags::without_leading(&file));
    contain("audio file", || match file.get(..4).unwrap_or_default() {
        b"RIFF" | b"RIFX" | b"RF64" | b"BW64" => wav::open(&file),
        b"OggS" => open_ogg(file),
        b"fLaC" => Probed::open(file.slice_ref(tags::without_trailing(&file))),
        b"FORM" => Probed::open(file),
        &[0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..0x10, _] => {
            bail!(Unsupported, "the MP3 has a free-format bit rate; encode it at a standard one")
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
    let streams = ogg::streams(&file)?;
    let has = |magic: &[u8]| streams.iter().any(|stream| stream.starts_with(magic));
    if has(vorbis::MAGIC) {
        vorbis::open(streams)
    } else if has(b"\x7FFLAC") {
        Probed::open(file)
    } else if has(b"OpusHead") {
        bail!(Unsupported, "the Ogg file holds Opus, which is not decoded; encode it as Vorbis")
    } else {
        bail!(Unsupported, "the Ogg file holds neither Vorbis nor FLAC")
    }
}

/// Whether the file starts as one of the formats that have a signature, which MP3 has not.
#[cfg(feature = "skap")]
pub(crate) fn has_signature(file: &[u8]) -> bool {
    let start = tags::without_leading(file).get(..4).unwrap_or_default();
    matches!(start, b"RIFF" | b"RIFX" | b"RF64" | b"BW64" | b"OggS" | b"fLaC" | b"FORM")
}
