//! Builds again whenever the sources change.

mod alarm;
mod session;

pub use session::Watch;
