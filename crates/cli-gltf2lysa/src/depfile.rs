//! The rules that tell Make and Ninja when to convert again.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lysa_cli_support::Kind;

pub const KIND: Kind = Kind::new("a depfile that gltf2lysa wrote", |head| {
    let mut lines =
        head.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    lines.next().is_some_and(|first| first.ends_with(b": \\\n"))
        && lines.all(|line| line.starts_with(b"  ") || line.ends_with(b":\n"))
});

/// Each side file also gets an empty rule, without which Make stops once that file is renamed.
pub fn rules(output: &Path, model: &Path, side_files: &[PathBuf]) -> Result<Vec<u8>> {
    let mut text = target(output)?;
    for input in [model].into_iter().chain(side_files.iter().map(PathBuf::as_path)) {
        text.extend(b" \\\n  ");
        text.extend(escaped(input, false)?);
    }
    text.push(b'\n');
    for file in side_files.iter().filter(|file| !could_be_special(file)) {
        text.extend(target(file)?);
        text.push(b'\n');
    }
    Ok(text)
}

/// A rule for a name such as `.IGNORE` would change how Make works.
fn could_be_special(path: &Path) -> bool {
    let path = path.strip_prefix(".").unwrap_or(path);
    path.components().count() == 1 && path.as_os_str().as_encoded_bytes().starts_with(b".")
}

fn target(path: &Path) -> Result<Vec<u8>> {
    let mut text = escaped(path, true)?;
    // `&:` is an operator.
    if text.ends_with(b"&") {
        text.push(b' ');
    }
    text.push(b':');
    Ok(text)
}

fn escaped(path: &Path, is_target: bool) -> Result<Vec<u8>> {
    let bytes = dunce::simplified(path).as_os_str().as_encoded_bytes();
    let mut text = Vec::new();
    for (index, &byte) in bytes.iter().enumerate() {
        let is_last = index + 1 == bytes.len();
        match byte {
            b'\\' | b':' if cfg!(windows) => text.push(if byte == b':' { b':' } else { b'/' }),
            b' ' | b'#' | b':' | b'=' | b'[' | b'*' | b'?' => text.extend([b'\\', byte]),
            b'%' if is_target => text.extend(b"\\%"),
            b'$' => text.extend(b"$$"),
            // Make would run what follows a semicolon and take `a(b)` for a member of an archive,
            // and no escape for these suits Ninja too.
            b';' | b'|' | b'\\' | b')' | ..b' ' if byte != b')' || is_last => {
                bail!(
                    "a depfile cannot name {path:?}, which has a {:?}; rename it",
                    char::from(byte)
                )
            }
            _ => text.push(byte),
        }
    }
    Ok(text)
}
