use std::collections::HashSet;
use std::sync::{Arc, Barrier, mpsc};
use std::task::{Context, Waker};
use std::thread;

use lysa_loader::{BoxError, ErrorKind, Handle, Loader};

use crate::support::{Gate, assert_blocked, memory, sum, text};

fn loader(workers: usize) -> Loader {
    Loader::new(memory(&[("a", "1"), ("b", "2"), ("list", "a b")]), workers)
}

/// Keeps one worker busy until the gate is opened.
fn occupy(loader: &Loader) -> (Gate, Handle<String>) {
    let (gate, pass) = Gate::new();
    let handle = loader.load("a", move |bytes| {
        pass();
        text(bytes)
    });
    gate.await_arrival();
    (gate, handle)
}

fn counts(loader: &Loader) -> (usize, usize, usize) {
    let progress = loader.progress();
    (progress.done, progress.failed, progress.total)
}

#[test]
fn zero_workers_means_one_for_each_cpu() {
    let cpus = thread::available_parallelism().unwrap().get();
    let (loader, all_at_once) = (loader(0), Arc::new(Barrier::new(cpus)));
    let handles: Vec<_> = (0..4 * cpus)
        .map(|_| all_at_once.clone())
        .map(|barrier| {
            loader.load("a", move |_| Ok::<_, BoxError>((barrier.wait(), thread::current().id()).1))
        })
        .collect();
    let threads: HashSet<_> = handles.into_iter().map(|handle| handle.wait().unwrap()).collect();
    assert_eq!(threads.len(), cpus);
    assert!(!threads.contains(&thread::current().id()));
}

#[test]
fn handles_are_typed_and_decoders_reach_side_files() {
    let loader = loader(2);
    let (word, total) = (loader.load("app://b", text), loader.load_with("list", sum));
    assert_eq!((word.wait().unwrap(), total.wait().unwrap()), ("2".to_owned(), 3));
}

#[test]
fn a_handle_is_polled_without_waiting() {
    let loader = loader(1);
    let (gate, mut handle) = occupy(&loader);
    assert!(!handle.is_ready() && handle.try_take().is_none());
    gate.open();
    loader.wait();
    assert!(handle.is_ready());
    assert_eq!(handle.try_take().unwrap().unwrap(), "1");
    assert!(handle.is_ready() && handle.try_take().is_none());
    assert_eq!(handle.wait().unwrap_err().kind(), ErrorKind::Taken);
}

#[test]
fn a_handle_is_a_future() {
    let loader = loader(1);
    let (gate, mut handle) = occupy(&loader);
    assert!(
        std::pin::Pin::new(&mut handle).poll(&mut Context::from_waker(Waker::noop())).is_pending()
    );
    let awaited = pollster::block_on(async {
        gate.open();
        handle.await
    });
    assert_eq!(awaited.unwrap(), "1");
}

#[test]
fn a_failure_is_ready_too_and_names_the_asset() {
    let loader = loader(1);
    let missing = loader.load("absent.txt", text);
    let invalid = loader.load("../a", text);
    let refused = loader.load("a", |_| "x".parse::<i32>());
    loader.wait();
    assert!(missing.is_ready() && invalid.is_ready() && refused.is_ready());

    let missing = missing.wait().unwrap_err();
    assert_eq!(
        (missing.kind(), missing.to_string().as_str()),
        (ErrorKind::NotFound, "absent.txt: not found")
    );
    assert_eq!(invalid.wait().unwrap_err().kind(), ErrorKind::Read);
    let refused = refused.wait().unwrap_err();
    assert_eq!(
        (refused.kind(), refused.to_string().as_str()),
        (ErrorKind::Decode, "a: invalid digit found in string")
    );
    assert!(refused.downcast::<std::num::ParseIntError>().is_ok());
}

#[test]
fn a_missing_file_is_not_found_in_whatever_error_the_decoder_says_so() {
    let loader = loader(1);
    let kind = |name: &str, file: &'static str| {
        let decode = move |vfs: &lysa_loader::Vfs, _: &str| {
            vfs.read(file).map_err(|error| error.to_string())?;
            Err::<(), _>("refused".to_owned())
        };
        loader.load_with(name, decode).wait().unwrap_err().kind()
    };
    assert_eq!(kind("app://absent", "absent"), ErrorKind::NotFound);
    assert_eq!(kind("a", "a"), ErrorKind::Decode);
    assert_eq!(kind("a label", "a"), ErrorKind::Decode);
}

