//! The four bytes of header padding in which we record what the format leaves open.

use crate::keys::KeyRule;
use crate::{ErrorKind, ParseError, RowPitch, raw};

/// Another writer may leave anything in the padding, so ours starts with two fixed bytes.
const MARK: [u8; 2] = *b"RS";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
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
        let row_pitch = match row_pitch {
            1 => RowPitch::Vulkan,
            2 => RowPitch::D3d12,
            3 => RowPitch::Tight,
            code => return unknown("the row pitch rule needs a later release", code),
        };
        Ok(Some(Self { key_rule, row_pitch }))
    }

    #[cfg(feature = "std")]
    pub fn to_bytes(self) -> [u8; 4] {
        let key_rule = match self.key_rule {
            KeyRule::RestRelative => 1,
        };
        let row_pitch = match self.row_pitch {
            RowPitch::Vulkan => 1,
            RowPitch::D3d12 => 2,
            RowPitch::Tight => 3,
        };
        [MARK[0], MARK[1], key_rule, row_pitch]
    }
}
