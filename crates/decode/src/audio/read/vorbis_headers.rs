//! The three packets that open a Vorbis stream.

use lewton::audio::get_decoded_sample_count;
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};

use super::codebooks;
use crate::{Bytes, Error, Result};

pub(super) struct Setup {
    pub ident: IdentHeader,
    pub setup: SetupHeader,
}

impl Setup {
    pub fn read([identification, setup]: &[Bytes; 2]) -> Result<Self> {
        let ident = read_header_ident(identification).map_err(damaged)?;
        codebooks::check(setup)?;
        let block_sizes = (ident.blocksize_0, ident.blocksize_1);
        let setup = read_header_setup(setup, ident.audio_channels, block_sizes).map_err(damaged)?;
        Ok(Self { ident, setup })
    }

    /// How many frames lewton makes of an audio packet that is not the first.
    pub fn frames_of(&self, packet: &[u8]) -> Result<i64> {
        Ok(get_decoded_sample_count(&self.ident, &self.setup, packet).map_err(damaged)? as i64)
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the Vorbis stream is damaged: {cause}"))
}
