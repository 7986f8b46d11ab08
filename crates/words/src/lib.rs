//! Counts, lists and names, worded alike in the messages of the libraries and of the programs.

#![forbid(unsafe_code)]

use std::borrow::Cow;

/// The count with its noun, which must be one whose plural ends in `s`.
///
/// ```
/// assert_eq!([0, 1].map(|count| lysa_words::counted(count, "file")), ["0 files", "1 file"]);
/// ```
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `limit` names, and how many more there are.
///
/// ```
/// assert_eq!(lysa_words::some_of(&["hull", "mast", "sail"], 2), "hull, mast and 1 more");
/// assert_eq!(lysa_words::some_of(&["hull", "mast"], 2), "hull, mast");
/// ```
pub fn some_of(names: &[impl AsRef<str>], limit: usize) -> String {
    let shown: Vec<&str> = names.iter().take(limit).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(limit) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Whether the character would steer a terminal, or reorder the rest of the line.
pub fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes each character that [`steers_terminal`].
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match steers_terminal(character) {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}

/// The name, in quotes and escaped if a part of it would not be seen.
///
/// ```
/// use lysa_words::visible_name;
///
/// assert_eq!(visible_name("main mast"), "main mast");
/// assert_eq!(visible_name("mast "), r#""mast ""#);
/// assert_eq!(visible_name("a\u{202e}\n"), r#""a\u{202e}\n""#);
/// ```
pub fn visible_name(name: &str) -> Cow<'_, str> {
    match name.trim() != name || name.contains(steers_terminal) {
        true => format!("{name:?}").into(),
        false => name.into(),
    }
}
