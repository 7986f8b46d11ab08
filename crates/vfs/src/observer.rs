//! Telling a caller which names are looked up.

use std::fmt;
use std::sync::Arc;

use crate::path::AssetPath;

#[derive(Clone, Default)]
pub(crate) struct Observer(Option<Arc<dyn Observe>>);

trait Observe: Fn(&AssetPath) + Send + Sync {}

impl<F: Fn(&AssetPath) + Send + Sync> Observe for F {}

impl Observer {
    /// This observer, and after it `observe`.
    pub(crate) fn and(&self, observe: impl Fn(&AssetPath) + Send + Sync + 'static) -> Self {
        let earlier = self.clone();
        Self(Some(Arc::new(move |path: &AssetPath| {
            earlier.see(path);
            observe(path);
        })))
    }

    #[inline]
    pub(crate) fn see(&self, path: &AssetPath) {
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
