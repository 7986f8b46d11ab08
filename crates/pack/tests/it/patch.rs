//! Making and applying patches.

use std::fs;
use std::path::PathBuf;

use lysa_pack::Format;
use lysa_pack::patch::{self, Options, apply_bytes, diff_bytes};
use tempfile::TempDir;

use crate::samples::{Sculpture, blocks, builder, noise, to_vec};

const HEADER_LEN: usize = 94;

fn pack_of(sculpture: &Sculpture, extra: &[(&str, Vec<u8>)], format: Format) -> Vec<u8> {
    let files = [("music.ogg", noise(1, 300_000)), ("ship.assets", sculpture.to_assets())];
    let files =
        files.iter().chain(extra).map(|(name, content)| (name.to_string(), content.clone()));
    to_vec(&builder(&files.collect(), format)).0
}

fn ship() -> Sculpture {
    Sculpture::new(2, 20_000, blocks(2, 256))
}

/// The patch, after checking that it gives the new pack.
fn diff(old: &[u8], new: &[u8], options: &Options) -> Vec<u8> {
    let patch = diff_bytes(old, new, options).unwrap();
    assert!(apply_bytes(old, &patch, u64::MAX).unwrap() == new);
    patch
}

/// Two small framed packs, and a patch that encodes a frame again.
fn small() -> [Vec<u8>; 3] {
    let [old, new] = [b"1", b"2"].map(|mark| {
        let content = [&noise(3, 900), &mark[..], &noise(4, 900)].concat();
        to_vec(&builder(&vec![("a".into(), content)], Format::Framed)).0
    });
    let patch = diff(&old, &new, &Options::default());
    assert!(patch.len() < 400);
    [old, new, patch]
}

/// `patch` with its final hash put right.
fn sealed(mut patch: Vec<u8>) -> Vec<u8> {
    patch.truncate(patch.len() - 32);
    patch.extend(blake3::hash(&patch).as_bytes());
    patch
}

fn refusal(old: &[u8], patch: &[u8]) -> String {
    apply_bytes(old, patch, 1 << 20).unwrap_err().to_string()
}

fn on_disk() -> (TempDir, [PathBuf; 3]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["old.rpack", "new.rpack", "update.patch"].map(|name| folder.path().join(name));
    paths.iter().zip(small()).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    (folder, paths)
}

#[test]
fn a_small_edit_makes_a_small_patch() {
    let edits: [fn(&mut Sculpture); 3] = [
        |ship| ship.positions[9000][1] += 0.5,
        |ship| drop(ship.indices.drain(300..600)),
        |ship| (0..8).for_each(|row| ship.image[5000 + 1024 * row..][..64].fill(0x40)),
    ];
    for format in [Format::Framed, Format::Rpack] {
        let old = pack_of(&ship(), &[], format);
        assert!(diff(&old, &old, &Options::default()).len() < 200);
        for edit in edits {
            let mut edited = ship();
            edit(&mut edited);
            let len = diff(&old, &pack_of(&edited, &[], format), &Options::default()).len();
            assert!(len < 1000, "{format:?}: {len}");
        }
    }
}

#[test]
fn an_added_file_costs_about_its_own_length_in_every_format() {
    let ship = Sculpture::new(2, 300, blocks(2, 64));
    let formats =
        [Format::Framed, Format::Rpack, Format::ReferenceRpack, Format::LysaZstd, Format::Zip];
    for format in formats {
        let old = pack_of(&ship, &[("gone.png", noise(5, 9000))], format);
        let new = pack_of(&ship, &[("added.png", noise(6, 62_000))], format);
        let len = diff(&old, &new, &Options::default()).len();
        assert!((62_000..63_000).contains(&len), "{format:?}: {len}");
    }
}

#[test]
fn packs_of_different_formats_and_appended_bytes_are_patched_too() {
    let [framed, _, _] = small();
    let plain = lysa_rpack::to_vec(&[("a", "text")], Default::default()).unwrap();
    let signed = [&framed[..], b"signature"].concat();
    for (old, new) in [(&plain, &framed), (&framed, &plain), (&framed, &signed), (&signed, &framed)]
    {
        diff(old, new, &Options::default());
    }
}

#[test]
fn only_whole_frames_apply_with_another_encoder() {
    let [old, new, mut patch] = small();
    let mut options = Options::default();
    options.whole_frames = true;
    let mut whole = diff(&old, &new, &options);
    (patch[10], whole[10]) = (99, 99);
    assert!(refusal(&old, &sealed(patch)).contains("needs version 99 of the frame encoder"));
    assert_eq!(apply_bytes(&old, &sealed(whole), 1 << 20).unwrap(), new);
}

