//! URIs as exporters write them.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(crate) fn is_data(uri: &str) -> bool {
    strip_scheme(uri, "data:").is_some()
}

/// The bytes of a `data:` URI. Its media type is ignored, since it is so often wrong.
pub(crate) fn data(uri: &str) -> Result<Vec<u8>, String> {
    let (header, payload) = uri.split_once(',').ok_or("the data URI has no comma")?;
    let unescaped = || percent_decode_str(payload);
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(unescaped().collect());
    }
    let tidied = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    BASE64
        .decode(payload)
        .or_else(|_| BASE64.decode(tidied()))
        .map_err(|error| format!("the data URI is not base64: {error}"))
}

/// The file that a URI names. `#` and `?` are taken as part of the name, as exporters mean them.
pub(crate) fn path(uri: &str) -> Result<String, String> {
    let local = match strip_scheme(uri, "file:") {
        Some(rest) => file_url_path(rest),
        None if uri.contains("://") => {
            return Err(format!("\"{uri}\" is an address; save the file beside the model instead"));
        }
        None => uri,
    };
    // What does not decode to text was never escaped, as in "50%face.png".
    let decoded = percent_decode_str(local).decode_utf8().unwrap_or(local.into());
    Some(tidy(&decoded)).filter(|path| !path.is_empty()).ok_or("it names no file".to_owned())
}

/// Turns backslashes into slashes and resolves `.` and `..` as far as the text allows.
pub(crate) fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}

fn file_url_path(rest: &str) -> &str {
    let path = rest.strip_prefix("//").unwrap_or(rest);
    let has_drive =
        matches!(path.as_bytes(), [b'/', letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive { &path[1..] } else { path }
}

fn strip_scheme<'a>(uri: &'a str, scheme: &str) -> Option<&'a str> {
    let (head, rest) = uri.split_at_checked(scheme.len())?;
    head.eq_ignore_ascii_case(scheme).then_some(rest)
}
