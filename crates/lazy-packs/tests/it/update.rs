//! The updater, against a static host on the loopback interface.

mod host;

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use lysa_lazy_packs::{Catalog, PackInfo, Packs, UpdateError, Updated, Updater};
use lysa_rpack::{Layout, framed};
use lysa_vfs::Vfs;
use tempfile::TempDir;

use self::host::Host;
use crate::support::Build;

/// A file of this length has a frame of its own, and does not shrink.
const LEN: u64 = 200_000;
/// More than the directories and the frames' headers take.
const SLACK: u64 = 2000;

type Packer = fn(&[(String, Vec<u8>)]) -> Vec<u8>;
const FRAMED: Packer = |files| framed::to_vec(files).unwrap();
const PLAIN: Packer = |files| lysa_rpack::to_vec(files, Layout::Checked).unwrap();

fn noise(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; LEN as usize];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn files(folder: &str, seeds: &[u64]) -> Vec<(String, Vec<u8>)> {
    seeds.iter().zip(0..).map(|(&seed, n)| (format!("{folder}/{n}"), noise(seed))).collect()
}

fn eager(pack: Packer, seeds: &[u64]) -> Build {
    Build::from([("game.rpack".into(), pack(&files("game", seeds)))])
}

fn lazy(pack: Packer, packs: &[(&str, &[u64])]) -> Build {
    let (mut build, mut listed) = (Build::new(), Vec::new());
    for (name, seeds) in packs {
        let files = files(name, seeds);
        let (bytes, paths) = (pack(&files), files.into_iter().map(|(path, _)| path).collect());
        listed.push(PackInfo::measure(name, &bytes[..], paths).unwrap());
        build.insert(format!("{name}.data"), bytes);
    }
    build.insert("packs.json".into(), Catalog::new(listed).unwrap().to_json().into_bytes());
    build
}

fn installed(build: &Build) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    build.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// The files at the top of `folder`.
fn contents(folder: impl AsRef<Path>) -> Build {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let read = entries.filter_map(|entry| {
        Some((entry.file_name().into_string().unwrap(), fs::read(entry.path()).ok()?))
    });
    read.collect()
}

fn update(host: &Host, folder: impl AsRef<Path>) -> Result<Updated, UpdateError> {
    Updater::new(host.transport(), folder.as_ref()).run(|_| ControlFlow::Continue(()))
}

#[track_caller]
fn assert_about(bytes: u64, files: u64) {
    assert!((files * LEN..files * LEN + SLACK).contains(&bytes), "{bytes} bytes for {files} files");
}

#[test]
fn only_the_missing_frames_are_fetched_and_progress_counts_them() {
    let new = eager(FRAMED, &[1, 7, 3, 2, 8, 9]);
    let (host, folder) = (Host::new(new.clone()), installed(&eager(FRAMED, &[1, 2, 3, 4, 5])));
    let mut seen = Vec::new();
    let updated = Updater::new(host.transport(), folder.path()).run(|progress| {
        seen.extend(progress.total.map(|total| (progress.done, total)));
        ControlFlow::Continue(())
    });
    let Updated { packs, fetched, .. } = updated.unwrap();
    assert!(contents(&folder) == new && !folder.path().join(".update").exists());
    assert_eq!(packs, ["game.rpack"]);
    assert_about(host.take_sent(), 3);
    assert!(seen.is_sorted() && seen.iter().all(|&(_, total)| total == fetched), "{seen:?}");
    assert_eq!(seen.last(), Some(&(fetched, fetched)));

    assert_eq!(update(&host, &folder).unwrap(), Updated::default());
    assert_about(host.take_sent(), 0);
}

#[test]
fn a_lazy_build_gains_changes_and_loses_packs() {
    let old = lazy(FRAMED, &[("boot", &[1, 2]), ("same", &[3]), ("dropped", &[4])]);
    let mut new = lazy(FRAMED, &[("boot", &[1, 5]), ("same", &[3]), ("added", &[6])]);
    let (host, folder) = (Host::new(new.clone()), installed(&old));
    fs::write(folder.path().join("save.data"), "mine").unwrap();
    assert_eq!(update(&host, &folder).unwrap().packs, ["boot.data", "added.data"]);
    assert_about(host.take_sent(), 2);
    new.insert("save.data".into(), "mine".into());
    assert!(contents(&folder) == new);
    let packs: Packs = Packs::open_folder(&folder).unwrap();
    assert!(Vfs::new(packs.source()).read("boot/1").unwrap() == noise(5));
}

#[test]
fn any_build_becomes_any_other_with_or_without_ranges() {
    let builds = [
        Build::new(),
        eager(FRAMED, &[1, 2]),
        eager(PLAIN, &[1, 3]),
        lazy(FRAMED, &[("boot", &[4, 2])]),
        lazy(PLAIN, &[("boot", &[1]), ("game", &[5, 6])]),
    ];
    for (new, serves_ranges) in builds[1..].iter().flat_map(|new| [(new, true), (new, false)]) {
        let host = Host::new(new.clone());
        host.behave(|behaviour| behaviour.serves_ranges = serves_ranges);
        for old in &builds {
            let folder = installed(old);
            assert_eq!(update(&host, &folder).unwrap().packs.is_empty(), old == new);
            assert!(contents(&folder) == *new);
        }
    }
}

