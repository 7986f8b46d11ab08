//! A program's start and end. The exit status is 0 for success, 1 for a failure, 2 for wrong usage.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::error::{ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use lysa_words::{printable, steers_terminal};

use crate::interrupt::{die_if_interrupted, listen};
use crate::stdout::stdout;
use crate::text::write_lines;

/// Like [`Parser::parse`], but an argument that a message quotes cannot steer the terminal.
pub fn parse<Arguments: Parser>() -> Arguments {
    parse_from(std::env::args_os())
}

/// [`parse`] for a command line that the program has prepared, starting with its own name.
pub fn parse_from<Arguments: Parser>(words: impl Iterator<Item = OsString>) -> Arguments {
    Arguments::try_parse_from(words).unwrap_or_else(|mut error| {
        let has_controls = |text: &String| text.contains(steers_terminal);
        let quotes_controls = error
            .context()
            .any(|(_, value)| matches!(value, ContextValue::String(text) if has_controls(text)));
        if quotes_controls {
            // Rendering as plain text strips escape sequences, from the causes too.
            let plain = error.render().to_string();
            let lines: Vec<String> =
                plain.trim_start_matches("error: ").lines().map(printable).collect();
            error = clap::Error::raw(error.kind(), lines.join("\n") + "\n");
        }
        error.exit()
    })
}

/// Runs a program's body with a buffered [`stdout`], and prints its error. An interrupt ends it
/// without leaving a [`Replacement`](crate::Replacement)'s temporary file.
pub fn run(body: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> ExitCode {
    let mut stdout = stdout();
    let outcome = listen().context("cannot listen for Ctrl-C").and_then(|()| body(&mut stdout));
    let flushed = stdout.flush();
    die_if_interrupted();
    match outcome.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = write_lines(&mut io::stderr(), format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Exits for a mistake in the arguments that the parser cannot see.
pub fn wrong_usage(message: impl Display) -> ! {
    clap::Error::raw(ErrorKind::InvalidValue, printable(&message.to_string()) + "\n").exit()
}

/// Writes the completion script of the command that `Arguments` describes.
pub fn write_completions<Arguments: CommandFactory>(
    output: &mut dyn Write,
    shell: Shell,
) -> io::Result<()> {
    let mut command = Arguments::command();
    let name = command.get_name().to_owned();
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    output.write_all(&script)
}
