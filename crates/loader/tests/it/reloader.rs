use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use lysa_loader::{BoxError, ErrorKind, Reloader};

use crate::support::{Game, number, sum, text};

const NOTHING: [&str; 0] = [];

/// Scans and reloads. A name that failed is marked with `!`.
fn frame_with<C>(reloader: &mut Reloader<C>, context: &mut C) -> Vec<String> {
    reloader.scan();
    let report = reloader.reload(context);
    report
        .reloaded
        .into_iter()
        .chain(report.failed.iter().map(|error| format!("!{}", error.name())))
        .collect()
}

fn frame(reloader: &mut Reloader) -> Vec<String> {
    frame_with(reloader, &mut ())
}

fn start<C>(files: &[(&str, &str)]) -> (Game, Reloader<C>) {
    let game = Game::new(files);
    let reloader = Reloader::manual(game.vfs.clone());
    (game, reloader)
}

#[test]
fn handles_stay_valid_and_count_generations() {
    let (game, mut reloader) = start(&[("base/a", "1")]);
    let live = reloader.load("app://a", number).unwrap();
    let (copy, before) = (live.clone(), live.get());
    assert_eq!((frame(&mut reloader), live.generation()), (vec![], 0));
    game.save("base/a", "2000");
    assert_eq!(frame(&mut reloader), ["a"]);
    assert_eq!((*copy.get(), copy.generation(), *before), (2000, 1, 1));
}

#[test]
fn a_bad_save_keeps_the_old_value_and_stops_no_other() {
    let (game, mut reloader) = start(&[("base/a", "1"), ("base/b", "1")]);
    let [a, b] = ["a", "b"].map(|name| reloader.load(name, number).unwrap());
    game.save("base/a", "oops");
    game.save("base/b", "2");
    assert_eq!(frame(&mut reloader), ["b", "!a"]);
    assert_eq!((*a.get(), a.generation(), *b.get()), (1, 0, 2));
    assert_eq!(frame(&mut reloader), NOTHING);

    game.delete("base/a");
    assert_eq!((frame(&mut reloader), *a.get()), (vec!["!a".into()], 1));
    game.save("base/a", "3");
    assert_eq!((frame(&mut reloader), *a.get()), (vec!["a".into()], 3));
}

#[test]
fn every_way_of_saving_ends_with_the_new_value() {
    let (game, mut reloader) = start(&[("base/a", "1")]);
    let live = reloader.load("a", |vfs, name| vfs.read_to_string(name)).unwrap();
    let mut after_a_frame = || (frame(&mut reloader), live.get().to_string()).1;

    game.save("base/a", "");
    assert_eq!(after_a_frame(), "1");
    game.save("base/a", "written");
    assert_eq!(after_a_frame(), "written");
    game.save("base/a~", "renamed");
    std::fs::rename(game.path("base/a~"), game.path("base/a")).unwrap();
    assert_eq!(after_a_frame(), "renamed");
    game.save("mods/a", "overridden");
    assert_eq!(after_a_frame(), "overridden");
    game.delete("mods/a");
    assert_eq!(after_a_frame(), "renamed");
}

#[test]
fn a_first_load_that_failed_is_mended_by_a_save() {
    let (game, mut reloader) = start(&[]);
    assert_eq!(reloader.load("list", sum).unwrap_err().kind(), ErrorKind::NotFound);
    let live = reloader.load_or("list", -1, sum);
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["!list".into()], -1));
    game.save("base/list", "a");
    assert_eq!(frame(&mut reloader), ["!list"]);
    game.save("base/a", "4");
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["list".into()], 4));
}

#[test]
fn side_files_are_watched_for_as_long_as_they_are_used() {
    let (game, mut reloader) =
        start(&[("base/list", "a b"), ("base/a", "1"), ("base/b", "2"), ("base/c", "30")]);
    let live = reloader.load("list", sum).unwrap();
    game.save("base/a", "10");
    game.save("base/b", "20");
    assert_eq!(
        (frame(&mut reloader), *live.get(), live.generation()),
        (vec!["list".into()], 30, 1)
    );

    game.save("base/list", "a c");
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["list".into()], 40));
    game.save("base/b", "0");
    assert_eq!(frame(&mut reloader), NOTHING);
    game.save("base/c", "0");
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["list".into()], 10));
}

