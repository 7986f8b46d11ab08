//! JSON files, as a [`Value`] or as any type of yours that implements `Deserialize`.

use lysa_vfs::Vfs;
use serde::de::DeserializeOwned;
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
    let value = deserialize(&mut parser)?;
    parser.end().map_err(|error| restate(&error))?;
    Ok(value)
}

pub(crate) fn deserialize<'de, T: DeserializeOwned>(
    from: impl serde::Deserializer<'de, Error = serde_json::Error>,
) -> Result<T> {
    serde_path_to_error::deserialize(from).map_err(|error| {
        let path = error.path().to_string();
        match path.trim_end_matches(['.', '?']) {
            "" => restate(error.inner()),
            field => restate(error.inner()).at_field(field),
        }
    })
}

fn restate(error: &serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    match message.strip_suffix(&format!(" at line {line} column {column}")) {
        Some(cause) if error.is_eof() => {
            Error::invalid(format_args!("the JSON is cut off ({cause})"))
        }
        Some(cause) => Error::invalid(format_args!("{cause} (column {column})")),
        None => return Error::invalid(message),
    }
    .at_line(line)
}
