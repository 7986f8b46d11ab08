//! JSON text as editors and exporters save it.

use std::borrow::Cow;

use serde_json::Value;

use crate::Error;
use crate::error::{Result, invalid};

pub(super) fn may_be_json(head: &[u8]) -> bool {
    decode(head).0.trim_start().chars().next().is_none_or(|first| first == '{')
}

/// The text, and whether it was whole. Bytes that are not text are replaced, as browsers do.
pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => (text.into(), true),
            Err(_) => (String::from_utf8_lossy(rest), false),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'static, str>, bool) {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) => (text.into(), true),
        Err(_) => (String::from_utf16_lossy(&units).into(), false),
    }
}

pub(super) fn parse(text: &str) -> Result<Value> {
    let text = text.trim_end_matches(['\0', ' ', '\t', '\r', '\n']);
    match serde_json::from_str(text) {
        Ok(json @ Value::Object(_)) => Ok(json),
        Ok(_) => Err(Error::Container("it is not glTF: its JSON is not an object".to_owned())),
        Err(error) if error.is_eof() => {
            Err(Error::Container(format!("the file is cut off: {error}")))
        }
        Err(error) => Err(locate(text, &error)),
    }
}

/// Parses again to learn the path, since tracking it would slow the files that are right.
fn locate(text: &str, error: &serde_json::Error) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let cause = match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
        Some(word) => format!("{word} is not a finite number, at line {}", error.line()),
        None => format!("the JSON is not valid: {error}"),
    };
    let mut parser = serde_json::Deserializer::from_str(text);
    match serde_path_to_error::deserialize::<_, Value>(&mut parser) {
        Err(located) if located.path().iter().next().is_some() => {
            let path = located.path().to_string();
            invalid(path.chars().take(120).collect::<String>(), cause)
        }
        _ => Error::Container(cause),
    }
}
