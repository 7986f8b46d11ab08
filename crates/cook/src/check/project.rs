//! A game's asset folder, read and checked.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use lysa_lazy_packs::GAME;
use lysa_vfs::SkipReason;
use lysa_vfs::names::fold;

use super::graph::Graph;
use super::manifest::Manifest;
use super::{Check, links, names};
use crate::error::{Doing, Error};
use crate::fault::{Fault, FaultKind};
use crate::settings::Settings;
use crate::sources::Sources;
use crate::{MANIFEST_FILE_NAME, SETTINGS_FILE_NAME};

/// What file managers and Git leave in folders. No game reads them.
const CLUTTER: [&str; 7] =
    [".git", ".gitattributes", ".gitignore", ".gitkeep", ".DS_Store", "Thumbs.db", "desktop.ini"];

/// Away from its own disks, macOS keeps the attributes of `ship.glb` in `._ship.glb`.
pub(crate) const MACOS_SHADOW: &str = "._";

#[derive(Debug)]
pub(crate) struct Project<'a> {
    pub sources: &'a Sources,
    pub settings: Settings,
    pub manifest: Option<Manifest>,
    /// The files that are part of the game, sorted.
    pub assets: Vec<&'a str>,
    /// The others, each with the reason.
    pub ignored: BTreeMap<&'a str, String>,
    pub graph: Graph,
}

impl<'a> Project<'a> {
    pub fn examine(
        sources: &'a Sources,
        check: &Check,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Error> {
        let settings = read_settings(sources, check.settings.as_deref(), faults)?;
        let manifest = read_manifest(sources, check.lazy, faults)?;
        let (mut assets, mut ignored) = (Vec::new(), BTreeMap::new());
        for path in sources.paths() {
            match reason_to_ignore(path, &settings) {
                Some(reason) => drop(ignored.insert(path, reason)),
                None => assets.push(path),
            }
        }
        let graph = Graph::read(sources, &assets, faults);
        let project = Self { sources, settings, manifest, assets, ignored, graph };
        if project.assets.is_empty() {
            let folder = check.folder.to_string_lossy();
            faults.push(Fault::warning(FaultKind::NoAssets, &folder, "holds no file to ship"));
        }
        project.check(check.lazy, faults);
        Ok(project)
    }

    pub fn is_asset(&self, path: &str) -> bool {
        self.assets.binary_search(&path).is_ok()
    }

    pub fn pack_of(&self, path: &str) -> &str {
        self.manifest.as_ref().map_or(GAME, |manifest| manifest.pack_of(path))
    }

    pub fn pack_names(&self) -> Vec<&str> {
        self.manifest.as_ref().map_or(vec![GAME], |manifest| manifest.pack_names().collect())
    }

    fn check(&self, lazy: bool, faults: &mut Vec<Fault>) {
        let paths: Vec<&str> = self.sources.paths().collect();
        if let Some(manifest) = &self.manifest {
            manifest.check_patterns_match(&paths, faults);
            manifest.check_overlaps(&self.assets, faults);
        }
        // A manifest that cannot be read does not say which packs there are.
        if self.manifest.is_some() || !self.sources.contains(MANIFEST_FILE_NAME) {
            self.settings.check(&paths, &self.pack_names(), faults);
        }
        names::check(&self.assets, faults);
        for skipped in &self.sources.skipped {
            let path = skipped.path.to_string_lossy();
            if reason_to_ignore(&path, &self.settings).is_none() {
                let message = format!("cannot be shipped: {}", skipped.reason);
                let cure = match skipped.reason {
                    SkipReason::LinkOutside => "allow it with --follow-links",
                    _ => "mend it",
                };
                let fix = format!("{cure}, or add it to \"ignore\" in {SETTINGS_FILE_NAME}");
                faults.push(Fault::error(FaultKind::FileName, &path, message).with_fix(fix));
            }
        }
        links::check(self, lazy, faults);
    }
}

fn reason_to_ignore(path: &str, settings: &Settings) -> Option<String> {
    if [MANIFEST_FILE_NAME, SETTINGS_FILE_NAME].contains(&path) {
        Some("it only steers the build".to_owned())
    } else if path.split('/').any(|name| CLUTTER.contains(&name) || name.starts_with(MACOS_SHADOW))
    {
        Some("it belongs to Git or a file manager".to_owned())
    } else {
        let pattern = settings.ignored_by(path)?;
        Some(format!("{:?} in {} ignores it", pattern.as_str(), settings.file))
    }
}

fn read_settings(
    sources: &Sources,
    file: Option<&Path>,
    faults: &mut Vec<Fault>,
) -> Result<Settings, Error> {
    let (name, bytes) = match file {
        Some(file) => (file.to_string_lossy(), Some(fs::read(file).doing("read", file)?)),
        None => {
            let bytes = read_at_root(sources, SETTINGS_FILE_NAME, FaultKind::Settings, faults)?;
            (SETTINGS_FILE_NAME.into(), bytes)
        }
    };
    let parse = |bytes: Vec<u8>| Settings::parse(&name, &bytes).map_err(|e| faults.push(e)).ok();
    Ok(bytes.and_then(parse).unwrap_or_default())
}

fn read_manifest(
    sources: &Sources,
    lazy: bool,
    faults: &mut Vec<Fault>,
) -> Result<Option<Manifest>, Error> {
    let bytes = read_at_root(sources, MANIFEST_FILE_NAME, FaultKind::Manifest, faults)?;
    if lazy && bytes.is_none() {
        let message = "there is no such manifest, so the build is eager: one pack, loaded at once";
        let fix = r#"create it; to start with: {"version": 1, "boot": ["**"], "packs": {}}"#;
        faults.push(Fault::warning(FaultKind::Manifest, MANIFEST_FILE_NAME, message).with_fix(fix));
    }
    Ok(bytes.and_then(|bytes| Manifest::parse(&bytes, faults)))
}

/// Reads the file `name` at the top of the folder, or warns of any that seem meant to be it.
fn read_at_root(
    sources: &Sources,
    name: &str,
    kind: FaultKind,
    faults: &mut Vec<Fault>,
) -> Result<Option<Vec<u8>>, Error> {
    if sources.contains(name) {
        let path = sources.disk_path(name);
        return fs::read(&path).map(Some).doing("read", &path);
    }
    for stray in sources.paths().filter(|path| path.rsplit('/').take(1).any(|n| fold(n) == name)) {
        let fix = format!("make it exactly {name}, at the top of the asset folder");
        faults.push(Fault::warning(kind, stray, "has no effect here").with_fix(fix));
    }
    Ok(None)
}
