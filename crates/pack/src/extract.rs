//! Writing a pack's files into a folder, and nowhere else.

mod archive;
mod files;
mod namesakes;
mod way;

pub use files::{ExtractOptions, Extraction, extract_files};