#[test]
fn every_flipped_byte_and_every_cut_is_called_damage() {
    let [old, _, patch] = small();
    for at in 0..patch.len() {
        let mut flipped = patch.clone();
        flipped[at] ^= 1;
        let expected = if at < 6 { "not a patch" } else { "damaged or cut off" };
        assert!(refusal(&old, &flipped).contains(expected), "byte {at}");
        assert!(refusal(&old, &patch[..at]).contains("damaged or cut off"), "{at} bytes");
    }
}

#[test]
fn instructions_that_break_a_rule_are_refused() {
    let [old, _, patch] = small();
    let copy = |code: u8, start: u64, len: u64| {
        [&[code][..], &start.to_le_bytes(), &len.to_le_bytes()].concat()
    };
    for (stream, cause) in [
        (vec![9], "an instruction is unknown"),
        (vec![2, 5, 0, 0, 0, 1], "end too soon"),
        (vec![2, 0, 0, 0, 1], "too long"),
        (copy(0, 0, 0), "empty"),
        (copy(0, 5, u64::MAX), "past the end"),
        (copy(1, 1801, 1), "past the end"),
        (vec![3, 99, 1, 0, 0, 0], "a kind of frame is unknown"),
        (vec![3, 0, 1, 0, 4, 0], "longer than 256 KiB"),
        ([3, 0, 1, 0, 0, 0].repeat(2), "out of place"),
        (copy(0, 0, 10), "its result is not the pack"),
    ] {
        let lens = [stream.len() as u32, stream.len() as u32 + 1].map(u32::to_le_bytes);
        let forged = [&patch[..HEADER_LEN], lens.as_flattened(), &[0], &stream, &[0; 32]].concat();
        let error = refusal(&old, &sealed(forged));
        assert!(error.contains(cause), "{error}");
    }
    assert!(apply_bytes(&old, &patch, 100).unwrap_err().to_string().contains("the limit is 100"));
}

#[test]
fn a_patch_for_another_version_changes_nothing() {
    let (folder, [old, new, update]) = on_disk();
    let apply = |pack| patch::apply(pack, &update, pack, &Options::default(), |_| {});
    assert!(apply(&new).unwrap_err().to_string().contains("new.rpack: it is already the pack"));

    let mut other = fs::read(&old).unwrap();
    other[500] ^= 1;
    fs::write(&old, &other).unwrap();
    assert!(apply(&old).unwrap_err().to_string().contains("old.rpack: it is another version"));
    assert_eq!(fs::read(&old).unwrap(), other);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn the_old_pack_is_whole_until_the_new_one_is() {
    let (_folder, [old, new, update]) = on_disk();
    let (before, mut calls) = (fs::read(&old).unwrap(), 0);
    let look = |_| {
        assert_eq!(fs::read(&old).unwrap(), before);
        calls += 1;
    };
    let summary = patch::apply(&old, &update, &old, &Options::default(), look).unwrap();
    assert!(calls > 1 && summary.new_len == before.len() as u64);
    assert_eq!(fs::read(old).unwrap(), fs::read(new).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let (_folder, [old, _, update]) = on_disk();
    let error = patch::apply(old, update, "/dev/full", &Options::default(), |_| {}).unwrap_err();
    assert!(error.to_string().starts_with("cannot write /dev/full: No space left"), "{error}");
}

#[test]
fn no_input_is_replaced_nor_without_force_a_file_of_the_users() {
    let (folder, [old, new, update]) = on_disk();
    let (notes, mut options) = (folder.path().join("notes.txt"), Options::default());
    fs::write(&notes, "mine").unwrap();
    assert!(patch::diff(&old, &new, &notes, &options, |_| {}).is_err());
    assert!(patch::apply(&old, &update, &notes, &options, |_| {}).is_err());
    assert!(patch::diff(&old, &notes, &update, &options, |_| {}).is_err());
    assert_eq!(fs::read(&notes).unwrap(), b"mine");

    options.force = true;
    assert!(patch::diff(&old, &new, &new, &options, |_| {}).is_err());
    assert!(patch::apply(&old, &update, &update, &options, |_| {}).is_err());
    patch::diff(&old, &new, &notes, &options, |_| {}).unwrap();
    assert_eq!([old, new, notes].map(|path| fs::read(path).unwrap()), small());
}

#[test]
fn a_damaged_new_pack_is_not_made_into_a_patch() {
    let [old, mut new, _] = small();
    *new.last_mut().unwrap() ^= 1;
    let error = diff_bytes(&old, &new, &Options::default()).unwrap_err().to_string();
    assert!(error.starts_with("cannot read the new pack: the data is damaged"), "{error}");
}
