//! Tests of the public interface.

#![cfg(feature = "std")]

mod damage;
mod dialects;
mod framed;
mod later;
mod write;

use std::io::Cursor;

use lysa_rpack::{Index, Pack, ParseError};

/// Where the first record starts, and how long each is.
const HEADER: usize = 14;
const RECORD: usize = 272;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../fixtures/rpack/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The paths and contents, after checking that the three readers agree.
fn read(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, ParseError> {
    let (index, streamed) = (Index::parse(bytes), Index::read(Cursor::new(bytes)));
    let pack = Pack::parse(bytes).inspect_err(|error| {
        assert_eq!(index.as_ref().unwrap_err(), error);
        assert!(streamed.as_ref().unwrap_err().to_string().starts_with(&error.to_string()));
    })?;
    for index in [index.unwrap(), streamed.unwrap()] {
        assert!(index.entries().eq(pack.entries().map(|(entry, _)| entry)));
    }
    Ok(pack.entries().map(|(entry, data)| (entry.path.into(), data.into())).collect())
}

/// A pack put together by hand. `extra` follows each record, and `rest` the directory.
fn by_hand(records: &[(&str, u64, u64)], extra: impl Fn(u64) -> Vec<u8>, rest: &[u8]) -> Vec<u8> {
    let mut bytes = [&b"LYPACK\x01\0\0\0"[..], &(records.len() as u32).to_le_bytes()].concat();
    for &(path, offset, size) in records {
        bytes.extend(path.bytes().chain(std::iter::repeat(0)).take(256));
        bytes.extend([offset, size].map(u64::to_le_bytes).as_flattened());
        bytes.extend(extra(size));
    }
    bytes.extend(rest);
    bytes
}

fn plain(records: &[(&str, u64, u64)], rest: &[u8]) -> Vec<u8> {
    by_hand(records, |_| Vec::new(), rest)
}
