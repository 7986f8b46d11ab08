//! Packs that other tools wrote.

use lysa_rpack::{Index, Pack, ParseError};

use crate::{by_hand, plain, read, sample};

#[test]
fn the_reference_builders_pack_reads_at_every_alignment() {
    let basic = sample("basic.rpack");
    for shift in 0..16 {
        let shifted = [&vec![0; shift], &basic[..]].concat();
        let pack = Pack::parse(&shifted[shift..]).unwrap();
        let entries: Vec<_> = pack.entries().map(|(e, _)| (e.path, e.offset, e.size)).collect();
        let expected = [
            ("shaders/ramp.spv", 1102, 259),
            ("lib/main.lua", 1361, 15),
            ("res/data/empty.json", 1376, 0),
            ("res/data/café one.json", 1376, 7),
        ];
        assert_eq!(entries, expected);
        assert_eq!(pack.get("lib/main.lua"), Some(&b"print(\"hello\")\n"[..]));
        assert!(pack.contains("res/data/empty.json") && !pack.contains("res/data"));
        assert!(pack.contains_prefix("res/data/") && !pack.contains_prefix("res/models/"));
        assert!(!pack.summary().has_checksums);
    }
}

#[test]
fn the_first_duplicate_wins() {
    let index = Index::parse(&sample("duplicates.rpack")).unwrap();
    assert_eq!(index.entries().len(), 3);
    assert_eq!(index.find("lib/main.lua").unwrap().offset, 830);
    assert_eq!(index.find("./lib/main.lua").unwrap().offset, 860);
    assert_eq!(index.find("LIB/main.lua"), None);
}

#[test]
fn offsets_from_the_blob_are_read_when_they_tile_it_in_any_order() {
    let manual = plain(&[("b", 3, 2), ("none", 3, 0), ("a", 0, 3)], b"aaabb");
    let expected = [("b", "bb"), ("none", ""), ("a", "aaa")].map(|(a, b)| (a.into(), b.into()));
    assert_eq!(read(&manual).unwrap(), expected);
    assert_eq!(Pack::parse(&manual).unwrap().summary().offset_base, 830);
    assert!(matches!(read(&manual[..834]), Err(ParseError::PastEnd { entry: 0, .. })));
}

#[test]
fn offsets_from_the_blob_are_refused_when_they_do_not_tile_it() {
    let gap = [("a", 0, 2), ("b", 3, 3), ("c", 6, 0)];
    let gap_and_overlap_of_equal_size = [("a", 0, 3), ("b", 2, 2), ("c", 5, 1)];
    let short = [("a", 0, 2), ("b", 2, 2), ("c", 4, 1)];
    for records in [gap, gap_and_overlap_of_equal_size, short] {
        let expected = ParseError::InsideDirectory { entry: 0, offset: 0 };
        assert_eq!(read(&plain(&records, b"123456")), Err(expected));
    }
}

#[test]
fn gaps_sharing_and_a_footer_are_tolerated() {
    // 576 is also where the data would start with two of the later entries.
    let rest = [&[0; 18][..], b"data and a footer"].concat();
    let files = read(&plain(&[("a", 576, 4), ("b", 576, 4)], &rest)).unwrap();
    assert_eq!(files, [("a".into(), b"data".into()), ("b".into(), b"data".into())]);
}

#[test]
fn the_later_entry_is_refused_by_name() {
    for (count, padding, compression) in [(1, 0, 0), (1, 0, 1), (3, 0, 0), (3, 0, 1), (3, 7, 1)] {
        let start = 14 + count * (281 + padding);
        let records: Vec<_> = (0..count).map(|i| ("file", start + 4 * i, 4)).collect();
        let extra = |size: u64| {
            [&size.to_le_bytes()[..], &[compression], &vec![0; padding as usize]].concat()
        };
        let error = read(&by_hand(&records, extra, &vec![7; 4 * count as usize])).unwrap_err();
        assert_eq!(error, ParseError::LaterEntryFormat);
        assert!(error.to_string().contains("281-byte"));
    }
}

#[test]
fn each_bad_header_or_record_has_its_own_error() {
    let long = "x".repeat(256);
    let mut not_utf8 = plain(&[("a", 286, 0)], b"");
    not_utf8[14] = 0xe9;
    for (bytes, expected) in [
        (b"PK\x03\x04".to_vec(), ParseError::NotAPack),
        (b"LYPACK\x02\0\0\0\0\0\0\0".to_vec(), ParseError::UnsupportedVersion(2)),
        (
            b"LYPACK\x01\0\0\0\xff\xff\xff\xff".to_vec(),
            ParseError::CutOff { needed: 1_168_231_104_254, len: 14 },
        ),
        (plain(&[("", 286, 0)], b""), ParseError::BadPath { entry: 0 }),
        (plain(&[(&long, 286, 0)], b""), ParseError::BadPath { entry: 0 }),
        (not_utf8, ParseError::BadPath { entry: 0 }),
        (plain(&[("a", 285, 1)], b"x"), ParseError::InsideDirectory { entry: 0, offset: 285 }),
        (
            plain(&[("a", 286, u64::MAX)], b"x"),
            ParseError::PastEnd { entry: 0, end: u64::MAX, len: 287 },
        ),
    ] {
        assert_eq!(read(&bytes), Err(expected));
    }
}
