//! The files of an asset folder, as they were at one moment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use lysa_diagnostics::{Doing, Error, Fault};
use lysa_pack::{Pattern, Reason};
use lysa_vfs::{AssetPath, Bytes, DirSource, FileStamp, Kind, Skipped, Source};
use rayon::prelude::*;

use super::config::{MANIFEST_FILE_NAME, SETTINGS_FILE_NAME};
use super::settings::Settings;
use super::source_file::SourceFile;
use crate::hash::Hash;
use crate::report::{Cause, LeftOut};
use crate::request::Scope;
use crate::stop::Stop;

#[derive(Debug)]
pub(crate) struct Sources {
    root: PathBuf,
    /// The files that are part of the game.
    files: BTreeMap<String, SourceFile>,
    /// The others, by path. A folder stands for its content.
    pub left_out: BTreeMap<String, LeftOut>,
    /// What would be part of the game, but cannot be an asset.
    pub skipped: Vec<Skipped>,
    /// The patterns of `ignore` and `include` that match nothing.
    pub unmatched: Vec<Pattern>,
    /// The defaults, if there is no file or it has an error.
    pub settings: Settings,
    pub settings_faults: Vec<Fault>,
    pub settings_file: Option<Bytes>,
    pub manifest_file: Option<Bytes>,
}

/// By path, a stamp and the hash that the file had with it.
pub(crate) type KnownHashes = BTreeMap<String, (String, Hash)>;

impl Sources {
    /// Lists the folder, less whatever lies in or at `written`: the build's own outputs.
    pub fn scan(scope: &Scope, written: &[PathBuf]) -> Result<Self, Error> {
        let folder = &scope.folder;
        let root = folder.canonicalize().doing("open the asset folder", folder)?;
        let dir = DirSource::new(&root).map_err(Into::into).doing("list", folder)?;
        let dir = dir.follow_links(scope.follow_links);

        let (name, settings_file) = match &scope.settings {
            Some(file) => {
                (file.to_string_lossy(), Some(fs::read(file).doing("read", file)?.into()))
            }
            None => (SETTINGS_FILE_NAME.into(), read_at_top(&dir, SETTINGS_FILE_NAME)?),
        };
        let (settings, settings_faults) =
            Settings::parse(&name, settings_file.as_deref(), scope.target);
        let mut filter = scope.filter.clone();
        filter.exclude.extend(settings.ignore().cloned());
        filter.include.extend(settings.include().cloned());
        let selected = filter.select(&dir)?;

        let is_written = |path: &str| written.iter().any(|it| on_disk(&root, path).starts_with(it));
        let left_out = selected.left_out.items().filter(|item| !is_written(item.path));
        let left_out = left_out.map(|item| {
            let (cause, reason) = explain(item.path, item.reason, &settings);
            LeftOut {
                is_folder: item.kind == Kind::Directory,
                ..LeftOut::file(item.path, cause, reason)
            }
        });
        let files = selected.files.par_iter().filter(|path| !is_written(path.as_str()));
        let files = files.map(|path| (path.to_string(), SourceFile::at(&path.to_disk_path(&root))));
        let mut sources = Self {
            files: files.collect(),
            left_out: left_out.map(|item| (item.path.clone(), item)).collect(),
            skipped: selected.skipped,
            unmatched: selected.unmatched,
            manifest_file: read_at_top(&dir, MANIFEST_FILE_NAME)?,
            settings,
            settings_faults,
            settings_file,
            root,
        };
        sources.leave_out_steering_files(scope.settings.as_deref());
        Ok(sources)
    }

