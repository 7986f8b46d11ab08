//! Telling a caller which names are looked up.

use std::fmt;
use std::sync::Arc;

use crate::{AssetPath, Vfs};

#[derive(Clone, Default)]
pub(super) struct Observer(Option<Arc<dyn Observe>>);

trait Observe: Fn(&AssetPath) + Send + Sync {}

impl<F: Fn(&AssetPath) + Send + Sync> Observe for F {}

impl Observer {
    #[inline]
    pub(super) fn see(&self, path: &AssetPath) {
        if let Some(observe) = &self.0 {
            observe(path);
        }
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

impl Vfs {
    /// The same layers, with `observe` called before each lookup of a name, whether or not the name
    /// is then found. Hand it to a decoder to learn which side files that uses.
    ///
    /// ```
    /// # use lysa_vfs::{MemorySource, Vfs};
    /// let vfs = Vfs::new(MemorySource::from_files([("map.json", "{}")])?);
    /// let (record, names) = std::sync::mpsc::channel();
    /// let observed = vfs.observed(move |path| drop(record.send(path.to_string())));
    /// observed.read("app://map.json")?;
    /// assert!(observed.read("Map.json").is_err());
    ///
    /// let mut names: Vec<String> = names.try_iter().collect();
    /// names.dedup();
    /// assert_eq!(names, ["map.json", "Map.json"]);
    /// # Ok::<(), lysa_vfs::Error>(())
    /// ```
    #[must_use]
    pub fn observed(&self, observe: impl Fn(&AssetPath) + Send + Sync + 'static) -> Self {
        let earlier = self.observer.clone();
        let both = move |path: &AssetPath| {
            earlier.see(path);
            observe(path);
        };
        Self { layers: self.layers.clone(), observer: Observer(Some(Arc::new(both))) }
    }

    pub(super) fn unobserved(&self) -> Self {
        Self { layers: self.layers.clone(), observer: Observer::default() }
    }
}
