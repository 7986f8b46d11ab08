//! `gltf2lysa`: converts a glTF file to Lysa's `.assets` format.

mod arguments;
mod depfile;
mod job;
mod json;
mod messages;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::Arguments;
use job::Job;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "gltf2lysa", &mut script);
        _ = io::stdout().write_all(&script);
    }
    let (Some(input), Some(output)) = (&arguments.input, &arguments.output) else {
        return ExitCode::SUCCESS;
    };
    match (Job { input, output, arguments: &arguments }).run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            messages::failure(&error, input, output);
            ExitCode::FAILURE
        }
    }
}
