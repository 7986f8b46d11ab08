//! What every program of the toolchain needs, so that all of them behave alike.
//!
//! | To | Use |
//! |---|---|
//! | parse arguments, run, and turn an error into an exit status | [`parse`], [`run`], [`wrong_usage`], [`write_completions`] |
//! | write a file, with `--force` | [`Overwrite`] |
//! | print names that came from files | [`write_line`], [`write_lines`], [`tell`], [`write_table`], [`printable`] |
//! | show progress | [`byte_bar`], [`count_bar`] |
//! | clean up after Ctrl-C | [`catch_interrupts`] |

mod interrupt;
mod overwrite;
mod program;
mod progress;
mod stdout;
mod table;
mod text;

pub use bytesize::ByteSize;
pub use clap_complete::Shell;
pub use indicatif::ProgressBar;
pub use interrupt::catch_interrupts;
pub use lysa_replace::{Kind, Replacement, SOFTWARE, check_is_no_input};
pub use lysa_words::{counted, printable, some_of};
pub use overwrite::Overwrite;
pub use program::{parse, parse_from, run, write_completions, wrong_usage};
pub use progress::{byte_bar, count_bar};
pub use stdout::stdout;
pub use table::write_table;
pub use text::{tell, write_line, write_lines};
