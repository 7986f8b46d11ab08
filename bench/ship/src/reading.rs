//! Reading every file of a pack that lies in memory, beside bare Zstandard and beside a zip.

use std::cmp::Reverse;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use lysa_frames::zstd::Decompressor;
use lysa_rpack::framed::{Directory, File};
use lysa_vfs::{Bytes, PackSource, Vfs, ZipSource};
use measure::table::{Table, Unit};

const ROUNDS: usize = 9;
/// More than any frame's Zstandard data decodes to.
const ROOM: usize = 3 * lysa_frames::MAX_LEN;

pub fn measure(framed: Vec<u8>, zip: Vec<u8>, table: &mut Table) -> Result<()> {
    let framed = Bytes::from(framed);
    let directory = Directory::parse(&framed)?;
    let mut files: Vec<_> = directory.files().collect();
    // Longest first, so that two threads finish together.
    files.sort_by_key(|file| Reverse(file.len()));
    let ours = Vfs::new(PackSource::from_bytes(framed.clone())?.decode_threads(1));
    let zip = Vfs::new(ZipSource::from_bytes(zip)?);

    let [bare, one, two, zipped] = measure::race(
        ROUNDS,
        [
            &mut || decode_bare(&framed, &files),
            &mut || read_all(&ours, &files, 1),
            &mut || read_all(&ours, &files, 2),
            &mut || read_all(&zip, &files, 1),
        ],
    )
    .map(|timing| timing.wall);
    table.row("Reading the models, over bare Zstandard", Unit::Ratio, one / bare, [1.6, 1.2]);
    table.note("The same, over our deflated zip (goal: below 1)", Unit::Ratio, one / zipped);
    table.row("The same on two threads, against one", Unit::Gain, one / two, [1.7, 1.9]);
    let len: u64 = files.iter().map(File::len).sum();
    table.note("Content read on one thread", Unit::BytesPerSecond, len as f64 / one);
    Ok(())
}

/// Only decompresses each frame, into one buffer that stays in the processor's cache.
fn decode_bare(pack: &[u8], files: &[File<'_>]) {
    let (mut decompressor, mut output) = (Decompressor::new(), vec![0; ROOM]);
    for frame in files.iter().flat_map(File::frames) {
        let stored = &pack[frame.offset as usize..][..frame.stored_len as usize];
        if let Some(data) = lysa_frames::compressed_part(stored) {
            black_box(decompressor.decompress(data, &mut output).expect("the pack was checked"));
        }
    }
}

fn read_all(vfs: &Vfs, files: &[File<'_>], threads: usize) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            black_box(vfs.read(file.path()).expect("the pack was just checked"));
        }
    };
    thread::scope(|scope| {
        (1..threads).for_each(|_| drop(scope.spawn(work)));
        work();
    });
}
