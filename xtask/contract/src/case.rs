//! A file of the contract, and the means to make one.

use anyhow::Result;
use serde_json::{Value, json};

/// One of the formats under contract.
pub struct Format {
    /// How its files' names end.
    pub suffix: &'static str,
    pub cases: fn() -> Result<Vec<Case>>,
    /// A file's contents as the Rust reader sees them, or the kind of its error.
    pub describe: fn(&[u8]) -> Result<Value, String>,
}

impl Format {
    /// What a port must print for `file`.
    pub fn outcome(&self, file: &[u8]) -> Value {
        (self.describe)(file).unwrap_or_else(|kind| json!({ "error": kind }))
    }
}

pub struct Case {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// Stated here, not taken from the reader, so that regenerating cannot hide a change in it.
    pub error: Option<&'static str>,
}

pub fn golden(name: &'static str, bytes: Vec<u8>) -> Case {
    Case { name, bytes, error: None }
}

pub fn invalid(name: &'static str, error: &'static str, bytes: Vec<u8>) -> Case {
    Case { name, bytes, error: Some(error) }
}

pub fn patched(file: &[u8], offset: usize, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let (mut file, bytes) = (file.to_vec(), bytes.as_ref());
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// Fixed bytes for pixels and samples, so that no encoder has a say in the contract.
pub fn pattern(seed: usize, len: usize) -> Vec<u8> {
    (0..len).map(|at| ((at + 1) * 37 + seed * 101 + at / 256) as u8).collect()
}

/// The name of an enum's variant, without its fields.
pub fn variant_name(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}
