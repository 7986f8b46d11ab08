//! The walk itself.

use std::collections::HashMap;
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf, DirSource, Kind, Scan, Skipped};

use super::left_out::LeftOut;
use super::outputs;
use super::pattern::Pattern;
use super::reason::Reason;
use crate::error::{Fault, Result};

/// Which files of a folder ship. The default takes all but those that have a [`Reason`].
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
    /// content of a folder: `dlc` does not take `dlc/.env`, but `dlc/**` does.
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
        let mut walk =
            Walk { filter: self, ruled_out: HashMap::new(), left_out: LeftOut::default() };
        let scan = walk.scan(root, folders)?;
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
        let outputs = outputs::find(root, &files, &scan.files);
        files.retain(|file| {
            !outputs.contains(file) || walk.takes(file.as_str(), Some(Reason::Output))
        });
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

struct Walk<'a> {
    filter: &'a Filter,
    /// The folders that are entered only to look for what `include` names.
    ruled_out: HashMap<String, Reason>,
    left_out: LeftOut,
}

impl Walk<'_> {
    fn scan(&mut self, root: &Path, folders: &[(&AssetPath, DirSource)]) -> Result<Scan> {
        let mut all = Scan::default();
        for (top, dir) in folders {
            let scan = dir.scan_entering(|folder| {
                top.join(folder).is_ok_and(|folder| self.enters(&folder, root))
            })?;
            all.files.extend(scan.files.iter().flat_map(|file| top.join(file)));
            all.skipped.extend(scan.skipped.into_iter().map(|mut item| {
                item.path = Path::new(top.as_str()).join(item.path);
                item
            }));
        }
        all.files.sort_unstable();
        all.files.dedup();
        Ok(all)
    }

    fn enters(&mut self, folder: &AssetPath, root: &Path) -> bool {
        let path = folder.as_str();
        let Some(reason) =
            self.rule_against(path, outputs::marked_folder(&folder.to_disk_path(root)))
        else {
            return true;
        };
        let is_needed = self.filter.include.iter().any(|pattern| pattern.may_match_under(path));
        if is_needed {
            self.ruled_out.insert(path.into(), reason);
        } else {
            self.left_out.insert(path, Kind::Directory, reason);
        }
        is_needed
    }

    fn takes(&mut self, file: &str, by_content: Option<Reason>) -> bool {
        let is_excluded = self.filter.exclude.iter().any(|pattern| pattern.matches(file));
        let reason =
            if is_excluded { Some(Reason::Excluded) } else { self.rule_against(file, by_content) };
        reason.map(|reason| self.left_out.insert(file, Kind::File, reason)).is_none()
    }

    fn rule_against(&self, path: &str, by_content: Option<Reason>) -> Option<Reason> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let inherited = self.ruled_out.get(folder).copied();
        let reason = inherited.or(by_content).or_else(|| Reason::of_name(name));
        reason.filter(|_| !self.filter.include.iter().any(|pattern| pattern.names(path)))
    }
}

fn name_of(skipped: &Skipped) -> String {
    skipped.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
