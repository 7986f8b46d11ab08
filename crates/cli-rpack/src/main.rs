//! `rpack`: builds, inspects and unpacks asset packs. Each subcommand has a module.

mod apply;
mod build;
mod cat;
mod check;
mod choice;
mod cook;
mod diff;
mod export;
mod extract;
mod gen_list;
mod inspect;
mod list;
mod open;
mod output;
mod progress;
mod prune;
mod subject;
mod verify;
mod web_module;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use lysa_cli_support::{Shell, write_completions};

const EXAMPLES: &str = "\
Examples:
  rpack build assets -o game.rpack
  rpack cook assets -o build --lazy --cache .cook-cache
  rpack verify game.rpack
  rpack inspect game.rpack res/models/ship.assets
  rpack export game.rpack res/models/ship.assets -o ship.glb

Exit status: 0 for success, 1 for a failure, 2 for wrong usage.";

/// Builds, inspects and unpacks a game's asset packs (.rpack and zip)
#[derive(Parser)]
#[command(name = "rpack", version, after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Arguments),
    GenList(gen_list::Arguments),
    List(list::Arguments),
    Cat(cat::Arguments),
    Extract(extract::Arguments),
    Diff(diff::Arguments),
    Apply(apply::Arguments),
    Verify(verify::Arguments),
    Inspect(inspect::Arguments),
    Export(export::Arguments),
    Check(check::Arguments),
    Cook(cook::Arguments),
    Prune(prune::Arguments),
    WebModule(web_module::Arguments),
}

fn main() -> ExitCode {
    let arguments = lysa_cli_support::parse();
    lysa_cli_support::run(|stdout| run(arguments, stdout))
}

fn run(arguments: Arguments, stdout: &mut dyn Write) -> Result<()> {
    match arguments.command {
        Some(Command::Build(arguments)) => build::run(&arguments, stdout),
        Some(Command::GenList(arguments)) => gen_list::run(&arguments, stdout),
        Some(Command::List(arguments)) => list::run(&arguments, stdout),
        Some(Command::Cat(arguments)) => cat::run(&arguments, stdout),
        Some(Command::Diff(arguments)) => diff::run(&arguments, stdout),
        Some(Command::Apply(arguments)) => apply::run(&arguments, stdout),
        Some(Command::Extract(arguments)) => extract::run(&arguments, stdout),
        Some(Command::Verify(arguments)) => verify::run(&arguments, stdout),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, stdout),
        Some(Command::Export(arguments)) => export::run(&arguments, stdout),
        Some(Command::Check(arguments)) => check::run(&arguments, stdout),
        Some(Command::Cook(arguments)) => cook::run(&arguments, stdout),
        Some(Command::Prune(arguments)) => prune::run(&arguments, stdout),
        Some(Command::WebModule(arguments)) => web_module::run(&arguments, stdout),
        None => match arguments.completions {
            Some(shell) => Ok(write_completions::<Arguments>(stdout, shell)?),
            None => Ok(()),
        },
    }
}
