//! Messages in which a name from a file stays text.

use std::fmt::Display;
use std::io::{self, Write};

use lysa_words::printable;

/// Writes `text` as one [`printable`] line.
pub fn write_line(output: &mut dyn Write, text: impl Display) -> io::Result<()> {
    output.write_all((printable(&text.to_string()) + "\n").as_bytes())
}

/// Like [`write_line`], but keeps the line breaks of `text`.
pub fn write_lines(output: &mut dyn Write, text: impl Display) -> io::Result<()> {
    text.to_string().lines().try_for_each(|line| write_line(output, line))
}

/// Prints each message on stderr after `label`, such as `warning`. If that fails, there is nobody
/// left to tell.
pub fn tell(label: &str, messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        _ = write_line(&mut io::stderr(), format_args!("{label}: {message}"));
    }
}
