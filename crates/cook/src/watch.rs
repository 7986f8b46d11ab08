//! Builds again whenever the sources change.

use std::path::PathBuf;

use crate::build::build;
use crate::output::Workshop;
use crate::places::Places;
use crate::sources::{Sources, Stamp};
use crate::{Cook, Error, Report};

/// Keeps a build fresh. Made by [`Cook::watch`]; call [`poll`](Self::poll) a few times a second.
///
/// Only what a change reaches is built again: saving an image converts the models that link to it.
/// After a failure, the last good output stays and the next change is tried.
#[derive(Debug)]
pub struct Watch {
    cook: Cook,
    places: Places,
    /// Holds the cache, if the cook names none.
    workshop: Workshop,
    /// The inputs outside the asset folder.
    others: Vec<PathBuf>,
    built: Option<Snapshot>,
    /// What the previous poll saw, if that was new.
    unsettled: Option<Snapshot>,
}

#[derive(Debug, PartialEq)]
struct Snapshot {
    /// `None` if the folder could not be listed.
    sources: Option<Sources>,
    others: Vec<Stamp>,
}

impl Watch {
    pub(crate) fn new(cook: Cook, places: Places, workshop: Workshop) -> Self {
        let others = cook.outside_inputs();
        Self { cook, places, workshop, others, built: None, unsettled: None }
    }

    /// Builds on the first call, and then once a change has stood still from one call to the next,
    /// so that a file is not taken while it is being saved. `None` if there was nothing to do.
    pub fn poll(&mut self) -> Option<Result<Report, Error>> {
        let (sources, failure) = match self.places.scan() {
            Ok(sources) => (Some(sources), None),
            Err(error) => (None, Some(error)),
        };
        let mut now = Snapshot { sources, others: self.stamp_others() };
        let before = self.unsettled.take();
        if self.built.as_ref() == Some(&now) {
            return None;
        }
        if self.built.is_some() && before.as_ref() != Some(&now) {
            self.unsettled = Some(now);
            return None;
        }
        self.others = self.cook.outside_inputs();
        now.others = self.stamp_others();
        match &self.built.insert(now).sources {
            Some(sources) => Some(build(&self.cook, &self.places, &self.workshop, sources)),
            None => failure.map(Err),
        }
    }

    fn stamp_others(&self) -> Vec<Stamp> {
        self.others.iter().map(|path| Stamp::of(path)).collect()
    }
}
