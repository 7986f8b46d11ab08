//! Telling Bevy which loose files and folders have changed.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use async_channel::Sender;
use bevy::asset::io::{AssetSourceEvent, AssetWatcher};
use bevy::log::warn;
use lysa_loader::Watcher;
use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};

use crate::model::{COOKED_EXTENSION, SOURCE_EXTENSIONS};

const INTERVAL: Duration = Duration::from_millis(250);

type Children = BTreeSet<AssetPathBuf>;

/// Follows the names that Bevy has asked for.
#[derive(Clone)]
pub struct Watch(Arc<Followed>);

struct Followed {
    vfs: Vfs,
    files: Watcher,
    folders: Mutex<HashMap<AssetPathBuf, Children>>,
}

/// The thread ends when Bevy stops listening, so there is nothing to hold.
struct Polling;

impl AssetWatcher for Polling {}

impl Watch {
    pub fn new(vfs: &Vfs) -> Self {
        let (files, folders) = (Watcher::manual(vfs.clone()), Mutex::default());
        Self(Arc::new(Followed { vfs: vfs.clone(), files, folders }))
    }

    pub fn start(&self, events: Sender<AssetSourceEvent>) -> Option<Box<dyn AssetWatcher>> {
        let watch = self.clone();
        let poll = move || {
            while !events.is_closed() {
                watch.changes().into_iter().for_each(|event| _ = events.try_send(event));
                thread::sleep(INTERVAL);
            }
        };
        let thread = thread::Builder::new().name("asset watcher".into()).spawn(poll);
        thread.inspect_err(|error| warn!("assets will not reload: {error}")).ok()?;
        Some(Box::new(Polling))
    }

    pub fn add_file(&self, name: &AssetPath) {
        // Only an invalid name is refused.
        _ = self.0.files.add(name.as_str());
    }

    pub fn add_folder(&self, name: AssetPathBuf, children: Children) {
        self.folders().insert(name, children);
    }

    fn changes(&self) -> Vec<AssetSourceEvent> {
        self.0.files.scan();
        let changed = self.0.files.take_changed();
        let paths: BTreeSet<_> = changed.iter().flat_map(|name| served_by(name.as_ref())).collect();
        // Also for a deleted file: Bevy does not reload after `RemovedAsset`, and a lower layer may
        // hold the name.
        let mut events: Vec<_> = paths.into_iter().map(AssetSourceEvent::ModifiedAsset).collect();
        for (folder, known) in self.folders().iter_mut() {
            let children = assets_in(&self.0.vfs, folder).unwrap_or_default();
            let path = |child: &AssetPathBuf| PathBuf::from(child.as_str());
            events.extend(children.difference(known).map(path).map(AssetSourceEvent::AddedAsset));
            events
                .extend(known.difference(&children).map(path).map(AssetSourceEvent::RemovedAsset));
            *known = children;
        }
        events
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<AssetPathBuf, Children>> {
        self.0.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The paths under which a game may have loaded a file.
fn served_by(file: &Path) -> Vec<PathBuf> {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("meta") => vec![file.with_extension("")],
        Some(COOKED_EXTENSION) => {
            let sources = SOURCE_EXTENSIONS.iter().map(|extension| file.with_extension(extension));
            sources.chain([file.into()]).collect()
        }
        _ => vec![file.into()],
    }
}

/// A folder's children but for `.meta` and hidden files, as Bevy lists a folder on disk.
pub fn assets_in(vfs: &Vfs, folder: &AssetPath) -> lysa_vfs::Result<Children> {
    let children = vfs.list(folder)?.into_iter().map(|entry| entry.path);
    Ok(children.filter(|c| !c.has_extension("meta") && !c.file_name().starts_with('.')).collect())
}