#[test]
fn a_file_that_was_only_looked_for_is_watched_too() {
    let (game, mut reloader) = start(&[]);
    let live = reloader.load("a", |vfs, name| vfs.exists(format!("{name}.meta"))).unwrap();
    game.save("mods/a.meta", "1");
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["a".into()], true));
}

#[test]
fn a_save_during_decoding_is_not_missed() {
    let (game, mut reloader) = start(&[("base/a", "1")]);
    let mut unsaved = Some(game.path("base/a"));
    let decode = move |vfs: &_, name: &str| {
        let value = number(vfs, name);
        unsaved.take().into_iter().for_each(|file| std::fs::write(file, "2").unwrap());
        value
    };
    let live = reloader.load("a", decode).unwrap();
    assert_eq!((*live.get(), frame(&mut reloader), *live.get()), (1, vec!["a".into()], 2));
}

#[test]
fn callbacks_run_in_turn_inside_reload_with_the_games_context() {
    let (game, mut reloader) = start::<Vec<String>>(&[("base/a", "1")]);
    let [first, _second] = ["first", "second"].map(|label| {
        reloader
            .watch("a", move |log, bytes| {
                text(bytes).map(|text| log.push(format!("{label} {text}")))
            })
            .unwrap()
    });
    let mut log = Vec::new();
    game.save("base/a", "2");
    assert_eq!(frame_with(&mut reloader, &mut log), ["a"]);
    reloader.unwatch(first);
    game.save("base/a", "3");
    frame_with(&mut reloader, &mut log);
    assert_eq!(log, ["first 2", "second 2", "second 3"]);
}

#[test]
fn a_callback_with_side_files_runs_once_to_learn_them() {
    let (game, mut reloader) = start::<i32>(&[("base/list", "a"), ("base/a", "1")]);
    reloader.watch_with("list", |total, vfs, name| sum(vfs, name).map(|sum| *total += sum));
    let mut total = 0;
    assert_eq!((frame_with(&mut reloader, &mut total), total), (vec!["list".into()], 1));
    assert_eq!(frame_with(&mut reloader, &mut total), NOTHING);
    game.save("base/a", "10");
    assert_eq!((frame_with(&mut reloader, &mut total), total), (vec!["list".into()], 11));
}

#[test]
fn a_panic_fails_only_its_own_asset() {
    let (game, mut reloader) = start(&[("base/a", "1")]);
    reloader
        .watch("a", |(), _| -> Result<(), BoxError> { std::panic::resume_unwind(Box::new("oops")) })
        .unwrap();
    let live = reloader.load("a", number).unwrap();
    game.save("base/a", "2");
    assert_eq!((frame(&mut reloader), *live.get()), (vec!["a".into(), "!a".into()], 2));
}

#[test]
fn packed_assets_and_dropped_handles_are_decoded_once() {
    let (game, mut reloader) = start(&[("base/a", "1")]);
    let decodings = Rc::new(Cell::new(0));
    let [packed, dropped] = ["packed.txt", "a"].map(|name| {
        let decodings = decodings.clone();
        reloader
            .load(name, move |vfs, name| (decodings.update(|count| count + 1), number(vfs, name)).1)
            .unwrap()
    });
    drop(dropped);
    game.save("base/a", "2");
    game.save("base/packed.txt", "2");
    assert_eq!((frame(&mut reloader), *packed.get(), decodings.get()), (vec![], 7, 2));
}

#[test]
fn what_was_loaded_past_the_reloader_is_left_to_the_game() {
    let (game, mut reloader) = start(&[("base/model", "1")]);
    assert_eq!(number(reloader.vfs(), "model").unwrap(), 1);
    game.save("base/model", "2");
    assert_eq!(frame(&mut reloader), NOTHING);
    assert_eq!(number(reloader.vfs(), "model").unwrap(), 2);
}

#[test]
fn closing_stops_the_watching_and_leaves_the_assets() {
    let game = Game::new(&[("base/a", "1")]);
    let mut reloader = Reloader::new(game.vfs.clone(), Duration::ZERO);
    let live = reloader.load("a", number).unwrap();
    reloader.close();
    game.save("base/a", "2");
    assert_eq!(frame(&mut reloader), NOTHING);
    drop(reloader);
    assert_eq!(*live.get(), 1);
}
