//! `bcn encode`.

mod arguments;
mod jobs;
mod report;
mod run;

pub use arguments::Arguments;
pub use run::run;
