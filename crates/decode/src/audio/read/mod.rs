//! From a file's bytes to blocks of samples, with a reader for each container.

mod codebooks;
mod codecs;
#[cfg(feature = "free-mp3")]
mod free_mp3;
#[cfg(feature = "gsm")]
mod gsm;
mod ogg;
mod open;
#[cfg(feature = "opus")]
mod opus;
#[cfg(feature = "opus")]
mod opus_streams;
mod packets;
mod probed;
mod reader;
mod steps;
mod tags;
mod timeline;
mod track;
mod vorbis;
mod vorbis_headers;
mod wav;
mod wav_format;
mod xiph;

#[cfg(feature = "skap")]
pub(crate) use open::has_signature;
pub(super) use open::open;
pub(super) use reader::Reader;
#[cfg(feature = "music")]
pub(super) use track::Track;
