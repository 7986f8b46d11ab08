use std::ffi::CStr;
use std::fs;
use std::io::{Cursor, Write};

use lysa_assets::*;
use lysa_rpack::{Layout, framed, later};

use crate::support::*;

fn song() -> Vec<u8> {
    (0..600_000_u32).map(|n| (n % 251) as u8).collect()
}

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, data) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(data).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A plain, a framed and a later pack, and a zip.
fn archives() -> [Vec<u8>; 4] {
    let files = &[("music/song", song()), ("empty", Vec::new())];
    let plain = lysa_rpack::to_vec(files, Layout::Checked).unwrap();
    [plain, framed::to_vec(files).unwrap(), later::to_vec(files).unwrap(), zip(files)]
}

fn paths(mut listing: LysaListing) -> Vec<String> {
    let shown = |it: &LysaEntry| string(it.path) + if it.is_directory { "/" } else { "" };
    let paths = array(listing.entries, listing.count).iter().map(shown).collect();
    lysa_listing_free(Some(&mut listing));
    paths
}

fn next(stream: &mut LysaStream, capacity: usize) -> Vec<u8> {
    let mut buffer = vec![0_u8; capacity];
    let start = buffer.as_mut_ptr().cast();
    buffer.truncate(made(|out| unsafe { lysa_stream_read(Some(stream), start, capacity, out) }));
    buffer
}

fn open(vfs: &LysaVfs, path: &CStr) -> Box<LysaStream> {
    made(|out| unsafe { lysa_vfs_open(Some(vfs), path.as_ptr(), out) }).unwrap()
}

#[test]
fn every_kind_of_archive_mounts_in_every_way() {
    let folder = tempfile::tempdir().unwrap();
    for (number, archive) in archives().into_iter().enumerate() {
        let file = folder.path().join(number.to_string());
        fs::write(&file, &archive).unwrap();
        let (path, data, size) = (c_path(file), archive.as_ptr().cast(), archive.len());
        let outer = vfs_of(&[(c"inner", &archive)]);
        let ways: [&dyn Fn(&mut LysaVfs) -> LysaStatus; 5] = [
            &|vfs| unsafe { lysa_vfs_mount(Some(vfs), path.as_ptr()) },
            &|vfs| unsafe { lysa_vfs_mount_bytes(Some(vfs), c"a".as_ptr(), data, size) },
            &|vfs| unsafe { lysa_vfs_mount_embedded(Some(vfs), c"a".as_ptr(), data, size) },
            &|vfs| unsafe { lysa_vfs_mount_from(vfs, &*outer, c"inner".as_ptr()) },
            &|vfs| unsafe { lysa_vfs_mount_mapped(Some(vfs), path.as_ptr()) },
        ];
        let is_zip = archive.starts_with(b"PK");
        for mount in &ways[..ways.len() - usize::from(is_zip)] {
            let mut vfs = new_vfs();
            ok(mount(&mut vfs));
            assert_eq!((read(&vfs, c"app://music/song"), read(&vfs, c"empty")), (song(), vec![]));
        }
    }
}

#[test]
fn the_first_layer_wins_and_directories_merge() {
    let (folder, mut vfs) = (tempfile::tempdir().unwrap(), new_vfs());
    let (mods, [pack, ..]) = (folder.path().join("möds"), archives());
    ok(unsafe { lysa_vfs_mount_optional(Some(&mut vfs), c_path(&mods).as_ptr()) });
    let name = c"game".as_ptr();
    ok(unsafe { lysa_vfs_mount_bytes(Some(&mut vfs), name, pack.as_ptr().cast(), pack.len()) });
    assert_eq!(read(&vfs, c"music/song"), song());

    fs::create_dir_all(mods.join("music")).unwrap();
    fs::write(mods.join("music/song"), "la").unwrap();
    fs::write(mods.join("music/été"), "do").unwrap();
    assert_eq!(read(&vfs, c"music/song"), b"la");
    let root = c"".as_ptr();
    assert_eq!(
        paths(made(|out| unsafe { lysa_vfs_list(Some(&vfs), root, out) })),
        ["empty", "music/"]
    );
    let all = paths(made(|out| unsafe { lysa_vfs_walk(Some(&vfs), root, out) }));
    assert_eq!(all, ["empty", "music/song", "music/été"]);

    let exists =
        |path: &CStr| made(|out| unsafe { lysa_vfs_exists(Some(&vfs), path.as_ptr(), out) });
    assert_eq!([c"music", c"empty", c"Empty"].map(exists), [true, true, false]);
    let stat = |path: &CStr| made(|out| unsafe { lysa_vfs_stat(Some(&vfs), path.as_ptr(), out) });
    assert_eq!(stat(c"music/song"), LysaStat { size: 2, is_directory: false });
    assert_eq!(stat(c"music"), LysaStat { size: 0, is_directory: true });
}

