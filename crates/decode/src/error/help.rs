//! Ways to word errors that the loaders share.

#![allow(dead_code, reason = "each feature uses only some of these")]

use super::{Error, ErrorKind, Result};

/// Returns early with an [`Error`] of the given kind and formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+)))
    };
}
pub(crate) use bail;

/// Runs another crate's parser, turning a panic on input that it did not foresee into an error.
pub(crate) fn contain<T>(what: &str, parse: impl FnOnce() -> Result<T>) -> Result<T> {
    lysa_contain::contain(parse)
        .unwrap_or_else(|_| Err(Error::invalid(format_args!("the {what} is damaged"))))
}

/// The error for a file that does not begin as `kind` does, with the likely reason.
pub(crate) fn not_a(kind: &str, file: &[u8]) -> Error {
    let reason = if file.is_empty() {
        ": the file is empty"
    } else if lysa_vfs::text::is_git_lfs_pointer(file) {
        " but a Git LFS pointer; run `git lfs pull`"
    } else {
        ""
    };
    Error::invalid(format_args!("this is not {kind}{reason}"))
}

/// The error for content that only a Cargo feature which is off could read.
pub(crate) fn feature_off(what: &str, feature: &str) -> Error {
    let message = format!("reading {what} needs lysa-decode's `{feature}` feature, which is off");
    Error::new(ErrorKind::FeatureOff, message)
}

/// Converts each item of the list `field`, naming the one that fails.
pub(crate) fn each<T, U, C: FromIterator<U>>(
    field: &str,
    list: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(T) -> Result<U>,
) -> Result<C> {
    let at = |index| move |error: Error| error.at_field(format_args!("{field}[{index}]"));
    list.into_iter().enumerate().map(|(index, item)| convert(item).map_err(at(index))).collect()
}

/// The end of a message about an unknown name: a suggestion, or nothing.
pub(crate) fn did_you_mean<S: AsRef<str>>(
    wanted: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let similar = lysa_vfs::names::near_match(wanted, known);
    similar.map(|name| format!("; did you mean \"{}\"?", name.as_ref())).unwrap_or_default()
}
