//! Symphonia's decoders, and its errors in our words.

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as CodecError;

use crate::{Error, ErrorKind, Result};

pub(super) fn decoder_for(parameters: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>> {
    let codecs = symphonia::default::get_codecs();
    codecs.make_audio_decoder(parameters, &AudioDecoderOptions::default()).map_err(restate)
}

pub(super) fn restate(error: CodecError) -> Error {
    match error {
        CodecError::IoError(_) => Error::invalid("the audio file is cut off"),
        CodecError::Unsupported(what) => {
            Error::new(ErrorKind::Unsupported, format_args!("the audio is not decoded: {what}"))
        }
        CodecError::ResetRequired => {
            Error::new(ErrorKind::Unsupported, "the file chains Ogg FLAC streams; encode it as one")
        }
        other => Error::invalid(format_args!("the audio file is damaged: {other}")),
    }
}
