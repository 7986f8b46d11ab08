//! What a watcher remembers about one name, and how it tells that the name has changed.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use lysa_vfs::{AssetPath, FileStamp, Vfs};

pub(crate) struct Tracked {
    /// The folders in which a file could appear or vanish so that another one serves the name, or none.
    places: Vec<Probe>,
    /// The loose file that serves the name.
    file: Option<LooseFile>,
    /// Whether any layer serves it. A marker can delete a packed file, which has no loose one.
    exists: bool,
    /// A change that waits for one scan, because the file was found empty.
    held_back: bool,
}

impl Tracked {
    pub fn new(vfs: &Vfs, name: &AssetPath) -> Self {
        Self {
            places: places(vfs, name),
            file: vfs.disk_path(name).map(LooseFile::new),
            exists: vfs.exists(name).unwrap_or(true),
            held_back: false,
        }
    }

    /// Whether no loose layer can ever serve the name.
    pub fn is_constant(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether there is a change to report since the last call.
    pub fn poll(&mut self, vfs: &Vfs, name: &AssetPath) -> bool {
        let mut changed = self.file.as_mut().is_some_and(LooseFile::refresh);
        if changed || self.places.iter().any(Probe::may_have_changed) {
            self.places = places(vfs, name);
            let path = vfs.disk_path(name);
            if path.as_ref() != self.file.as_ref().map(|file| &file.probe.path) {
                (self.file, changed) = (path.map(LooseFile::new), true);
            }
            let exists = vfs.exists(name).unwrap_or(true);
            changed |= std::mem::replace(&mut self.exists, exists) != exists;
        }
        // An empty file is most likely the first half of a save that truncates and then writes.
        let hold =
            changed && !self.held_back && self.file.as_ref().is_some_and(LooseFile::is_empty);
        let was_held = std::mem::replace(&mut self.held_back, hold);
        (changed || was_held) && !hold
    }
}

fn places(vfs: &Vfs, name: &AssetPath) -> Vec<Probe> {
    let candidates = vfs.watch_paths(name).unwrap_or_default();
    let markers = vfs.deletion_paths(name).unwrap_or_default();
    let folders: BTreeSet<&Path> =
        candidates.iter().chain(&markers).filter_map(|file| file.parent()).collect();
    // The target of a dangling link comes back without any change to the link's folder.
    let links = candidates.iter().map(PathBuf::as_path).filter(|candidate| candidate.is_symlink());
    folders.into_iter().chain(links).map(|path| Probe::new(path.to_owned())).collect()
}

/// A path, and how it looked.
struct Probe {
    path: PathBuf,
    stamp: Result<FileStamp, io::ErrorKind>,
    /// Whether it was so fresh that an equal stamp proves nothing.
    fresh: bool,
}

impl Probe {
    fn new(path: PathBuf) -> Self {
        let stamp = stamp_of(&path);
        Self { path, stamp, fresh: stamp.is_ok_and(|stamp| !stamp.is_settled()) }
    }

    fn may_have_changed(&self) -> bool {
        self.fresh || self.stamp != stamp_of(&self.path)
    }
}

struct LooseFile {
    probe: Probe,
    /// Taken only while the file is fresh.
    content_hash: Option<u64>,
}

impl LooseFile {
    fn new(path: PathBuf) -> Self {
        let probe = Probe::new(path);
        Self { content_hash: probe.fresh.then(|| hash(&probe.path).ok()).flatten(), probe }
    }

    /// Looks again, and says whether the file has changed.
    fn refresh(&mut self) -> bool {
        if !self.probe.may_have_changed() {
            return false;
        }
        let before = std::mem::replace(self, Self::new(self.probe.path.clone()));
        before.probe.stamp != self.probe.stamp
            || before.content_hash.is_some_and(|old| {
                self.content_hash.or_else(|| hash(&self.probe.path).ok()) != Some(old)
            })
    }

    fn is_empty(&self) -> bool {
        self.probe.stamp.is_ok_and(|stamp| stamp.is_empty())
    }
}

fn stamp_of(path: &Path) -> Result<FileStamp, io::ErrorKind> {
    FileStamp::of(path).map_err(|error| error.kind())
}

fn hash(path: &Path) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(64 << 10, File::open(path)?);
    let mut hasher = DefaultHasher::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.write(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_save_within_one_tick_of_the_clock_is_told_by_its_content() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "one").unwrap();
        let probe = Probe { fresh: true, ..Probe::new(path.clone()) };
        let mut file = LooseFile { probe, content_hash: hash(&path).ok() };

        fs::write(&path, "two").unwrap();
        file.probe.stamp = stamp_of(&path);
        assert!(file.refresh());
        assert!(!file.refresh());
    }
}
