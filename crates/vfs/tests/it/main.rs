//! Tests of the public interface.

#![cfg(all(feature = "mmap", feature = "zip", feature = "zstd"))]

mod checksums;
mod compressed;
mod conformance;
mod deletion;
mod dir;
mod layers;
mod mount;
mod pack;
mod paths;
mod windows;
mod zip;

use std::fs;
use std::io::{Cursor, Write};

use ::zip::write::SimpleFileOptions;
use ::zip::{CompressionMethod, ZipWriter};
use lysa_rpack::Layout;
use lysa_vfs::MemorySource;
use tempfile::TempDir;

fn folder(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn memory(files: &[(&'static str, &'static str)]) -> MemorySource {
    MemorySource::from_files(files.iter().copied()).unwrap()
}

fn rpack(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    lysa_rpack::to_vec(files, Layout::Checked).unwrap()
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

fn deflated() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Deflated)
}

/// A zip from the `zip` crate, which shares no code with our reader.
fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: SimpleFileOptions) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(name.as_ref(), options).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_says(error: impl ToString, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
