//! What the pack manifest and the cook settings have in common: versioned JSON, written by hand.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The pack manifest, at the top of the asset folder.
pub const MANIFEST_FILE_NAME: &str = "asset-packs.json";

/// The cook settings, at the top of the asset folder.
pub const SETTINGS_FILE_NAME: &str = "asset-cook.json";

/// Reads a document of version 1. The error says what is wrong, and on which line.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let text = lysa_vfs::text::decode(bytes).map_err(|error| error.to_string())?;
    let document: Value =
        serde_json::from_str(&text).map_err(|error| format!("is not valid JSON: {error}"))?;
    match document.get("version") {
        Some(version) if version.as_f64() == Some(1.0) => {
            serde_json::from_str(&text).map_err(|e| e.to_string())
        }
        Some(version) => Err(format!("has the version {version}, and only 1 can be read")),
        None => Err("must be an object with \"version\": 1".to_owned()),
    }
}
