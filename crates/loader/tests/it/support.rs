use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use lysa_loader::{BoxError, Bytes, Vfs};
use lysa_vfs::{AssetPath, DirSource, Kind, MemorySource, Source, Stat, Stream};
use tempfile::TempDir;

pub fn memory(files: &[(&'static str, &'static str)]) -> Vfs {
    Vfs::new(MemorySource::from_files(files.iter().copied()).unwrap())
}

pub fn text(bytes: Bytes) -> Result<String, BoxError> {
    Ok(String::from_utf8(bytes.into())?)
}

pub fn number(vfs: &Vfs, name: &str) -> Result<i32, BoxError> {
    Ok(vfs.read_to_string(name)?.parse()?)
}

/// The sum of the numbers in the files that `name` lists.
pub fn sum(vfs: &Vfs, name: &str) -> Result<i32, BoxError> {
    vfs.read_to_string(name)?.split_whitespace().map(|part| number(vfs, part)).sum()
}

/// The layers `mods` (a folder), `packed` (memory, holding `packed.txt`) and `base` (a folder).
pub struct Game {
    root: TempDir,
    pub vfs: Vfs,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let vfs = Vfs::builder()
            .layer("mods", DirSource::optional(root.path().join("mods")))
            .layer("packed", MemorySource::from_files([("packed.txt", "7")]).unwrap())
            .layer("base", DirSource::optional(root.path().join("base")))
            .build();
        let game = Self { root, vfs };
        files.iter().for_each(|(file, content)| game.save(file, content));
        game
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.path().join(file)
    }

    pub fn save(&self, file: &str, content: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn delete(&self, file: &str) {
        fs::remove_file(self.path(file)).unwrap();
    }
}

pub fn backdate(path: &Path) {
    let mut options = File::options();
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    }
    (options.read(true).open(path))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
        .unwrap();
    while !lysa_vfs::FileStamp::of(path).unwrap().is_settled() {
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Holds another thread at a known point.
pub struct Gate {
    arrived: Receiver<()>,
    open: Sender<()>,
}

impl Gate {
    /// The gate, and the call that waits at it.
    pub fn new() -> (Self, impl Fn() + Send + 'static) {
        let ((arrive, arrived), (open, opened)) = (mpsc::channel(), mpsc::channel());
        (Self { arrived, open }, move || _ = arrive.send(()).map(|()| opened.recv()))
    }

    pub fn await_arrival(&self) {
        self.arrived.recv_timeout(Duration::from_secs(60)).unwrap();
    }

    pub fn open(self) {
        drop(self.open);
    }
}

/// Gives a call that must be blocked the chance to return wrongly. A slow machine cannot make this fail.
pub fn assert_blocked<T>(returned: &Receiver<T>) {
    assert_eq!(
        returned.recv_timeout(Duration::from_millis(30)).err(),
        Some(RecvTimeoutError::Timeout)
    );
}

/// A folder that calls back whenever a name is resolved to disk.
pub struct Spy<F>(pub DirSource, pub F);

impl<F> std::fmt::Debug for Spy<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<F: Fn() + Send + Sync + 'static> Source for Spy<F> {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        self.0.stat(path)
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        self.0.open(path)
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.0.list(dir, visit)
    }

    fn disk_paths(&self, path: &AssetPath) -> Vec<PathBuf> {
        self.1();
        self.0.disk_paths(path)
    }
}
