//! A small build, and ways to run a game's frames over it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::time::{Duration, Instant};

use lysa_lazy_packs::{Catalog, PackInfo, Packs, Status, Transport};
use lysa_rpack::Layout;

/// A build's files by name.
pub type Build = BTreeMap<String, Vec<u8>>;

/// What callbacks were told, in order.
pub type Log = Vec<String>;

pub fn theme() -> Vec<u8> {
    (0..200_000u32).map(|n| (n % 251) as u8).collect()
}

/// Makes a pack of these files.
pub type Packer = fn(&[(&str, Vec<u8>)]) -> Vec<u8>;

pub fn lazy_build() -> Build {
    lazy_build_with(|files| lysa_rpack::to_vec(files, Layout::Checked).unwrap())
}

pub fn lazy_build_with(pack: Packer) -> Build {
    let contents = [
        ("boot", vec![("ui/logo.txt", b"logo".to_vec())]),
        ("audio", vec![("audio/theme.ogg", theme())]),
        ("castle", vec![("levels/castle.txt", b"castle".to_vec())]),
        ("game", vec![]),
    ];
    let (mut build, mut packs) = (Build::new(), Vec::new());
    for (name, files) in contents {
        let bytes = pack(&files);
        let paths = files.iter().map(|(path, _)| path.to_string()).collect();
        let pack = PackInfo::measure(name, &bytes[..], paths).unwrap();
        build.insert(pack.file_name(), bytes);
        packs.push(pack);
    }
    build.insert("packs.json".into(), Catalog::new(packs).unwrap().to_json().into_bytes());
    build
}

pub fn eager_build() -> Build {
    let pack = lysa_rpack::to_vec(&[("audio/theme.ogg", theme())], Layout::Checked).unwrap();
    Build::from([("game.rpack".into(), pack)])
}

/// A callback that logs `label` and the outcome.
pub fn log(label: &'static str) -> impl FnOnce(&mut Log, &Status) {
    move |log, status| match status.error() {
        None => log.push(format!("{label} ready")),
        Some(error) => log.push(format!("{label} failed: {error}")),
    }
}

/// Runs frames until a pack is ready or has failed.
pub fn finish(packs: &mut Packs<Log>, name: &str) -> Log {
    let (mut log, start) = (Log::new(), Instant::now());
    loop {
        packs.update(&mut log);
        if matches!(packs.status(name), Some(Status::Ready | Status::Failed(_))) {
            return log;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "{name} never finishes");
        std::thread::yield_now();
    }
}

/// A transport whose files a test can change, and which notes what it is asked for.
#[derive(Clone, Default)]
pub struct Shelf {
    pub files: Rc<RefCell<Build>>,
    pub asked: Rc<RefCell<Vec<String>>>,
}

impl Transport for Shelf {
    fn open(&mut self, file: &str) -> io::Result<Box<dyn Read>> {
        self.asked.borrow_mut().push(file.into());
        let bytes = self.files.borrow().get(file).cloned().ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn start(&mut self, pack: &PackInfo) -> io::Result<Box<dyn Read>> {
        self.open(&pack.file_name())
    }
}

pub fn shelve(build: Build) -> Shelf {
    Shelf { files: Rc::new(build.into()), ..Shelf::default() }
}
