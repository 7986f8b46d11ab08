//! Packs that are fetched while the game runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use async_channel::{Receiver, Sender};
use bevy::prelude::*;
use lysa_lazy_packs::{Error, Packs, Status};

/// Requests the packs of a lazy build and tells how far they have come.
///
/// Loading a file requests its pack too, and waits for it. In any other kind of build, and on loose
/// files, every name is a pack that is ready as soon as it is requested.
#[derive(Resource, Debug)]
pub struct LazyPacks {
    requests: PackRequests,
    statuses: HashMap<String, Status>,
}

/// Triggered when a requested pack's files can be read, even if they already could.
#[derive(Event, Clone, Debug)]
pub struct PackReady {
    /// The pack's name in `asset-packs.json`.
    pub name: String,
}

/// Triggered when a requested pack is unknown, cannot be fetched or is damaged.
#[derive(Event, Clone, Debug)]
pub struct PackFailed {
    /// The name that was requested.
    pub name: String,
    /// The cause, which is also logged.
    pub error: Arc<Error>,
}

impl LazyPacks {
    /// Asks for a pack, which leads to [`PackReady`] or [`PackFailed`]. One that has failed is
    /// fetched again.
    pub fn request(&self, name: impl Into<String>) {
        self.requests.send(name.into(), None);
    }

    /// How far a pack had come at the start of this frame. `progress()` of it fills a loading bar.
    pub fn status(&self, name: &str) -> Status {
        self.statuses.get(name).cloned().unwrap_or(Status::Idle)
    }
}

/// The way to ask for a pack from any thread.
#[derive(Clone, Debug)]
pub struct PackRequests(Sender<(String, Option<Waiter>)>);

/// Is sent the error if the pack fails, and is dropped either way.
type Waiter = Sender<Arc<Error>>;

impl PackRequests {
    pub async fn fetch(&self, name: &str) -> Result<(), Arc<Error>> {
        let (waiter, failure) = async_channel::bounded(1);
        self.send(name.into(), Some(waiter));
        failure.recv().await.map_or(Ok(()), Err)
    }

    fn send(&self, name: String, waiter: Option<Waiter>) {
        // This fails only once the app is gone.
        _ = self.0.try_send((name, waiter));
    }
}

struct Downloads {
    packs: Packs,
    requests: Receiver<(String, Option<Waiter>)>,
    unfinished: BTreeMap<String, Vec<Waiter>>,
}

pub fn install(app: &mut App, packs: Packs) -> PackRequests {
    let (sender, requests) = async_channel::unbounded();
    let names = packs.catalog().into_iter().flat_map(|catalog| catalog.packs());
    let statuses = names.filter_map(|pack| Some((pack.name.clone(), packs.status(&pack.name)?)));
    let sender = PackRequests(sender);
    app.insert_resource(LazyPacks { requests: sender.clone(), statuses: statuses.collect() })
        .insert_non_send(Downloads { packs, requests, unfinished: BTreeMap::new() })
        .add_systems(First, advance);
    sender
}

fn advance(
    mut downloads: NonSendMut<Downloads>,
    mut lazy: ResMut<LazyPacks>,
    mut commands: Commands,
) {
    let Downloads { packs, requests, unfinished } = &mut *downloads;
    while let Ok((name, waiter)) = requests.try_recv() {
        if let Err(unknown) = packs.retry(&name, |(), _| {}) {
            lazy.statuses.insert(name.clone(), Status::Failed(Arc::new(unknown)));
        }
        unfinished.entry(name).or_default().extend(waiter);
    }
    packs.update(&mut ());
    unfinished.retain(|name, waiters| {
        let status = packs.status(name).unwrap_or_else(|| lazy.status(name));
        lazy.statuses.insert(name.clone(), status.clone());
        match status {
            Status::Ready => commands.trigger(PackReady { name: name.clone() }),
            Status::Failed(error) => {
                error!("the pack {name:?} failed: {error}");
                waiters.iter().for_each(|waiter| _ = waiter.try_send(error.clone()));
                commands.trigger(PackFailed { name: name.clone(), error });
            }
            _ => return true,
        }
        false
    });
}
