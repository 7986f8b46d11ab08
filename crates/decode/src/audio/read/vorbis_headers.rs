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

/// `None` if the list is malformed, which does not stop the audio.
pub(super) fn read_comments(packet: &[u8]) -> Option<Vec<(String, String)>> {
    fn text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..length as usize)
    }
    let mut rest = packet.strip_prefix(b"\x03vorbis")?;
    let (_vendor, _count) = (text(&mut rest)?, rest.split_off(..4)?);
    let comments = std::iter::from_fn(|| text(&mut rest));
    let pairs = comments.filter_map(|comment| str::from_utf8(comment).ok()?.split_once('='));
    Some(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the Vorbis stream is damaged: {cause}"))
}
