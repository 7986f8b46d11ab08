//! The framed pack.

use std::io::Cursor;

use lysa_rpack::framed::{self, Contents, Directory, Error, HEADER_LEN, Header, Limit};
use lysa_rpack::framed::{Piece, Plan, Reader, Share, Writer};
use lysa_rpack::{Pack, ParseError};

const FRAME: usize = 256 << 10;

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn read_all(pack: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let (directory, mut reader) = (Directory::parse(pack)?, Reader::new());
    directory.files().map(|file| Ok((file.path().into(), reader.read(pack, file)?))).collect()
}

/// A directory whose hash is right whatever `listing` says. Each frame is stored in one byte.
fn by_hand(frame_count: u32, listing: &[u8]) -> Vec<u8> {
    let stored = lysa_frames::zstd::compress(listing);
    let pack_len = (HEADER_LEN + stored.len() + 8) as u64 + 13 * u64::from(frame_count);
    let counts = [frame_count, stored.len() as u32, listing.len() as u32].map(u32::to_le_bytes);
    let table = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0].repeat(frame_count as usize);
    let start = b"\x89FRAME\x02\0\0\0";
    let mut front =
        [&start[..], &pack_len.to_le_bytes(), counts.as_flattened(), &stored, &table].concat();
    front.extend(lysa_frames::hash(&front).to_le_bytes());
    front
}

#[test]
fn files_come_back_sorted_and_equal_frames_are_stored_once() {
    let long = noise(1, 2 * FRAME + 5);
    let files = [("c", &long[FRAME..]), ("b/é", &[]), ("a", &long)];
    let pack = framed::to_vec(&files).unwrap();
    let expected = [files[2], files[1], files[0]].map(|(path, data)| (path.into(), data.into()));
    assert!(read_all(&pack).unwrap() == expected);

    let directory = Directory::read(&pack[..]).unwrap();
    let stored_len = long.len() as u64 + 3;
    assert_eq!(pack.len() as u64, directory.header().directory_end() + stored_len);
    let first = Share { stored_len, shared_len: 0 };
    let last = Share { stored_len: 0, shared_len: FRAME as u64 + 7 };
    assert_eq!(directory.shares(), [first, Share::default(), last]);
    assert!(directory.find("b").is_none() && directory.find("b/é").unwrap().is_empty());
    assert_eq!(Pack::parse(&pack).unwrap_err(), ParseError::Framed);
    assert_eq!(read_all(&framed::to_vec(&[("", ""); 0]).unwrap()).unwrap(), []);
}

#[test]
fn any_range_is_read_from_whole_and_partial_frames() {
    let frames = [noise(2, 300), noise(3, 50)];
    let pieces = [(1, 10, 5), (0, 0, 300), (1, 0, 50), (0, 299, 1)];
    let content = [&frames[1][10..15], &frames[0], &frames[1], &frames[0][299..]].concat();
    let pieces = pieces.map(|(frame, start, len)| Piece { frame, start, len }).into();
    let contents = Contents { frame_lens: vec![300, 50], files: vec![("a".into(), pieces)] };
    let mut pack = Cursor::new(Vec::new());
    let mut writer = Writer::new(&mut pack, &contents, lysa_frames::zstd::compress).unwrap();
    frames.iter().for_each(|frame| writer.write_frame(&[&[0], &frame[..]].concat()).unwrap());
    let (directory, mut reader) = (writer.finish().unwrap(), Reader::new());
    for offset in 0..content.len() + 2 {
        for len in [0, 1, 50, 300, 400] {
            let (mut output, file) = (vec![0; len], directory.file(0).unwrap());
            let count = reader.read_at(&pack.get_ref()[..], file, offset as u64, &mut output);
            let expected = content.iter().skip(offset).take(len);
            assert!(output[..count.unwrap()].iter().eq(expected), "{len} at {offset}");
        }
    }
}

#[test]
fn every_flipped_bit_and_every_cut_is_noticed() {
    let pack = framed::to_vec(&[("a", "text ".repeat(40)), ("b", "other".into())]).unwrap();
    for bit in 0..8 * pack.len() {
        let mut damaged = pack.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(read_all(&damaged).is_err(), "bit {bit}");
    }
    for len in 0..pack.len() {
        assert!(matches!(read_all(&pack[..len]), Err(Error::CutOff { .. })), "{len} bytes");
    }
}

