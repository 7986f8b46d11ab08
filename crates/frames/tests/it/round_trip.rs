use std::collections::BTreeSet;

use lysa_frames::{Content, Decoder, ENCODER_VERSION, MAX_LEN, cut_point, encode, hash};

use crate::{decode, samples};

#[test]
fn every_filter_is_chosen_for_something_and_gives_it_back() {
    let (mut codes, mut decoder) = (BTreeSet::new(), Decoder::new());
    for &kind in Content::ALL {
        for mut sample in samples::of(kind, 48_000) {
            sample.push(7);
            let (stored, mut content) = (encode(&sample, kind), vec![0; sample.len()]);
            decoder.decode(&stored, &mut content).unwrap();
            assert!(content == sample, "{kind:?}");
            codes.insert(stored[0]);
        }
    }
    // The encoder stores a frame as it is if its filter fails, so a broken one would be missing.
    assert_eq!(codes, (1..=20).collect());
}

#[test]
fn any_length_round_trips_under_any_kind() {
    let data = samples::of(Content::Bc7, MAX_LEN).remove(0);
    for &kind in Content::ALL {
        for len in (0..40).chain([1000, 4099]) {
            assert_eq!(decode(&encode(&data[..len], kind), len).unwrap(), &data[..len]);
        }
    }
    let stored = encode(&data, Content::Bc7);
    assert!(stored.len() < MAX_LEN / 2 && decode(&stored, MAX_LEN).unwrap() == data);
}

#[test]
fn noise_grows_by_one_byte() {
    let mut noise = vec![0; 10_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    for &kind in Content::ALL {
        assert_eq!(encode(&noise, kind), [&[0], &noise[..]].concat());
    }
}

#[test]
fn each_kind_lies_at_its_discriminant() {
    assert!(Content::ALL.iter().enumerate().all(|(place, &kind)| kind as usize == place));
}

#[test]
fn other_output_needs_another_encoder_version() {
    let mut all = lysa_frames::zstd::compress(&samples::of(Content::Bc7, 400_000)[0]);
    for &kind in Content::ALL {
        samples::of(kind, 24_000).iter().for_each(|sample| all.extend(encode(sample, kind)));
    }
    assert_eq!((ENCODER_VERSION, hash(&all)), (1, 12906124490318435566));
}

#[test]
fn cuts_find_their_places_again_after_a_removal() {
    let mut data = vec![0; 12 * MAX_LEN];
    fastrand::Rng::with_seed(2).fill(&mut data);
    let frames = |mut rest: &[u8]| {
        let mut hashes = BTreeSet::new();
        while !rest.is_empty() {
            let (frame, after) = rest.split_at(cut_point(rest, Content::Indices));
            assert!(frame.len() <= MAX_LEN && frame.len() % 4 == 0);
            hashes.insert(hash(frame));
            rest = after;
        }
        hashes
    };
    let before = frames(&data);
    data.drain(1000..2200);
    assert_eq!(frames(&data).difference(&before).count(), 1);
    assert_eq!(cut_point(&vec![0; 2 * MAX_LEN], Content::Elements16), MAX_LEN);
}
