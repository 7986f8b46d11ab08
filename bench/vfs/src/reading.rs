//! Each reader opens its pack afresh in each round, so mapped readers pay for their page faults
//! and ours for their checksums. A second pass shows the cost without them.

use std::collections::HashMap;
use std::ffi::CStr;
use std::fs::{self, File};
use std::ops::Range;

use anyhow::{Result, ensure};
use assets_manager::source::{Source as _, Zip};
use lysa_vfs::{DirSource, PackSource, Vfs, ZipSource};
use memmap2::Mmap;

use crate::data::{Data, LARGE};

/// CPU seconds to open, to read every small file, to read them again, and to read the large one.
type Times = [f64; 4];

/// The times, and a sum of the bytes that were read, which all readers must agree on.
type Round = (Times, u64);

type Reader = fn(&Data) -> Result<Round>;

// SAFETY, for every mapping here: the files are this program's own, and it does not change them.
const READERS: [(&str, Reader); 10] = [
    ("Floor: mapping, hash map, slice", floor),
    ("`.rpack`, mapped", |data| {
        ours(data, || Ok(Vfs::new(unsafe { PackSource::map(data.path("game.rpack")) }?)))
    }),
    ("`assets_manager`, mapped zip", assets_manager),
    ("Stored zip, mapped", |data| {
        ours(data, || Ok(Vfs::new(unsafe { ZipSource::map(data.path("game.zip")) }?)))
    }),
    ("Loose, `std::fs::read`", loose),
    ("`.rpack`, unmapped", |data| {
        ours(data, || Ok(Vfs::new(PackSource::open(data.path("game.rpack"))?)))
    }),
    ("Stored zip, unmapped", |data| {
        ours(data, || Ok(Vfs::new(ZipSource::open(data.path("game.zip"))?)))
    }),
    ("Loose, `DirSource`", |data| ours(data, || Ok(Vfs::new(DirSource::new(data.path("loose"))?)))),
    ("`.rpack`, mapped, unverified", |data| {
        let map = || unsafe { PackSource::map(data.path("game.rpack")) };
        ours(data, || Ok(Vfs::new(map()?.verify_reads(false))))
    }),
    ("`.rpack`, unmapped, unverified", |data| {
        ours(data, || Ok(Vfs::new(PackSource::open(data.path("game.rpack"))?.verify_reads(false))))
    }),
];

pub fn report(data: &Data, rounds: usize) -> Result<()> {
    let mut best = [[f64::INFINITY; 4]; READERS.len()];
    let mut first_sum = None;
    for _ in 0..rounds {
        for ((name, reader), best) in READERS.iter().zip(&mut best) {
            let (times, sum) = reader(data)?;
            ensure!(*first_sum.get_or_insert(sum) == sum, "{name} read other bytes than the floor");
            *best = [0, 1, 2, 3].map(|i| best[i].min(times[i]));
        }
    }

    print_tables(&best, data.small.len());
    Ok(())
}

fn print_tables(best: &[Times; READERS.len()], count: usize) {
    println!(
        "| Reader | Open (ms) | Small file (µs) | Again (µs) | 256 MiB (ms) |\n|---|--:|--:|--:|--:|"
    );
    for ((name, _), [open, first, again, large]) in READERS.iter().zip(best) {
        let [first, again] = [first, again].map(|pass| pass * 1e6 / count as f64);
        println!("| {name} | {:.1} | {first:.2} | {again:.2} | {:.1} |", open * 1e3, large * 1e3);
    }
    let [floor, mapped, peer, _, loose, unmapped, _, _, bare_mapped, bare_unmapped] = *best;
    println!(
        "\n| Our time as a ratio | Open | Small file | Again | 256 MiB | Open and all small files |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, ours, theirs) in [
        ("Mapped, to the floor", mapped, floor),
        ("Mapped and unverified, to the floor", bare_mapped, floor),
        ("Verifying, mapped", mapped, bare_mapped),
        ("Verifying, unmapped", unmapped, bare_unmapped),
        ("Mapped, to `assets_manager`", mapped, peer),
        (
            "Unmapped, to loose files (opening: to the floor)",
            unmapped,
            [floor[0], loose[1], loose[2], loose[3]],
        ),
    ] {
        let [open, first, again, large] = [0, 1, 2, 3].map(|i| ours[i] / theirs[i]);
        let both = (ours[0] + ours[1]) / (theirs[0] + theirs[1]);
        println!("| {name} | {open:.2} | {first:.2} | {again:.2} | {large:.2} | {both:.2} |");
    }
}

/// `read` is given the names that `rename` made, so that no reader is timed translating them.
fn round<T>(
    data: &Data,
    rename: impl Fn(&str) -> String,
    open: impl FnOnce() -> Result<T>,
    read: impl Fn(&T, &str) -> Result<u64>,
) -> Result<Round> {
    let (small, large): (Vec<String>, _) =
        (data.small.iter().map(|name| rename(name)).collect(), rename(LARGE));
    let (opened, opening) = measure::time(open);
    let opened = opened?;
    let read_small = || small.iter().map(|name| read(&opened, name)).sum::<Result<u64>>();
    let [(first_sum, first), (again_sum, again)] = [(); 2].map(|()| measure::time(read_small));
    let (large_sum, large) = measure::time(|| read(&opened, &large));
    Ok(([opening.cpu, first.cpu, again.cpu, large.cpu], first_sum? + again_sum? + large_sum?))
}

/// Touches one byte of every cache line.
#[inline(never)]
fn touch(bytes: &[u8]) -> u64 {
    bytes.iter().step_by(64).map(|&byte| u64::from(byte)).sum()
}

fn ours(data: &Data, open: impl FnOnce() -> Result<Vfs>) -> Result<Round> {
    round(data, str::to_owned, open, |vfs, name| Ok(touch(&vfs.read(name)?)))
}

fn loose(data: &Data) -> Result<Round> {
    let full_path = |name: &str| data.path("loose").join(name).to_string_lossy().into_owned();
    round(data, full_path, || Ok(()), |(), path| Ok(touch(&fs::read(path)?)))
}

fn assets_manager(data: &Data) -> Result<Round> {
    let id = |name: &str| name.trim_end_matches(".bin").replace('/', ".");
    let open = || Ok(unsafe { Zip::mmap(data.path("game.zip")) }?);
    round(data, id, open, |zip, id| Ok(touch(zip.read(id, "bin")?.as_ref())))
}

/// The least that a reader of this layout can do. It checks nothing.
fn floor(data: &Data) -> Result<Round> {
    let (mapping, mapped) =
        measure::time(|| unsafe { Mmap::map(&File::open(data.path("game.rpack"))?) });
    let mapping = mapping?;
    let index = || {
        let count = u32::from_le_bytes(mapping[10..14].try_into()?) as usize;
        let mut ranges = HashMap::<&[u8], Range<usize>>::with_capacity(count);
        for record in mapping[14..].chunks_exact(272).take(count) {
            let offset = u64::from_le_bytes(record[256..264].try_into()?) as usize;
            let size = u64::from_le_bytes(record[264..].try_into()?) as usize;
            ranges.insert(CStr::from_bytes_until_nul(record)?.to_bytes(), offset..offset + size);
        }
        Ok(ranges)
    };
    let read = |ranges: &HashMap<&[u8], Range<usize>>, name: &str| {
        Ok(touch(&mapping[ranges[name.as_bytes()].clone()]))
    };
    let ([open, first, again, large], sum) = round(data, str::to_owned, index, read)?;
    Ok(([mapped.cpu + open, first, again, large], sum))
}