#[test]
fn a_panic_fails_only_its_own_handle() {
    let loader = loader(1);
    let panicked = loader
        .load("a", |_| -> Result<(), BoxError> { std::panic::resume_unwind(Box::new("oops")) });
    assert_eq!(loader.load("b", text).wait().unwrap(), "2");
    let error = panicked.wait().unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::Panicked, "a: the decoder panicked: oops")
    );
}

#[test]
fn progress_counts_and_waiting_leaves_the_loader_open() {
    let loader = loader(1);
    assert_eq!(loader.progress().fraction(), 1.0);
    loader.load("absent", text).wait().unwrap_err();
    let (gate, _held) = occupy(&loader);
    assert_eq!((counts(&loader), loader.progress().fraction()), ((1, 1, 2), 0.5));
    gate.open();
    loader.wait();
    assert_eq!(counts(&loader), (2, 1, 2));
    assert_eq!(loader.load("b", text).wait().unwrap(), "2");
}

#[test]
fn submitting_blocks_at_256_waiting_loads() {
    let loader = loader(1);
    let (gate, _held) = occupy(&loader);
    (0..256).for_each(|_| drop(loader.load("b", text)));
    let (returned, submitted) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(|| returned.send(loader.load("b", text)));
        assert_blocked(&submitted);
        assert_eq!(loader.progress().total, 257);
        gate.open();
        assert_eq!(submitted.recv().unwrap().wait().unwrap(), "2");
    });
}

#[test]
fn enqueueing_never_blocks() {
    let loader = loader(1);
    let (gate, _held) = occupy(&loader);
    (0..300).for_each(|_| drop((loader.enqueue("b", text), loader.enqueue_with("list", sum))));
    assert_eq!(counts(&loader), (0, 0, 601));
    gate.open();
    loader.wait();
    assert_eq!(counts(&loader), (601, 0, 601));
}

#[test]
fn closing_finishes_accepted_loads_and_refuses_others() {
    let loader = loader(1);
    let (gate, held) = occupy(&loader);
    let queued: Vec<_> = (0..256).map(|_| loader.load("b", text)).collect();
    let (returned, closed) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                loader.close();
                returned.send(counts(&loader))
            });
        }
        // The queue is full, so this returns only once closing has begun.
        let late = loader.load("b", text);
        assert!(late.is_ready());
        assert_eq!(late.wait().unwrap_err().kind(), ErrorKind::Closed);
        assert_blocked(&closed);
        gate.open();
    });
    assert_eq!(closed.try_iter().collect::<Vec<_>>(), [(257, 0, 257); 3]);
    assert!(held.is_ready() && queued.iter().all(Handle::is_ready));
    loader.close();
}

#[test]
fn dropping_the_loader_lets_go_of_the_file_system() {
    let source = Arc::new(lysa_vfs::MemorySource::from_files([("a", "1")]).unwrap());
    let handle = Loader::new(lysa_vfs::Vfs::new(source.clone()), 2).load("a", text);
    assert!(handle.is_ready());
    assert_eq!(Arc::strong_count(&source), 1);
}

#[test]
fn a_decoder_that_uses_its_own_loader_does_not_deadlock() {
    let loader = Arc::new(loader(1));
    let own = loader.clone();
    let outer = loader.load("a", move |_| {
        let mut inner: Vec<_> = (0..300).map(|_| own.load("b", text)).collect();
        own.wait();
        own.close();
        inner.pop().unwrap().wait()
    });
    assert_eq!(outer.wait().unwrap(), "2");
    loader.wait();
    assert_eq!(counts(&loader), (301, 0, 301));
}

#[test]
fn without_threads_loads_run_when_pumped_or_waited_for() {
    let loader = Loader::threadless(memory(&[("a", "1")]));
    let mut handles: Vec<_> =
        (0..300).map(|_| loader.load("a", |_| Ok::<_, BoxError>(thread::current().id()))).collect();
    assert_eq!(counts(&loader), (0, 0, 300));
    assert_eq!(loader.pump(2), 2);
    assert_eq!(handles.iter().position(|handle| !handle.is_ready()), Some(2));

    assert_eq!(handles.pop().unwrap().wait().unwrap(), thread::current().id());
    pollster::block_on(handles.pop().unwrap()).unwrap();
    assert_eq!(counts(&loader), (4, 0, 300));
    loader.close();
    assert_eq!((counts(&loader), loader.pump(1)), ((300, 0, 300), 0));
}

#[test]
fn with_workers_pumping_leaves_the_frame_free() {
    let loader = loader(1);
    let (gate, _held) = occupy(&loader);
    let queued = loader.load("b", text);
    assert_eq!((loader.pump(10), queued.is_ready()), (0, false));
    gate.open();
}
