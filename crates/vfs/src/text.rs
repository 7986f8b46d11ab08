//! Text as editors and shells save it.

use std::borrow::Cow;

/// Bytes that are not text in an encoding that [`decode`] knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not valid {encoding}; save the file as UTF-8")]
#[non_exhaustive]
pub struct TextError {
    /// The line of the first bad byte, from 1.
    pub line: usize,
    encoding: &'static str,
}

/// Decodes UTF-8, with or without a byte-order mark, and UTF-16 that has one, which is what
/// Windows PowerShell's `>` writes. The mark is dropped; line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map(Cow::Borrowed)
            .map_err(|error| error_after(&rest[..error.valid_up_to()], "UTF-8")),
    }
}

/// Whether a file that starts with `bytes` is the stand-in that Git LFS leaves until it is pulled.
pub fn is_git_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, TextError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| error_after(text.as_bytes(), "UTF-16"))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(error_after(text.as_bytes(), "UTF-16")) }
}

fn error_after(valid: &[u8], encoding: &'static str) -> TextError {
    TextError { line: 1 + valid.iter().filter(|&&byte| byte == b'\n').count(), encoding }
}
