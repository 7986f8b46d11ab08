//! Counts and shortened lists, worded alike in the messages of the libraries and of the programs.

#![forbid(unsafe_code)]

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
