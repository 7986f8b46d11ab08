use lysa_frames::zstd::{Decompressor, compress};
use lysa_frames::{Content, Error, MAX_LEN, compressed_part, encode};

use crate::{decode, samples};

#[test]
fn each_fault_has_its_own_error() {
    let stored = encode(&[5; 1000], Content::Bytes);
    assert_eq!(decode(&stored, 999), Err(Error::WrongLength));
    assert_eq!(decode(&stored, 1001), Err(Error::WrongLength));
    assert_eq!(decode(&[0, 1, 2], 3), Err(Error::WrongLength));
    assert_eq!(decode(&[], 0), Err(Error::WrongLength));
    assert_eq!(decode(&stored, MAX_LEN + 1), Err(Error::TooLong(MAX_LEN + 1)));
    assert_eq!(decode(&[21, 0], 1), Err(Error::UnknownFilter(21)));
    assert_eq!(decode(b"\x01not Zstandard", 1), Err(Error::Zstandard));
    assert_eq!(decode(&[&[2], &stored[1..]].concat(), 1000), Err(Error::Filter));
}

#[test]
fn a_frame_that_inflates_past_its_length_is_refused() {
    let bomb = compress(&vec![0; 4 * MAX_LEN]);
    for code in [1, 20] {
        assert_eq!(decode(&[&[code], &bomb[..]].concat(), MAX_LEN), Err(Error::WrongLength));
    }
}

#[test]
fn every_truncation_is_refused() {
    let sample = &samples::of(Content::Bc7, 4000)[0];
    let stored = encode(sample, Content::Bc7);
    assert!((0..stored.len()).all(|len| decode(&stored[..len], sample.len()).is_err()));
}

#[test]
fn filtered_data_that_breaks_its_layout_never_panics() {
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for &kind in &Content::ALL[1..] {
        let sample = &samples::of(kind, 12_000)[0];
        let stored = encode(sample, kind);
        let mut filtered = vec![0; 30_000];
        let len = Decompressor::new().decompress(compressed_part(&stored).unwrap(), &mut filtered);
        filtered.truncate(len.unwrap());
        for _ in 0..60 {
            let mut changed = filtered.clone();
            let reach = [50, 1000, changed.len()][rng.usize(..3)];
            changed[rng.usize(..reach)] = rng.u8(..);
            let code = if rng.bool() { stored[0] } else { rng.u8(2..=20) };
            let outcome = decode(&[&[code], &compress(&changed)[..]].concat(), sample.len());
            assert!(matches!(outcome, Ok(_) | Err(Error::Filter)));
            refused += usize::from(outcome.is_err());
        }
    }
    assert!(refused > 200);
}
