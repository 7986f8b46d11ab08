//! `gltf2lysa`: converts a glTF file to Lysa's `.assets` format.

mod arguments;
mod depfile;
mod job;
mod json;
mod messages;

use std::process::ExitCode;

use lysa_cli_support::{parse, run, write_completions};

use arguments::Arguments;
use job::Job;

fn main() -> ExitCode {
    let arguments: Arguments = parse();
    run(|stdout| {
        if let Some(shell) = arguments.completions {
            write_completions::<Arguments>(stdout, shell)?;
        }
        let (Some(input), Some(output)) = (&arguments.input, &arguments.output) else {
            return Ok(());
        };
        let job = Job { input, output, arguments: &arguments };
        job.run(stdout).inspect_err(|_| messages::announce_failure(input, output))
    })
}
