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
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let valid = text.chars().take_while(|&character| character != char::REPLACEMENT_CHARACTER);
    let line = 1 + valid.filter(|&character| character == '\n').count();
    Err(TextError { line, encoding: encoding.name() })
}

/// Whether a file that starts with `bytes` is the stand-in that Git LFS leaves until it is pulled.
pub fn is_git_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}
