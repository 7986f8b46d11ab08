//! WAV, Ogg Vorbis, MP3 and FLAC, as whole sounds (feature `sound`) or as music that is decoded
//! while it plays (feature `music`). The features `opus` and `gsm` add Ogg Opus, and GSM in WAV.
//!
//! A frame is one sample for each channel. Channels are interleaved in WAV's order: left, right,
//! centre, low frequency, then the surround pairs.
//!
//! A flaw that a player would pass over is mended, and named in [`Sound::warnings`]. A file that is
//! cut off is refused.

#[cfg(feature = "sound")]
mod convert;
mod layout;
mod music;
#[cfg(feature = "sound")]
mod read;
mod sound;
#[cfg(feature = "music")]
mod stream;

#[cfg(feature = "sound")]
pub use layout::Codec;
pub use layout::SampleFormat;
pub use music::Music;
#[cfg(all(feature = "skap", feature = "sound"))]
pub(crate) use read::has_signature;
pub use sound::{Sound, SoundOptions};
#[cfg(feature = "music")]
pub use stream::{MusicInfo, MusicStream, StreamOptions};
