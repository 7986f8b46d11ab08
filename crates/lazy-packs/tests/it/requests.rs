use std::io::{self, Read};

use lysa_lazy_packs::{Catalog, Error, PackInfo, Packs, Status, Transport};
use lysa_vfs::{ErrorKind, Vfs};

use crate::support::{Build, Log, Shelf, eager_build, finish, lazy_build, log, shelve, theme};

fn open(build: Build) -> (Packs<Log>, Shelf) {
    let shelf = shelve(build);
    (Packs::open(shelf.clone()).unwrap(), shelf)
}

#[test]
fn only_boot_is_fetched_before_a_request() {
    let (mut packs, shelf) = open(lazy_build());
    packs.update(&mut Log::new());
    assert_eq!(*shelf.asked.borrow(), ["packs.json", "boot.data"]);
    assert_eq!(Vfs::new(packs.source()).read("ui/logo.txt").unwrap(), "logo");
    assert!(matches!(packs.status("audio"), Some(Status::Idle)));
}

#[test]
fn reading_too_early_names_the_pack() {
    let (mut packs, _) = open(lazy_build());
    let vfs = Vfs::new(packs.source());
    let error = vfs.read("audio/theme.ogg").unwrap_err();
    assert_eq!((error.kind(), error.pending_pack()), (ErrorKind::NotLoaded, Some("audio")));
    assert!(vfs.read("audio/other.ogg").unwrap_err().is_not_found());
    assert_eq!(vfs.list("audio").unwrap().len(), 1);

    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
    assert_eq!(vfs.read("audio/theme.ogg").unwrap(), theme());
}

#[test]
fn packs_load_one_at_a_time_in_order_and_duplicates_merge() {
    let (mut packs, shelf) = open(lazy_build());
    packs.set_bytes_per_update(50_000.try_into().unwrap());
    for (name, label) in [("audio", "first"), ("game", "second"), ("audio", "third")] {
        packs.request(name, log(label)).unwrap();
    }
    let (mut heard, mut progress) = (Log::new(), Vec::new());
    for _ in 0..4 {
        packs.update(&mut heard);
        progress.push((packs.status("audio").unwrap().progress() * 100.0).round());
        assert!(matches!(packs.status("game"), Some(Status::Queued)));
    }
    assert_eq!((heard.len(), progress), (0, vec![25.0, 50.0, 75.0, 100.0]));
    assert_eq!(finish(&mut packs, "game"), ["first ready", "third ready", "second ready"]);
    assert_eq!(shelf.asked.borrow()[2..], ["audio.data", "game.data"]);
}

#[test]
fn a_ready_pack_answers_at_the_next_update_without_a_fetch() {
    let (mut packs, shelf) = open(lazy_build());
    packs.request("boot", log("request")).unwrap();
    packs.retry("boot", log("retry")).unwrap();
    assert_eq!(finish(&mut packs, "boot"), ["request ready", "retry ready"]);
    assert_eq!(finish(&mut packs, "boot"), Log::new());
    assert_eq!(shelf.asked.borrow().len(), 2);
}

#[test]
fn only_retry_fetches_a_failed_pack_again_and_the_queue_goes_on() {
    let (mut packs, shelf) = open(lazy_build());
    let audio = shelf.files.borrow_mut().remove("audio.data").unwrap();
    packs.request("audio", log("audio")).unwrap();
    packs.request("castle", log("castle")).unwrap();
    let failure = "audio failed: cannot fetch audio.data: entity not found";
    assert_eq!(finish(&mut packs, "castle"), [failure, "castle ready"]);

    shelf.files.borrow_mut().insert("audio.data".into(), audio);
    packs.request("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), [failure]);
    packs.retry("audio", log("audio")).unwrap();
    assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
}

#[test]
fn an_unknown_name_lists_the_packs_there_are() {
    let (mut packs, _) = open(lazy_build());
    let error = packs.request("Audio", log("audio")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "no pack is named \"Audio\"; there are boot, audio, castle, game"
    );
    assert!(packs.status("Audio").is_none());
}

#[test]
fn in_an_eager_build_every_name_is_ready_but_callbacks_wait_for_update() {
    let (mut packs, _) = open(eager_build());
    packs.request("anything", log("anything")).unwrap();
    assert!(packs.status("anything").unwrap().is_ready() && packs.catalog().is_none());
    assert_eq!(finish(&mut packs, "anything"), ["anything ready"]);
    assert_eq!(Vfs::new(packs.source()).read("audio/theme.ogg").unwrap(), theme());
}

#[test]
fn a_damaged_boot_pack_stops_the_start() {
    let mut build = lazy_build();
    *build.get_mut("boot.data").unwrap().last_mut().unwrap() ^= 1;
    assert!(matches!(Packs::<Log>::open(shelve(build)), Err(Error::WrongHash { .. })));
}

#[test]
fn a_catalog_cannot_make_us_allocate_or_mount_what_is_no_pack() {
    let mut build = lazy_build();
    let boot = Catalog::parse(&build["packs.json"]).unwrap().packs()[0].clone();
    let text = PackInfo::measure("text", &b"no pack"[..], Vec::new()).unwrap();
    let huge = PackInfo::new("audio", 1 << 52, &text.sha256, Vec::new());
    build.insert("text.data".into(), b"no pack".into());
    build.insert(
        "packs.json".into(),
        Catalog::new(vec![boot, text, huge]).unwrap().to_json().into(),
    );

    let (mut packs, _) = open(build);
    packs.request("text", log("text")).unwrap();
    packs.request("audio", log("audio")).unwrap();
    let heard = finish(&mut packs, "audio");
    assert!(heard[0].contains("cannot mount text.data") && heard[1].contains("ended after"));
}

#[test]
fn one_game_runs_from_a_folder_of_either_kind() {
    for build in [lazy_build(), eager_build()] {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in build {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let mut packs = Packs::open_folder(folder.path()).unwrap();
        packs.request("audio", log("audio")).unwrap();
        assert_eq!(finish(&mut packs, "audio"), ["audio ready"]);
        assert_eq!(Vfs::new(packs.source()).read("audio/theme.ogg").unwrap(), theme());
    }
}

#[test]
fn a_catalog_without_end_is_given_up() {
    struct Endless;

    impl Transport for Endless {
        fn open(&mut self, _: &str) -> io::Result<Box<dyn Read>> {
            Ok(Box::new(io::repeat(b' ')))
        }

        fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
            self.open(&pack.file_name())
        }
    }

    let error = Packs::<Log>::open(Endless).unwrap_err();
    assert_eq!(error.to_string(), "packs.json is over the limit of 128 MiB");
}
