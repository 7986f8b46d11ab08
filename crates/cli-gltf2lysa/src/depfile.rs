//! The rule that tells Make and Ninja when to convert again.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub fn rule(target: &Path, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let mut rule = escaped(target, true)?;
    rule.push(b':');
    for input in inputs {
        rule.extend(b" \\\n  ");
        rule.extend(escaped(input, false)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escaped(path: &Path, is_target: bool) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\\' | b':' if cfg!(windows) => text.push(if byte == b':' { b':' } else { b'/' }),
            b' ' | b'#' | b':' | b'=' => text.extend([b'\\', byte]),
            b'%' if is_target => text.extend(b"\\%"),
            b'$' => text.extend(b"$$"),
            // Make would run what follows a semicolon, and no escape for these suits Ninja too.
            b';' | b'|' | b'\\' | ..b' ' => {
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
