#![doc = include_str!("../README.md")]

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A panic that was caught. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panic(String);

/// Runs `work`. After a panic, whatever `work` changed may be half done, so do not use it again.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
        Panic(message.unwrap_or("no message").to_owned())
    })
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Panic {}
