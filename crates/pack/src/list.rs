//! The file lists that `rpack_builder` reads: one path a line.

use std::path::Path;
use std::{fs, io};

use lysa_vfs::text;

use crate::{Error, Result};

/// One path of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The line's number, from 1.
    pub number: usize,
    /// The path, with `/` for `\` and otherwise as written: spaces and `./` are part of it.
    pub path: String,
}

/// Reads a list file, which may be empty. See [`parse`] for the rules.
pub fn read(file: impl AsRef<Path>) -> Result<Vec<Line>> {
    let file = file.as_ref();
    fs::read(file).and_then(|bytes| parse(&bytes)).map_err(|cause| Error::read(file, cause))
}

/// Parses a list in UTF-8 or UTF-16, with or without a byte-order mark, with any system's line
/// ends and separators. Empty lines and lines that start with `#` are skipped.
///
/// ```
/// let lines = lysa_pack::list::parse(b"\xef\xbb\xbf# Scripts\r\nlib\\main.lua\r\n")?;
/// assert_eq!((lines[0].number, lines[0].path.as_str()), (2, "lib/main.lua"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn parse(bytes: &[u8]) -> io::Result<Vec<Line>> {
    let marked = mark_bare_utf16(bytes);
    let text = text::decode(marked.as_deref().unwrap_or(bytes))
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    // Lists joined with `cat` have a byte-order mark at the start of each part.
    let lines = text.split(line_end).map(|line| line.trim_start_matches('\u{feff}'));
    let numbered = lines.map(|line| line.strip_suffix('\r').unwrap_or(line)).zip(1..);
    let paths = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    Ok(paths.map(|(line, number)| Line { number, path: line.replace('\\', "/") }).collect())
}

/// `cmd /u` writes UTF-16 without a mark. No path holds a NUL, so the first character tells.
fn mark_bare_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    match bytes {
        [1..=255, 0, ..] => Some([&[0xff, 0xfe], bytes].concat()),
        [0, 1..=255, ..] => Some([&[0xfe, 0xff], bytes].concat()),
        _ => None,
    }
}
