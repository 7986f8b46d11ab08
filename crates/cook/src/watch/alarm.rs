//! Sleeping until the system says that a file may have changed.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use lysa_diagnostics::Error;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::stop::Stop;

/// How soon a stop is noticed.
const STOP_INTERVAL: Duration = Duration::from_millis(100);

/// Network drives and linked files send no events, so the alarm also rings by itself: after this
/// many times as long as looking at the files takes.
const REST_WITH_EVENTS: u32 = 400;
/// The same where the system has refused to watch.
const REST_WITHOUT_EVENTS: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_secs(1);

pub(super) struct Alarm {
    /// The watcher sends for as long as it lives.
    events: Option<(RecommendedWatcher, Receiver<()>)>,
}

impl Alarm {
    /// `places` are absolute, and need not exist.
    pub fn set(places: Vec<PathBuf>) -> Self {
        Self { events: listen(places).ok() }
    }

    pub fn wait(&self, cost_of_looking: Duration, stop: &Stop) -> Result<(), Error> {
        let rest = if self.events.is_some() { REST_WITH_EVENTS } else { REST_WITHOUT_EVENTS };
        let end = Instant::now() + SHORTEST_REST.max(cost_of_looking * rest);
        while Instant::now() < end {
            stop.check()?;
            match &self.events {
                Some((_, events)) if events.recv_timeout(STOP_INTERVAL).is_ok() => break,
                Some(_) => {}
                None => thread::sleep(STOP_INTERVAL),
            }
        }
        Ok(())
    }
}

fn listen(mut places: Vec<PathBuf>) -> notify::Result<(RecommendedWatcher, Receiver<()>)> {
    // Sorted, so that a folder's watch stands for all that lies inside it.
    places.sort();
    places.dedup_by(|inner, outer| inner.starts_with(outer));

    let (sender, receiver) = mpsc::sync_channel(1);
    let watched = places.clone();
    let is_ours = move |path: &PathBuf| watched.iter().any(|place| path.starts_with(place));
    let ring = move |event: notify::Result<Event>| match event {
        Ok(event) if !event.need_rescan() && !event.paths.iter().any(&is_ours) => {}
        // One that is waiting already says as much.
        _ => drop(sender.try_send(())),
    };
    // Without reads, which every build and the running game would cause.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(ring, config)?;
    for place in &places {
        // Only the folder above sees a place being replaced, or coming back.
        if let Some(parent) = place.parent().filter(|parent| parent.is_dir()) {
            watcher.watch(parent, RecursiveMode::NonRecursive)?;
        }
        if place.is_dir() {
            watcher.watch(place, RecursiveMode::Recursive)?;
        }
    }
    Ok((watcher, receiver))
}
