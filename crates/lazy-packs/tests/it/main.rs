//! Lazy packs, as a game uses them.

mod catalog;
mod compressed;
mod http;
mod keeping;
mod requests;
mod support;
mod update;
