//! The pack of later Lysa releases.

use std::io::{self, Cursor, Read};

use lysa_rpack::later::{self, Directory, Error};
use lysa_rpack::{Pack, ParseError};

use crate::by_hand;

/// The contents, after checking that whole reads and streams agree.
fn read_all(pack: &[u8]) -> io::Result<Vec<Vec<u8>>> {
    assert_eq!(Directory::parse(pack).is_ok(), Directory::read(Cursor::new(pack)).is_ok());
    let directory = Directory::parse(pack)?;
    let read = |entry: later::Entry<'_>| {
        let stored = &pack[entry.offset as usize..][..entry.stored_size as usize];
        let mut streamed = Vec::new();
        let outcome = entry.stream(stored).read_to_end(&mut streamed);
        let content = entry.decode(stored)?;
        assert!(outcome.is_ok() && streamed == content);
        Ok(content)
    };
    directory.entries().map(read).collect()
}

fn files() -> [(&'static str, Vec<u8>); 3] {
    [("text", b"again ".repeat(50)), ("empty", Vec::new()), ("short", b"xyz".into())]
}

#[test]
fn records_are_281_bytes_and_only_what_shrinks_is_compressed() {
    let pack = later::to_vec(&files()).unwrap();
    assert_eq!(Pack::parse(&pack).unwrap_err(), ParseError::LaterEntryFormat);
    assert_eq!(read_all(&pack).unwrap(), files().map(|(_, content)| content));

    let number = |at: usize| u64::from_le_bytes(pack[at..at + 8].try_into().unwrap());
    let record = |at: usize| (number(at + 256), number(at + 264), number(at + 272), pack[at + 280]);
    let stored = record(14).2;
    let expected = [(857, 300, stored, 1), (857 + stored, 0, 0, 0), (857 + stored, 3, 3, 0)];
    assert_eq!([14, 295, 576].map(record), expected);
    assert!(stored < 40 && pack[857..].starts_with(b"\x28\xb5\x2f\xfd"));
}

#[test]
fn records_are_read_with_or_without_padding_and_the_first_duplicate_wins() {
    for padding in [0, 7] {
        let start = 14 + 3 * (281 + padding as u64);
        let records = [("b", start, 2), ("a", start + 2, 1), ("b", start + 3, 1)];
        let extra = |size: u64| [&size.to_le_bytes()[..], &[0], &vec![0; padding]].concat();
        let pack = by_hand(&records, extra, b"wxyz");
        assert_eq!(read_all(&pack).unwrap(), [&b"wx"[..], b"y", b"z"]);
        let directory = Directory::parse(&pack).unwrap();
        let found = ["a", "b", "c"].map(|path| directory.find_numbered(path).map(|found| found.0));
        assert_eq!(found, [Some(1), Some(0), None]);
    }
}

#[test]
fn no_flipped_byte_or_cut_gives_other_content() {
    let (pack, expected) = (later::to_vec(&files()).unwrap(), files().map(|(_, content)| content));
    for at in 0..pack.len() {
        let mut damaged = pack.clone();
        damaged[at] ^= 4;
        for changed in [&damaged[..], &pack[..at]] {
            assert!(read_all(changed).ok().is_none_or(|read| read == expected), "byte {at}");
        }
    }
}

#[test]
fn a_pack_that_ends_with_one_of_ours_is_not_taken_for_damaged() {
    let inner = later::to_vec(&files()).unwrap();
    let extra = |size: u64| [&size.to_le_bytes()[..], &[0]].concat();
    let outer = by_hand(&[("inner", 295, inner.len() as u64)], extra, &inner);
    assert_eq!(read_all(&outer).unwrap(), [inner]);
}

#[test]
fn impossible_sizes_and_unknown_codes_are_refused() {
    let parse = |size, code| {
        let extra = |_| [&4_u64.to_le_bytes()[..], &[code]].concat();
        Directory::parse(&by_hand(&[("a", 295, size)], extra, b"data")).unwrap_err()
    };
    assert_eq!(parse(5, 0), Error::BadSize { entry: 0, size: 5, stored_size: 4 });
    assert_eq!(parse(1 << 20, 1), Error::BadSize { entry: 0, size: 1 << 20, stored_size: 4 });
    assert_eq!(parse(4, 2), Error::UnknownCompression { entry: 0, code: 2 });
}
