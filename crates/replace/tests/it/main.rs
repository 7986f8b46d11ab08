//! Tests of the public interface.

mod guard;
mod replacement;