#[test]
fn damage_is_confined_to_the_frame_and_named_by_file() {
    let long = noise(4, 2 * FRAME);
    let mut pack = framed::to_vec(&[("a", &long[..]), ("b", &long[..FRAME])]).unwrap();
    *pack.last_mut().unwrap() ^= 1;
    let (directory, mut reader) = (Directory::parse(&pack).unwrap(), Reader::new());
    let (a, cause) =
        (directory.file(0).unwrap(), Error::DamagedFrame { offset: directory.frames()[1].offset });
    assert_eq!(reader.read_at(&pack[..], a, FRAME as u64 - 4, &mut [0; 4]), Ok(4));
    assert_eq!(reader.read_at(&pack[..], a, FRAME as u64 - 4, &mut [0; 5]), Err(cause));
    let damage = reader.verify(&pack[..], &directory).unwrap();
    assert!(damage.iter().map(|damage| (&*damage.path, damage.cause)).eq([("a", cause)]));
}

#[test]
fn each_broken_rule_is_named() {
    assert!(Directory::parse(&by_hand(1, b"\x09\x01a\0\x01\0\0\0")).is_ok());
    for (listing, rule) in [
        (&b"\x00\x00"[..], "a frame is empty"),
        (b"\x09\x01a", "ends too soon"),
        (b"\x09\x00\x00", "bytes follow"),
        (b"\x09\x01\0\0", "a path is empty"),
        (b"\x09\x01\xff\0\0", "not UTF-8"),
        (b"\x09\x02a\0a\0\0\0", "repeated or out of order"),
        (b"\x09\x01a\0\x01\x02\0\0", "a missing frame"),
        (b"\x09\x01a\0\x01\x01\0\0", "a missing frame"),
        (b"\x09\x01a\0\x01\0\x09\0", "leaves its frame"),
        (b"\x09\x01a\0\x01\0\x01\x09", "leaves its frame"),
        (b"\x80\x80\x80\x80\x80\x01", "longer than five bytes"),
    ] {
        let error = Directory::parse(&by_hand(1, listing)).unwrap_err();
        assert!(error.to_string().contains(rule), "{error}");
    }
}

#[test]
fn claims_past_a_limit_are_refused() {
    let limit_of = |front: &[u8]| match Directory::parse(front) {
        Err(Error::PastLimit { limit, .. }) => limit,
        other => panic!("{other:?}"),
    };
    let huge_file =
        [&b"\x80\x80\x10\x01a\0\x81\x80\x10"[..], &vec![0; 3 * ((1 << 18) + 1)]].concat();
    let crumbs = [&b"\x09\x01a\0\x81\x02"[..], &[0, 0, 1].repeat(257)].concat();
    assert_eq!(limit_of(&by_hand(1, b"\x81\x80\x10\0")), Limit::FrameLen);
    assert_eq!(limit_of(&by_hand(1, &huge_file)), Limit::FileLen);
    assert_eq!(limit_of(&by_hand(1, &crumbs)), Limit::PartialPieces);
    assert_eq!(limit_of(&by_hand(0, b"\xff\xff\xff\x7f")), Limit::Files);
    assert_eq!(limit_of(&by_hand(0, b"\x01a\0\xff\xff\xff\x7f")), Limit::Pieces);
    for (at, limit) in [(21, Limit::Frames), (25, Limit::ListingLen), (29, Limit::ListingLen)] {
        let mut front = by_hand(0, b"\0");
        front[at] = 0x7f;
        assert_eq!(limit_of(&front[..HEADER_LEN]), limit);
    }
}

#[test]
fn the_writer_refuses_what_a_reader_would() {
    for paths in [["a", "a"], ["", "a"], ["a\0b", "c"]] {
        assert!(framed::to_vec(&paths.map(|path| (path, "x"))).is_err(), "{paths:?}");
    }
}

#[test]
fn a_plan_needs_only_the_directories_and_fetches_only_what_is_new() {
    let (kept, added) = (noise(5, 3 * FRAME), noise(6, 1000));
    let old = framed::to_vec(&[("gone", &noise(7, 10)), ("kept", &kept)]).unwrap();
    let new = framed::to_vec(&[("moved", &kept), ("new", &added)]).unwrap();
    let front = &new[..Header::parse(&new[..HEADER_LEN]).unwrap().directory_end() as usize];
    let directory = Directory::parse(front).unwrap();
    let plan = Plan::new(Some(&Directory::parse(&old).unwrap()), &directory);
    assert_eq!((plan.steps().len(), plan.missing_len()), (2, 1001));

    let mut rebuilt = front.to_vec();
    for step in plan.steps() {
        let (source, start) = step.from.map_or((&new, step.range.start), |start| (&old, start));
        rebuilt.extend(&source[start as usize..][..(step.range.end - step.range.start) as usize]);
    }
    assert!(rebuilt == new);
    assert_eq!(Plan::new(None, &directory).missing_len(), (new.len() - front.len()) as u64);
}
