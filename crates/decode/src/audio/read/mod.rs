//! From a file's bytes to blocks of samples, with a reader for each container.

mod codebooks;
mod codecs;
mod ogg;
mod open;
mod packets;
mod probed;
mod reader;
mod tags;
mod timeline;
mod track;
mod vorbis;
mod vorbis_headers;
mod wav;
mod wav_format;

#[cfg(feature = "skap")]
pub(crate) use open::has_signature;
pub(super) use open::open;
pub(super) use reader::Reader;
#[cfg(feature = "music")]
pub(super) use track::Track;
