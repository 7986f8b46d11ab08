//! The sources, with what their manifest and their links say.

use lysa_diagnostics::Fault;
use lysa_lazy_packs::GAME;

use super::graph::Graph;
use super::manifest::Manifest;
use super::settings::Settings;
use super::sources::Sources;
use crate::request::Scope;

#[derive(Debug)]
pub(crate) struct Project<'a> {
    pub sources: &'a Sources,
    pub settings: &'a Settings,
    pub manifest: Option<Manifest>,
    /// The files that are part of the game, sorted.
    pub assets: Vec<&'a str>,
    pub graph: Graph,
}

impl<'a> Project<'a> {
    /// Adds a fault for whatever cannot be read, and goes on without it.
    pub fn read(sources: &'a Sources, faults: &mut Vec<Fault>) -> Self {
        faults.extend(sources.settings_faults.iter().cloned());
        let manifest = sources.manifest_file.as_ref().and_then(|it| Manifest::parse(it, faults));
        let assets: Vec<&str> = sources.paths().collect();
        let graph = Graph::read(sources, &assets, faults);
        Self { sources, settings: &sources.settings, manifest, assets, graph }
    }

    /// Whether this glTF file ships as `.assets`.
    pub fn converts(&self, model: &str, scope: &Scope) -> bool {
        scope.convert && !is_in_bundle(model) && self.settings.converts(model)
    }

    pub fn pack_of(&self, path: &str) -> &str {
        self.manifest.as_ref().map_or(GAME, |manifest| manifest.pack_of(path))
    }

    pub fn pack_names(&self) -> Vec<&str> {
        self.manifest.as_ref().map_or(vec![GAME], |manifest| manifest.pack_names().collect())
    }
}

/// A Tellusim bundle is a folder named `*.asset`, whose meta file names its files as they are.
pub(crate) fn is_in_bundle(path: &str) -> bool {
    path.to_ascii_lowercase().contains(".asset/")
}
