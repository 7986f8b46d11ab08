//! What to ask of a walk, and what it gives.

use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf, DirSource, Skipped};

use super::left_out::LeftOut;
use super::outputs;
use super::pattern::Pattern;
use super::walk::Walk;
use crate::error::{Fault, Result};

/// Which files of a folder ship. The default takes all but those that have a
/// [`Reason`](crate::Reason). A symbolic link is judged by its own path and by its target's.
///
/// ```no_run
/// let mut filter = lysa_pack::Filter::default();
/// filter.exclude.push("concept-art".parse()?);
/// let selected = filter.select(&lysa_vfs::DirSource::new("assets")?)?;
/// println!("{} files; {}", selected.files.len(), selected.left_out);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Files and folders to leave out. These win over `include`.
    pub exclude: Vec<Pattern>,
    /// Files and folders to take although a rule leaves them out. The rules still hold for the
    /// content of a folder: `dlc` does not take `dlc/.env`, but `dlc/**` does. A link to an
    /// excluded file is taken only by its exact path.
    pub include: Vec<Pattern>,
}

/// The outcome of [`Filter::select`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selected {
    /// The files that ship, sorted.
    pub files: Vec<AssetPathBuf>,
    /// Those that do not, by a rule or a pattern.
    pub left_out: LeftOut,
    /// What would ship but cannot, such as a link that leads out of the folder.
    pub skipped: Vec<Skipped>,
    /// The patterns that match nothing.
    pub unmatched: Vec<Pattern>,
}

impl Filter {
    /// Walks `dir`. A folder that a rule leaves out is not entered, unless `include` needs it.
    pub fn select(&self, dir: &DirSource) -> Result<Selected> {
        self.select_under(dir.root(), &[(AssetPath::root(), dir.clone())])
    }

    /// Walks several folders under `root`, each given with its path from there.
    pub(crate) fn select_under(
        &self,
        root: &Path,
        folders: &[(&AssetPath, DirSource)],
    ) -> Result<Selected> {
        let mut walk = Walk::new(root, &self.exclude, &self.include);
        let scan = walk.scan(folders)?;
        let skipped = scan.skipped.into_iter().map(|item| (name_of(&item), item));
        let skipped: Vec<(String, Skipped)> = skipped.collect();

        let seen = || {
            let files = scan.files.iter().map(|file| file.as_str());
            files.chain(skipped.iter().map(|(path, _)| path.as_str()))
        };
        let unmatched = self.exclude.iter().chain(&self.include).filter(|pattern| {
            !seen().any(|path| pattern.matches(path))
                && !walk.left_out.items().any(|folder| pattern.points_into(folder.path))
        });
        let unmatched = unmatched.cloned().collect();

        let mut files = scan.files.clone();
        files.retain(|file| walk.takes(file.as_str(), None));
        walk.leave_out_outputs(&outputs::find(root, &files, &scan.files), &mut files);
        let skipped = skipped.into_iter().filter(|(path, _)| walk.takes(path, None));
        let skipped = skipped.map(|(_, item)| item).collect();
        Ok(Selected { files, left_out: walk.left_out, skipped, unmatched })
    }
}

impl Selected {
    /// One for each of `skipped` and `unmatched`.
    pub fn warnings(&self) -> Vec<Fault> {
        let skipped = self.skipped.iter().map(Fault::left_out);
        let unmatched = self.unmatched.iter().map(|pattern| {
            let anywhere = format!("**/{pattern}")
                .parse::<Pattern>()
                .ok()
                .filter(|anywhere| self.files.iter().any(|file| anywhere.matches(file.as_str())));
            let hint = anywhere.map_or(String::new(), |anywhere| {
                format!("; patterns start at the top of the folder, so you may mean {anywhere}")
            });
            Fault::new(pattern, format_args!("this pattern matches nothing{hint}"))
        });
        skipped.chain(unmatched).collect()
    }
}

fn name_of(skipped: &Skipped) -> String {
    skipped.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
