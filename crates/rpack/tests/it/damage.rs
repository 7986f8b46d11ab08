//! Cut and corrupted packs.

use std::io::Cursor;

use lysa_rpack::{Damage, Index, Layout, Pack, ParseError, to_vec, verify};

use crate::{HEADER, RECORD, read, sample};

const FILES: [(&str, &str); 3] =
    [("a.txt", "first"), ("empty", ""), ("z/last.txt", "the last one")];

fn faults(bytes: &[u8]) -> Vec<String> {
    match Index::read(Cursor::new(bytes)) {
        Ok(index) => {
            verify(&index, Cursor::new(bytes)).unwrap().iter().map(Damage::to_string).collect()
        }
        Err(error) => vec![error.to_string()],
    }
}

#[test]
fn every_cut_is_called_a_cut() {
    for whole in [sample("basic.rpack"), to_vec(&FILES, Layout::Checked).unwrap()] {
        for len in 0..whole.len() {
            let error = read(&whole[..len]).unwrap_err();
            assert!(error.to_string().contains("cut off"), "{len}: {error}");
        }
    }
}

#[test]
fn every_flipped_bit_is_found_and_its_entry_named() {
    let whole = to_vec(&FILES, Layout::Checked).unwrap();
    assert_eq!(faults(&whole), [""; 0]);
    let entries: Vec<_> = Pack::parse(&whole).unwrap().entries().map(|(entry, _)| entry).collect();
    for bit in 0..whole.len() * 8 {
        let (mut bytes, at) = (whole.clone(), bit / 8);
        bytes[at] ^= 1 << (bit % 8);
        let faults = faults(&bytes);
        assert_eq!(faults.len(), 1, "bit {bit}: {faults:?}");
        for (number, entry) in entries.iter().enumerate() {
            if (entry.offset..entry.offset + entry.size).contains(&(at as u64)) {
                assert!(faults[0].starts_with(entry.path), "bit {bit}: {faults:?}");
            }
            if (HEADER + number * RECORD..HEADER + (number + 1) * RECORD).contains(&at) {
                assert!(
                    faults[0].contains(&format!("record of entry {number}")),
                    "bit {bit}: {faults:?}"
                );
            }
        }
    }
}

#[test]
fn a_fault_in_a_record_comes_with_its_path() {
    let basic = sample("basic.rpack");
    assert!(faults(&basic[..1380])[0].ends_with("(the entry is \"res/data/café one.json\")"));
}

#[test]
fn appended_bytes_open_but_do_not_verify() {
    let bytes = [to_vec(&FILES, Layout::Checked).unwrap(), b"signed".into()].concat();
    assert_eq!(read(&bytes).unwrap().len(), 3);
    assert_eq!(faults(&bytes), [Damage::Appended(6).to_string()]);
}

#[test]
fn a_newer_checksum_block_still_gives_the_length() {
    let mut bytes = to_vec(&FILES, Layout::Checked).unwrap();
    let block = &mut bytes[HEADER + 3 * RECORD..][..32];
    block[8] = 2;
    let crc = crc32fast::hash(&block[..28]);
    block[28..].copy_from_slice(&crc.to_le_bytes());

    let summary = Pack::parse(&bytes).unwrap().summary();
    assert_eq!((summary.has_checksums, summary.recorded_len), (false, Some(bytes.len() as u64)));
    assert!(matches!(read(&bytes[..bytes.len() - 1]), Err(ParseError::CutOff { .. })));
}

#[test]
fn a_file_that_looks_like_a_checksum_block_is_only_a_file() {
    let checked = to_vec(&FILES, Layout::Checked).unwrap();
    for content in [&checked[HEADER + 3 * RECORD..], b"LYPKSUMS, says this text, starts the block"]
    {
        let bytes = to_vec(&[("block", content)], Layout::Reference).unwrap();
        assert_eq!(read(&bytes).unwrap(), [("block".into(), content.into())]);
    }
}

#[test]
fn random_damage_never_panics_and_the_readers_agree() {
    let mut rng = fastrand::Rng::with_seed(5);
    let packs = [sample("basic.rpack"), to_vec(&FILES, Layout::Checked).unwrap()];
    let mut refused = 0;
    for round in 0..3000 {
        let mut bytes = packs[round % 2].clone();
        for _ in 0..rng.usize(1..5) {
            // Most of a directory is padding, so aim at the numbers.
            let numbers = HEADER + rng.usize(..3) * RECORD + 256;
            let at = rng
                .choice([rng.clone().usize(..bytes.len()), numbers + rng.clone().usize(..16)])
                .unwrap();
            bytes[at] = rng.choice([0, 1, 0xff, rng.clone().u8(..)]).unwrap();
        }
        refused += usize::from(read(&bytes).is_err());
        faults(&bytes);
    }
    assert!((1000..3000).contains(&refused), "{refused}");
}