#[test]
fn after_a_cut_the_old_build_is_whole_and_the_next_run_resumes() {
    let seeds: &[u64] = &[2, 3, 4, 5, 6];
    for (old, new) in [
        (eager(FRAMED, &[1]), eager(FRAMED, seeds)),
        (lazy(PLAIN, &[("boot", &[1])]), lazy(PLAIN, &[("boot", seeds)])),
    ] {
        let (host, folder) = (Host::new(new.clone()), installed(&old));
        host.behave(|behaviour| behaviour.bytes_until_outage = 4 * LEN + LEN / 2);
        let error = update(&host, &folder).unwrap_err();
        assert!(matches!(error, UpdateError::Fetch { .. }) && contents(&folder) == old, "{error}");

        host.behave(|behaviour| behaviour.bytes_until_outage = u64::MAX);
        assert!(update(&host, &folder).unwrap().fetched < 2 * LEN);
        assert!(contents(&folder) == new);
    }
}

#[test]
fn a_connection_that_keeps_dropping_still_finishes() {
    let new = eager(FRAMED, &[1, 2, 3, 4]);
    let (host, folder) = (Host::new(new.clone()), installed(&Build::new()));
    host.behave(|behaviour| behaviour.bytes_per_answer = LEN + LEN / 2);
    update(&host, &folder).unwrap();
    assert!(contents(&folder) == new);
}

#[test]
fn a_cancelled_update_does_not_mix_into_a_later_version() {
    let (old, latest) = (eager(FRAMED, &[1]), eager(FRAMED, &[4, 3]));
    let folder = installed(&old);
    let host = Host::new(eager(FRAMED, &[2, 3]));
    let outcome = Updater::new(host.transport(), folder.path()).run(|progress| {
        assert!(matches!(update(&host, &folder), Err(UpdateError::Busy(_))));
        if progress.done > LEN + SLACK { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(outcome, Err(UpdateError::Cancelled)) && contents(&folder) == old);
    update(&Host::new(latest.clone()), &folder).unwrap();
    assert!(contents(&folder) == latest);
}

#[test]
fn damage_on_the_host_is_named_and_changes_nothing() {
    for pack in [FRAMED, PLAIN] {
        let lazy = |seed| lazy(pack, &[("boot", &[seed]), ("game", &[seed + 10, 20])]);
        for (old, new, file) in [
            (eager(pack, &[1]), eager(pack, &[2, 3]), "game.rpack"),
            (lazy(1), lazy(2), "game.data"),
        ] {
            for offset in [40, 100_000] {
                let (mut damaged, folder) = (new.clone(), installed(&old));
                damaged.get_mut(file).unwrap()[offset] ^= 1;
                let error = update(&Host::new(damaged), &folder).unwrap_err().to_string();
                assert!(error.starts_with(&format!("the host's {file} is damaged")), "{error}");
                assert!(contents(&folder) == old);
                update(&Host::new(new.clone()), &folder).unwrap();
                assert!(contents(&folder) == new);
            }
        }
    }
}

#[test]
fn damage_on_disk_is_repaired_with_one_frame() {
    let sound = eager(FRAMED, &[1, 2, 3]);
    let mut damaged = sound.clone();
    damaged.get_mut("game.rpack").unwrap()[300_000] ^= 1;
    let folder = installed(&damaged);
    assert_about(update(&Host::new(sound.clone()), &folder).unwrap().fetched, 1);
    assert!(contents(&folder) == sound);
}

#[test]
fn renames_that_were_stopped_are_finished_without_the_host() {
    let new = lazy(FRAMED, &[("boot", &[3]), ("game", &[4])]);
    let (host, folder) = (Host::new(new.clone()), installed(&lazy(FRAMED, &[("boot", &[1])])));
    let in_the_way = folder.path().join("game.data");
    fs::create_dir(&in_the_way).unwrap();
    assert!(matches!(update(&host, &folder), Err(UpdateError::Disk { .. })));

    fs::remove_dir(in_the_way).unwrap();
    host.behave(|behaviour| behaviour.bytes_until_outage = 0);
    assert!(matches!(update(&host, &folder), Err(UpdateError::Fetch { .. })));
    assert!(contents(&folder) == new);
}

#[test]
fn a_pack_of_any_name_is_updated_alone() {
    let new = Build::from([("dlc.rpack".into(), FRAMED(&files("dlc", &[1])))]);
    let folder = installed(&Build::new());
    let updater = Updater::new(Host::new(new.clone()).transport(), folder.path());
    let run = |file| updater.run_for_pack(file, |_| ControlFlow::Continue(()));
    assert!(run("../dlc.rpack").is_err() && run("absent.rpack").is_err());
    run("dlc.rpack").unwrap();
    assert!(contents(&folder) == new);
}
