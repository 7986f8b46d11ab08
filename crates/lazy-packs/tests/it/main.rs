//! Lazy packs, as a game uses them.

mod catalog;
mod http;
mod requests;
mod support;
