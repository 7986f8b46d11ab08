//! A handle that stays valid while its asset is replaced.

use std::sync::{Arc, Mutex, Weak};

use crate::sync::lock;

/// An asset that a [`Reloader`](crate::Reloader) keeps in step with its files.
///
/// Clones share the asset, and its files are watched until the last of them is dropped.
#[derive(Debug)]
pub struct Live<T>(Arc<Mutex<Current<T>>>);

#[derive(Debug)]
struct Current<T> {
    value: Arc<T>,
    generation: u64,
}

impl<T> Live<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Current { value: Arc::new(value), generation: 0 })))
    }

    /// The asset as it is now. What this returns is not changed by a later reload.
    pub fn get(&self) -> Arc<T> {
        lock(&self.0).value.clone()
    }

    /// How many times the asset was replaced. When it moves, rebuild whatever was made from the asset.
    pub fn generation(&self) -> u64 {
        lock(&self.0).generation
    }

    pub(crate) fn updater(&self) -> Updater<T> {
        Updater(Arc::downgrade(&self.0))
    }
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The reloader's side of a [`Live`], which does not keep it alive.
pub(crate) struct Updater<T>(Weak<Mutex<Current<T>>>);

impl<T> Updater<T> {
    pub fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn replace(&self, value: T) {
        if let Some(shared) = self.0.upgrade() {
            let mut current = lock(&shared);
            current.generation += 1;
            let _old = std::mem::replace(&mut current.value, Arc::new(value));
            drop(current);
        }
    }
}
