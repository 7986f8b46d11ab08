use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use lysa_loader::{Vfs, Watcher};
use lysa_vfs::DirSource;

use crate::support::{Game, Gate, Spy, backdate};

const NOTHING: [&str; 0] = [];

fn watching(vfs: &Vfs, names: &[&str]) -> Watcher {
    let watcher = Watcher::manual(vfs.clone());
    names.iter().for_each(|name| watcher.add(name).unwrap());
    watcher
}

fn scan(watcher: &Watcher) -> Vec<String> {
    watcher.scan();
    watcher.take_changed()
}

fn spied(game: &Game, on_resolve: impl Fn() + Send + Sync + 'static) -> Vfs {
    Vfs::new(Spy(DirSource::optional(game.path("base")), on_resolve))
}

#[test]
fn names_come_once_in_the_order_first_noticed() {
    let game = Game::new(&[("base/a", "1"), ("base/b", "1"), ("base/c", "1")]);
    let watcher = watching(&game.vfs, &["app://a", "a", "b", "c"]);
    assert_eq!(scan(&watcher), NOTHING);
    for (file, content) in [("base/b", "2"), ("base/a", "2"), ("base/b", "3")] {
        game.save(file, content);
        watcher.scan();
    }
    assert_eq!(watcher.take_changed(), ["b", "a"]);
    assert_eq!(scan(&watcher), NOTHING);
}

#[test]
fn a_file_renamed_over_with_the_same_length_and_time_is_noticed() {
    let game = Game::new(&[("base/a", "1"), ("base/a.tmp", "2")]);
    ["base/a", "base/a.tmp"].iter().for_each(|file| backdate(&game.path(file)));
    let watcher = watching(&game.vfs, &["a"]);
    fs::rename(game.path("base/a.tmp"), game.path("base/a")).unwrap();
    assert_eq!(scan(&watcher), ["a"]);
}

#[test]
fn a_file_copied_over_with_the_same_length_and_time_is_noticed() {
    let game = Game::new(&[("base/a", "1")]);
    backdate(&game.path("base/a"));
    let watcher = watching(&game.vfs, &["a"]);
    fs::write(game.path("base/a"), "2").unwrap();
    backdate(&game.path("base/a"));
    assert_eq!(scan(&watcher), ["a"]);
}

#[test]
fn a_marker_that_deletes_a_file_or_its_folder_is_noticed_coming_and_going() {
    let game = Game::new(&[("base/maps/a", "1"), ("mods/maps/other", "1")]);
    let watcher = watching(&game.vfs, &["packed.txt", "maps/a"]);
    for (marker, name) in [
        ("mods/.wh.packed.txt", "packed.txt"),
        ("mods/maps/.wh.a", "maps/a"),
        ("mods/.wh.maps", "maps/a"),
    ] {
        game.save(marker, "");
        assert_eq!(scan(&watcher), [name], "{marker} came");
        game.delete(marker);
        assert_eq!(scan(&watcher), [name], "{marker} went");
    }
}

#[test]
fn the_empty_half_of_a_save_is_skipped_but_an_emptied_file_is_not() {
    let game = Game::new(&[("base/a", "1")]);
    let watcher = watching(&game.vfs, &["a"]);
    for last in ["2", ""] {
        game.save("base/a", "");
        assert_eq!(scan(&watcher), NOTHING);
        if !last.is_empty() {
            game.save("base/a", last);
        }
        assert_eq!(scan(&watcher), ["a"]);
        assert_eq!(scan(&watcher), NOTHING);
    }
}

#[test]
fn a_name_is_followed_through_absence() {
    let game = Game::new(&[]);
    let watcher = watching(&game.vfs, &["new/folder/a"]);
    for _ in 0..2 {
        game.save("base/new/folder/a", "1");
        assert_eq!(scan(&watcher), ["new/folder/a"]);
        fs::remove_dir_all(game.path("base/new")).unwrap();
        assert_eq!(scan(&watcher), ["new/folder/a"]);
    }
}

