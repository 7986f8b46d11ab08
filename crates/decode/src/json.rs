//! JSON files, as a [`Value`] or as any type of yours that implements `Deserialize`.

use lysa_vfs::Vfs;
use serde::de::{DeserializeOwned, Deserializer};
#[doc(no_inline)]
pub use serde_json::Value;

use crate::error::not_a;
use crate::{Error, Result};

/// Named values that a loader keeps without interpreting them.
pub type Fields = serde_json::Map<String, Value>;

/// Reads a JSON file as [`decode`] does.
pub fn load<T: DeserializeOwned>(vfs: &Vfs, name: &str) -> Result<T> {
    crate::load_with(vfs, name, |file, _| decode(&file))
}

/// Parses JSON in any encoding that [`text::decode`](crate::text::decode) reads. An error gives the
/// line and the field.
pub fn decode<T: DeserializeOwned>(file: &[u8]) -> Result<T> {
    let text = crate::text::decode(file)?;
    if text.is_empty() {
        return Err(not_a("JSON", &[]));
    }
    let mut parser = serde_json::Deserializer::from_str(&text);
    let value = deserialize_from(&mut parser, &text)?;
    parser.end().map_err(|error| restate(&error, &text))?;
    Ok(value)
}

/// Converts a [`Value`], or a reference to one. An error gives the field.
#[cfg(any(feature = "scene", feature = "tiled"))]
pub(crate) fn deserialize<'de, T: DeserializeOwned>(
    value: impl Deserializer<'de, Error = serde_json::Error>,
) -> Result<T> {
    deserialize_from(value, "")
}

fn deserialize_from<'de, T: DeserializeOwned>(
    from: impl Deserializer<'de, Error = serde_json::Error>,
    text: &str,
) -> Result<T> {
    serde_path_to_error::deserialize(from).map_err(|error| {
        let restated = restate(error.inner(), text);
        match error.path().to_string().trim_end_matches(['.', '?']) {
            "" => restated,
            field => restated.at_field(field),
        }
    })
}

fn restate(error: &serde_json::Error, text: &str) -> Error {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    let Some(cause) = message.strip_suffix(&format!(" at line {line} column {column}")) else {
        return Error::invalid(message);
    };
    let found = text.lines().nth(line - 1).and_then(|line| line.get(column.saturating_sub(1)..));
    let message = match found.filter(|_| error.is_syntax()) {
        _ if error.is_eof() => format!("the JSON is cut off ({cause})"),
        Some(found) if found.starts_with("//") || found.starts_with("/*") => {
            format!("JSON cannot have comments (column {column})")
        }
        Some(found) => {
            format!("this is not valid JSON: {cause} at `{found:.12}` (column {column})")
        }
        None => format!("{cause} (column {column})"),
    };
    Error::invalid(message).at_line(line)
}

/// Roughly the least that a map with any entry allocates.
#[cfg(any(feature = "scene", feature = "tiled"))]
pub(crate) const MAP_BYTES: usize = 640;

/// About how much memory a copy takes.
#[cfg(any(feature = "scene", feature = "tiled"))]
pub(crate) fn bytes_of_fields(fields: &Fields) -> usize {
    let entries: usize = fields.iter().map(|(name, value)| name.len() + bytes_of(value)).sum();
    if fields.is_empty() { 0 } else { MAP_BYTES + entries }
}

#[cfg(any(feature = "scene", feature = "tiled"))]
pub(crate) fn bytes_of(value: &Value) -> usize {
    let held = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes_of).sum(),
        Value::Object(fields) => bytes_of_fields(fields),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    };
    size_of::<Value>() + held
}
