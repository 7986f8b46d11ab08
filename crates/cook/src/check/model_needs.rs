//! Which of the side files that a glTF model names it can do without.

use std::collections::{BTreeSet, HashMap};

use lysa_convert::{Blob, Options};
use lysa_decode::links::Link;

use crate::project::Project;
use crate::request::Scope;

/// Reads a model only when asked about it, which is when one of its links has a fault.
pub(super) struct ModelNeeds<'a> {
    project: &'a Project<'a>,
    scope: &'a Scope,
    /// The fields of each model's needed links. `None` if the model is too broken to tell.
    needed: HashMap<&'a str, Option<BTreeSet<String>>>,
}

impl<'a> ModelNeeds<'a> {
    pub fn new(project: &'a Project<'a>, scope: &'a Scope) -> Self {
        Self { project, scope, needed: HashMap::new() }
    }

    pub fn is_unused(&mut self, model: &'a str, link: &Link) -> bool {
        let needed =
            self.needed.entry(model).or_insert_with(|| read(self.project, self.scope, model));
        needed.as_ref().is_some_and(|needed| !needed.contains(&link.field))
    }
}

fn read(project: &Project<'_>, scope: &Scope, model: &str) -> Option<BTreeSet<String>> {
    let file = Blob::open(project.sources.disk_path(model)).ok()?;
    let (mut converting, mut reading) = (Options::default(), lysa_gltf_import::Options::default());
    project.settings.apply_to_model(model, &mut converting);
    (reading.scene, reading.prefer_extension_images) = (converting.scene, true);
    let mut needed = lysa_gltf_import::needed_links(file.clone(), &reading).ok()?;
    if !project.converts(model, scope) {
        // The game's own reader may take the fallbacks.
        reading.prefer_extension_images = false;
        needed.extend(lysa_gltf_import::needed_links(file, &reading).ok()?);
    }
    Some(needed)
}
