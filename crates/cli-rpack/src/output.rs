//! Results to stdout, and warnings and progress to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Buffered stdout. Once its reader has gone, as `head` does, the rest is dropped, so that the exit
/// status still tells how the command itself went.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(64 << 10, Stdout)
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(outcome: io::Result<T>, when_closed: T) -> io::Result<T> {
    outcome.or_else(|error| match error.kind() {
        ErrorKind::BrokenPipe => Ok(when_closed),
        kind => Err(io::Error::new(kind, format!("cannot write to stdout: {error}"))),
    })
}

pub fn json(stdout: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer_pretty(&mut *stdout, value)?;
    Ok(writeln!(stdout)?)
}

/// Prints each message on stderr after `label`, which is `warning`, `error` or `note`.
pub fn tell(label: &str, messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
    }
}

/// Like `writeln!`, with each line made [`printable`].
pub fn write_lines(output: &mut dyn Write, text: impl Display) -> io::Result<()> {
    text.to_string().lines().try_for_each(|line| writeln!(output, "{}", printable(line)))
}

/// Escapes control characters, so that a name from a pack cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar that counts bytes. It is drawn only on a terminal, and cleared when dropped.
pub fn byte_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {bytes}/{total_bytes}, {eta} left");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
}
