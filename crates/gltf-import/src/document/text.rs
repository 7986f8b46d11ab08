//! JSON text as editors and exporters save it.

use std::borrow::Cow;

use serde_json::Value;

use super::literals;
use crate::error::{Error, Result, invalid};

/// Fixed by `serde_json`, which would overflow the stack without one.
const MAX_NESTING: usize = 128;

pub(super) fn may_be_json(head: &[u8]) -> bool {
    decode(head).0.trim_start().chars().next().is_none_or(|first| first == '{')
}

/// The text, and whether any bytes were not text and have been replaced, as browsers do.
pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text, is_damaged)
}

pub(super) fn parse(text: &str) -> Result<Value> {
    let text = text.trim_end_matches(['\0', ' ', '\t', '\r', '\n']);
    let parsed = serde_json::from_str(text).or_else(|_| {
        let text = literals::fit(text);
        serde_json::from_str(&text).map_err(|error| explain(&text, &error))
    });
    match parsed? {
        json @ Value::Object(_) => Ok(json),
        _ => Err(Error::Container("it is not glTF: its JSON is not an object".to_owned())),
    }
}

/// Parses again to learn the path, since tracking it would slow the files that are right.
fn explain(text: &str, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return Error::Container(format!("the file is cut off: {error}"));
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let cause = match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
        Some(word) => format!("{word} is not a finite number, at line {}", error.line()),
        None if error.to_string().starts_with("recursion limit") => format!(
            "the JSON is nested too deeply at line {}; the limit is {MAX_NESTING} levels",
            error.line()
        ),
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
