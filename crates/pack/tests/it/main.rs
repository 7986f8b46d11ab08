//! Tests of the public interface.

mod list;
mod replace;
