//! `bcn encode`.

mod arguments;
mod report;
mod run;

pub use arguments::Arguments;
pub use run::run;