#[test]
fn a_directory_mounts_as_a_root_even_in_its_own_file_system() {
    let mut vfs = vfs_of(&[(c"assets/a", b"1")]);
    let both = &raw mut *vfs;
    ok(unsafe { lysa_vfs_mount_from(both, both, c"assets".as_ptr()) });
    assert_eq!(read(&vfs, c"a"), b"1");
}

#[test]
fn a_stream_seeks_and_outlives_its_file_system() {
    for archive in archives() {
        let (mut vfs, data) = (new_vfs(), archive.as_ptr().cast());
        ok(unsafe { lysa_vfs_mount_bytes(Some(&mut vfs), c"a".as_ptr(), data, archive.len()) });
        let mut stream = open(&vfs, c"music/song");
        lysa_vfs_free(Some(vfs));

        assert_eq!(made(|out| lysa_stream_size(Some(&stream), out)), 600_000);
        assert_eq!([next(&mut stream, 3), next(&mut stream, 400_000)].concat(), song()[..400_003]);
        for (position, expected) in
            [(599_998, &song()[599_998..]), (u64::MAX, &[]), (7, &[7, 8, 9])]
        {
            ok(lysa_stream_seek(Some(&mut stream), position));
            assert_eq!(next(&mut stream, 3), expected);
        }
        assert_eq!(made(|out| lysa_stream_position(Some(&stream), out)), 10);
        lysa_stream_free(Some(stream));
    }
}

#[test]
fn each_failure_has_its_code_and_message() {
    let mut vfs = vfs_of(&[(c"text/end.txt", b"The end")]);
    refused(failed_read(&vfs, c"Text/End.txt"), LysaStatus::NotFound, "did you mean text/end.txt");
    refused(failed_read(&vfs, c"../end.txt"), LysaStatus::InvalidPath, "../end.txt");
    refused(failed_read(&vfs, c"text"), LysaStatus::IsADirectory, "text");
    refused(failed_read(&vfs, c"\xff"), LysaStatus::InvalidArgument, "not UTF-8");
    let listed =
        unsafe { lysa_vfs_list(Some(&vfs), c"text/end.txt".as_ptr(), Some(&mut unused())) };
    refused(listed, LysaStatus::NotADirectory, "text/end.txt");
    let missing = unsafe { lysa_vfs_mount(Some(&mut vfs), c"no such.rpack".as_ptr()) };
    refused(missing, LysaStatus::NotFound, "no such.rpack");

    let [mut pack, ..] = archives();
    pack[300_000] ^= 1;
    let mut mount = |bytes: &[u8]| unsafe {
        lysa_vfs_mount_bytes(Some(&mut vfs), c"dlc".as_ptr(), bytes.as_ptr().cast(), bytes.len())
    };
    refused(mount(&pack[..20]), LysaStatus::InvalidData, "dlc: ");
    ok(mount(&pack));
    refused(failed_read(&vfs, c"music/song"), LysaStatus::InvalidData, "(in dlc)");
}

#[test]
fn threads_share_a_file_system_but_not_their_errors() {
    let vfs = vfs_of(&[(c"a", b"1")]);
    std::thread::scope(|scope| {
        scope.spawn(|| refused(failed_read(&vfs, c"b"), LysaStatus::NotFound, "b: not found"));
        scope.spawn(|| assert_eq!(read(&vfs, c"a"), b"1"));
    });
    assert_eq!(string(lysa_last_error()), "");
}
