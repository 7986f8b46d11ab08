//! The four bytes of header padding in which we record what the format leaves open.

use crate::keys::KeyRule;
use crate::{ErrorKind, ParseError, RowPitch, raw};

/// Another writer may leave anything in the padding, so ours starts with two fixed bytes.
const MARK: [u8; 2] = *b"RS";

#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub key_rule: KeyRule,
    pub row_pitch: RowPitch,
}

impl Tag {
    pub fn read(header: &raw::Header) -> Result<Option<Self>, ParseError> {
        let [first, second, key_rule, row_pitch] = header.tag;
        if [first, second] != MARK {
            return Ok(None);
        }
        let unknown = |cause, code: u8| {
            let offset = core::mem::offset_of!(raw::Header, tag);
            Err(ParseError::new(ErrorKind::UnsupportedVersion, offset, cause).found(code))
        };
        let key_rule = match key_rule {
            1 => KeyRule::RestRelative,
            code => return unknown("the animation key rule needs a later release", code),
        };
        let Some(row_pitch) = pitch_from_code(row_pitch) else {
            return unknown("the row pitch rule needs a later release", row_pitch);
        };
        Ok(Some(Self { key_rule, row_pitch }))
    }

    #[cfg(feature = "std")]
    pub fn to_bytes(self) -> [u8; 4] {
        let key_rule = match self.key_rule {
            KeyRule::RestRelative => 1,
        };
        [MARK[0], MARK[1], key_rule, pitch_code(self.row_pitch)]
    }
}

const PITCHES: [(u8, RowPitch); 3] =
    [(1, RowPitch::Vulkan), (2, RowPitch::D3d12), (3, RowPitch::Tight)];

pub(crate) fn pitch_from_code(code: u8) -> Option<RowPitch> {
    PITCHES.iter().find(|entry| entry.0 == code).map(|entry| entry.1)
}

#[cfg(feature = "std")]
pub(crate) fn pitch_code(row_pitch: RowPitch) -> u8 {
    PITCHES.iter().find(|entry| entry.1 == row_pitch).map_or(0, |entry| entry.0)
}