#[test]
fn overrides_are_noticed_and_hidden_files_are_not() {
    let game = Game::new(&[("base/a", "1")]);
    let watcher = watching(&game.vfs, &["a", "packed.txt"]);
    game.save("base/packed.txt", "under the pack");
    game.save("mods/unrelated", "1");
    assert_eq!(scan(&watcher), NOTHING);

    game.save("mods/a", "2");
    game.save("mods/packed.txt", "2");
    assert_eq!(scan(&watcher), ["a", "packed.txt"]);
    game.save("base/a", "under the override");
    assert_eq!(scan(&watcher), NOTHING);

    game.delete("mods/a");
    game.delete("mods/packed.txt");
    assert_eq!(scan(&watcher), ["a", "packed.txt"]);
    game.save("base/a", "3");
    assert_eq!(scan(&watcher), ["a"]);
}

#[test]
fn packed_names_are_not_watched_and_invalid_ones_are_refused() {
    let watcher = watching(&crate::support::memory(&[("a", "1")]), &["a", "absent"]);
    assert_eq!(format!("{watcher:?}"), "Watcher { names: [], .. }");
    assert!(watcher.add("../a").unwrap_err().to_string().contains("not a valid asset path"));
}

#[test]
fn a_name_is_resolved_again_only_when_its_folder_changes() {
    let game = Game::new(&[("base/a", "1")]);
    ["base/a", "base"].iter().for_each(|file| backdate(&game.path(file)));
    let resolutions = Arc::new(AtomicUsize::new(0));
    let counter = resolutions.clone();
    let watcher =
        watching(&spied(&game, move || _ = counter.fetch_add(1, Ordering::Relaxed)), &["a"]);
    assert_ne!(resolutions.swap(0, Ordering::Relaxed), 0);
    assert_eq!((scan(&watcher), resolutions.load(Ordering::Relaxed)), (vec![], 0));
    game.save("base/neighbour", "1");
    assert_eq!(scan(&watcher), NOTHING);
    assert_ne!(resolutions.load(Ordering::Relaxed), 0);
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_followed_through_absence() {
    let game = Game::new(&[("base/real/a", "1")]);
    std::os::unix::fs::symlink("real/a", game.path("base/link")).unwrap();
    backdate(&game.path("base"));
    let watcher = watching(&game.vfs, &["link"]);
    game.delete("base/real/a");
    assert_eq!(scan(&watcher), ["link"]);
    game.save("base/real/a", "2");
    assert_eq!(scan(&watcher), ["link"]);
}

#[test]
fn taking_the_changes_does_not_wait_for_a_poll() {
    let game = Game::new(&[("base/a", "1")]);
    let ((gate, pass), trap) = (Gate::new(), Arc::new(Mutex::new(None::<Box<dyn Fn() + Send>>)));
    let armed = trap.clone();
    let watcher = watching(
        &spied(&game, move || armed.lock().unwrap().iter().for_each(|pass| pass())),
        &["a"],
    );
    game.save("base/a", "2");
    watcher.scan();

    *trap.lock().unwrap() = Some(Box::new(pass));
    game.save("base/a", "3");
    thread::scope(|scope| {
        scope.spawn(|| watcher.scan());
        gate.await_arrival();
        assert_eq!(watcher.take_changed(), ["a"]);
        gate.open();
    });
}

#[test]
fn its_own_thread_polls_until_it_is_closed() {
    let game = Game::new(&[]);
    let (resolved, resolutions) = mpsc::channel();
    let watcher = Watcher::new(
        spied(&game, move || _ = resolved.send(thread::current().id())),
        Duration::from_millis(1),
    );
    watcher.add("a").unwrap();
    game.save("base/a", "1");
    while watcher.take_changed().is_empty() {
        _ = resolutions.recv_timeout(Duration::from_millis(10));
    }
    watcher.close();
    watcher.take_changed();
    game.save("base/a", "22");
    assert_eq!(scan(&watcher), NOTHING);
    drop(watcher);
    // This ends only if the thread has let go of the file system.
    resolutions.iter().for_each(drop);
}

#[test]
fn a_removed_name_is_no_longer_reported() {
    let game = Game::new(&[("base/a", "1"), ("base/b", "1")]);
    let watcher = watching(&game.vfs, &["a", "b"]);
    watcher.remove("app://a");
    game.save("base/a", "2");
    game.save("base/b", "2");
    assert_eq!(scan(&watcher), ["b"]);
}
