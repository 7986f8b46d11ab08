use std::sync::{Arc, Barrier, mpsc};
use std::thread;

use lysa_loader::{BoxError, Cache, ErrorKind, Loader, Result, Vfs};

use crate::support::{Game, Gate, assert_blocked, memory, number, sum};

fn never(_: &Vfs, name: &str) -> Result<i32, BoxError> {
    Err(format!("{name} was decoded again").into())
}

/// Follows a chain of files that each name the next, through the cache, to a number.
fn chain(cache: &Cache, name: &str) -> Result<Arc<i32>> {
    cache.load(name, (), |vfs, name| -> Result<i32, BoxError> {
        let content = vfs.read_to_string(name)?;
        content.parse().or_else(|_| Ok(*chain(cache, &content)?))
    })
}

#[test]
fn the_key_is_name_type_and_options() {
    let cache = Cache::new(memory(&[("a", "2"), ("b", "3")]));
    let first = cache.load("a", (), number).unwrap();
    assert!(Arc::ptr_eq(&first, &cache.load("app://a", (), never).unwrap()));
    assert_eq!(*cache.load("b", (), number).unwrap(), 3);
    assert_eq!(*cache.load("a", (), |vfs, name| vfs.read_to_string(name)).unwrap(), "2");
    for factor in [10, 100] {
        assert_eq!(
            *cache.load("a", factor, |vfs, name| number(vfs, name).map(|n| n * factor)).unwrap(),
            2 * factor
        );
    }
    assert_eq!(cache.get("a", &10), Some(Arc::new(20)));
    assert_eq!(cache.get::<i32, _>("a", &11), None);
    assert_eq!(
        (cache.names::<i32>(), cache.names::<String>()),
        (vec!["a".into(), "b".into()], vec!["a".into()])
    );
}

#[test]
fn failures_and_panics_are_not_cached() {
    let cache = Cache::new(memory(&[("a", "2")]));
    assert_eq!(cache.load("a", (), never).unwrap_err().kind(), ErrorKind::Decode);
    let panicked =
        cache.load("a", (), |_, _| -> Result<i32> { std::panic::resume_unwind(Box::new(())) });
    assert_eq!(panicked.unwrap_err().kind(), ErrorKind::Panicked);
    assert_eq!(*cache.load("a", (), number).unwrap(), 2);
}

#[test]
fn threads_share_one_decoding() {
    let cache = Cache::new(memory(&[("a", "2")]));
    let loader = Loader::new(cache.vfs().clone(), 1);
    let ((gate, pass), shared) = (Gate::new(), cache.clone());
    let first = loader.load_with("a", move |_, name| {
        shared.load(name, (), |vfs, name| (pass(), number(vfs, name)).1)
    });
    gate.await_arrival();
    let (returned, second) = mpsc::channel();
    thread::spawn(move || returned.send(cache.load("a", (), never)));
    assert_blocked(&second);
    gate.open();
    assert!(Arc::ptr_eq(&first.wait().unwrap(), &second.recv().unwrap().unwrap()));
}

#[test]
fn a_side_file_invalidates_all_that_used_it() {
    let game = Game::new(&[
        ("base/end", "1"),
        ("base/mid", "end"),
        ("base/top", "mid"),
        ("base/list", "end"),
    ]);
    game.save("base/other", "5");
    let cache = Cache::new(game.vfs.clone());
    let loaded = || ["mid", "top", "other"].map(|name| *chain(&cache, name).unwrap());
    assert_eq!((loaded(), *cache.load("list", (), sum).unwrap()), ([1, 1, 5], 1));

    game.save("base/end", "2");
    assert_eq!(cache.invalidate("end"), 4);
    assert_eq!(cache.names::<i32>(), ["other"]);
    assert_eq!(loaded(), [2, 2, 5]);
}

#[test]
fn a_value_that_went_stale_while_it_was_decoded_is_not_kept() {
    let cache = Cache::new(memory(&[("a", "2")]));
    let value = cache.load("a", (), |vfs, name| (number(vfs, name), cache.invalidate(name)).0);
    assert_eq!((*value.unwrap(), cache.get::<i32, _>("a", &())), (2, None));
}

#[test]
fn a_cycle_is_an_error_on_one_thread_and_on_two() {
    let cache = Cache::new(memory(&[("a", "b"), ("b", "a")]));
    assert_eq!(chain(&cache, "a").unwrap_err().kind(), ErrorKind::Cycle);

    let both_started = Barrier::new(2);
    thread::scope(|scope| {
        for (name, other) in [("a", "b"), ("b", "a")] {
            let (cache, both_started) = (&cache, &both_started);
            scope.spawn(move || {
                let result = cache.load(name, (), |_, _| {
                    (both_started.wait(), chain(cache, other).map(|n| *n)).1
                });
                assert_eq!(result.unwrap_err().kind(), ErrorKind::Cycle);
            });
        }
    });
}

#[test]
fn evicting_spares_what_is_held_and_clearing_leaves_it_valid() {
    let cache = Cache::new(memory(&[("a", "2"), ("b", "3")]));
    let held = cache.load("a", (), number).unwrap();
    cache.load("wrapper", (), |_, _| cache.load("b", (), number)).unwrap();
    assert_eq!((cache.evict_unused(), cache.names::<i32>()), (2, vec!["a".to_owned()]));
    cache.clear();
    assert_eq!((*held, cache.get::<i32, _>("a", &())), (2, None));
}