    /// In sorted order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Why `path`, or a folder above it, is no part of the game.
    pub fn why_left_out(&self, path: &str) -> Option<&LeftOut> {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).find_map(|path| self.left_out.get(path))
    }

    pub fn size(&self, path: &str) -> u64 {
        self.files.get(path).and_then(|file| file.stamp).map_or(0, |stamp| stamp.len())
    }

    pub fn disk_path(&self, path: &str) -> PathBuf {
        on_disk(&self.root, path)
    }

    pub fn hash(&self, path: &str, stop: &Stop) -> Result<Hash, Error> {
        let known = self.files.get(path).map(|file| &file.hash);
        if let Some(&hash) = known.and_then(OnceLock::get) {
            return Ok(hash);
        }
        let disk_path = self.disk_path(path);
        let hash = Hash::of_file(&disk_path, stop).doing("read", &disk_path)?;
        Ok(known.map_or(hash, |known| *known.get_or_init(|| hash)))
    }

    /// Spares hashing again the files that are surely as they were at an `earlier` scan.
    pub fn take_hashes_from(&mut self, earlier: &Self) {
        for (path, file) in &mut self.files {
            let before = earlier.files.get(path);
            if let Some(before) = before.filter(|it| it.is_settled && it.stamp == file.stamp) {
                file.hash = before.hash.clone();
            }
        }
    }

    /// The hashes that a later run of the cook can rely on without reading the files.
    pub fn known_hashes(&self) -> KnownHashes {
        let known = self.files.iter().filter_map(|(path, file)| {
            Some((path.clone(), (file.lasting_stamp()?, *file.hash.get()?)))
        });
        known.collect()
    }

    /// Spares hashing again the files that are surely as they were when these became `known`.
    pub fn trust(&self, known: &KnownHashes) {
        for (path, (stamp, hash)) in known {
            if let Some(file) = self.files.get(path)
                && file.lasting_stamp().as_ref() == Some(stamp)
            {
                file.hash.get_or_init(|| *hash);
            }
        }
    }

    /// The asset folder, absolute and free of links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Keeps what was built from a newer file out of the cache entry of the older one.
    pub fn ensure_unchanged(&self, path: &str) -> Result<(), Error> {
        let disk_path = self.disk_path(path);
        match self.files.get(path) {
            Some(file) if file.stamp == FileStamp::of(&disk_path).ok() => Ok(()),
            _ => Err(Error::refused(&disk_path, "changed during the build; run it again")),
        }
    }

    /// Whether a build of either would give the same game.
    pub fn is_like(&self, other: &Self) -> bool {
        self.stamps().eq(other.stamps())
            && self.deliberately_left_out().eq(other.deliberately_left_out())
            && self.skipped == other.skipped
            && self.settings_file == other.settings_file
            && self.manifest_file == other.manifest_file
    }

    fn stamps(&self) -> impl Iterator<Item = (&String, Option<FileStamp>)> {
        self.files.iter().map(|(path, file)| (path, file.stamp))
    }

    /// Editors' backups and the like come and go all the time.
    fn deliberately_left_out(&self) -> impl Iterator<Item = &String> {
        self.left_out.values().filter(|item| item.cause == Cause::Ignored).map(|item| &item.path)
    }

    fn leave_out_steering_files(&mut self, settings: Option<&Path>) {
        let named = settings.and_then(|file| {
            let file = file.canonicalize().ok()?;
            Some(file.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/"))
        });
        for path in [MANIFEST_FILE_NAME, SETTINGS_FILE_NAME].into_iter().chain(named.as_deref()) {
            if self.files.remove(path).is_some() {
                let item = LeftOut::file(path, Cause::Settings, "it only steers the build".into());
                self.left_out.insert(path.to_owned(), item);
            }
        }
    }
}

fn on_disk(root: &Path, path: &str) -> PathBuf {
    root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR))
}

/// Only a file of exactly this name counts, on every system.
fn read_at_top(dir: &DirSource, name: &str) -> Result<Option<Bytes>, Error> {
    let path = AssetPath::new(name).expect("the names of the steering files are asset paths");
    dir.read(path).doing("read", &dir.root().join(name))
}

fn explain(path: &str, reason: Reason, settings: &Settings) -> (Cause, String) {
    let cause = match reason {
        Reason::Excluded => Cause::Ignored,
        Reason::Output | Reason::Cache => Cause::EarlierOutput,
        _ => Cause::Private,
    };
    match settings.ignore().find(|pattern| cause == Cause::Ignored && pattern.matches(path)) {
        Some(pattern) => (cause, format!("{:?} in {} ignores it", pattern.as_str(), settings.file)),
        None if cause == Cause::Ignored => (cause, "a pattern of --exclude matches it".into()),
        None if reason == Reason::Link => {
            (cause, "it is a symbolic link to something hidden, ignored or cooked".into())
        }
        None => (cause, format!("it is not for players ({reason})")),
    }
}
