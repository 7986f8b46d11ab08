//! `asset-packs.json`: which pack each file belongs to.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use lysa_diagnostics::{Fault, FaultKind, counted, some_of};
use lysa_lazy_packs::{BOOT, GAME, PackInfo};
use lysa_pack::Pattern;
use lysa_vfs::names::windows_fault;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::advice::advice_for_unmatched;
use super::config::{self, MANIFEST_FILE_NAME as FILE};

#[derive(Debug)]
pub(crate) struct Manifest {
    /// `boot` first, then the manifest's own packs in its order. `game` has no patterns.
    packs: Vec<(String, Vec<Pattern>)>,
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    boot: Vec<String>,
    #[serde(default, deserialize_with = "members_in_order")]
    packs: Vec<(String, Vec<String>)>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// A pack's name and one of its patterns.
type Claim<'a> = (&'a str, &'a str);

impl Manifest {
    /// Gives whatever is sound in the manifest, so that the other checks can go on.
    pub fn parse(bytes: &[u8], faults: &mut Vec<Fault>) -> Option<Self> {
        let document: Document = config::parse(bytes)
            .map_err(|problem| faults.push(Fault::error(FaultKind::Manifest, FILE, problem)))
            .ok()?;
        for key in document.others.keys().filter(|key| !["version", "$schema"].contains(&&***key)) {
            let message =
                format!("{key:?} means nothing here; the keys are version, boot and packs");
            faults.push(Fault::warning(FaultKind::Manifest, FILE, message));
        }
        let mut names = HashSet::new();
        for (name, _) in &document.packs {
            faults.extend(check_name(name, names.insert(name)));
        }

        let mut packs = Vec::new();
        for (name, texts) in [(BOOT.to_owned(), document.boot)].into_iter().chain(document.packs) {
            let mut patterns = Vec::new();
            for text in texts {
                match Pattern::exact(&text) {
                    Ok(pattern) => patterns.push(pattern),
                    Err(error) => {
                        let message = format!("in {name}, {error}");
                        faults.push(Fault::error(FaultKind::Manifest, FILE, message));
                    }
                }
            }
            packs.push((name, patterns));
        }
        packs.push((GAME.to_owned(), Vec::new()));
        Some(Self { packs })
    }

    pub fn pack_names(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().map(|(name, _)| name.as_str())
    }

    /// The first pack that claims `path`. [`Self::check_overlaps`] reports any other.
    pub fn pack_of(&self, path: &str) -> &str {
        self.claims(path).next().map_or(GAME, |(pack, _)| pack)
    }

    /// The first pattern of each pack that matches `path`. One pack's patterns may overlap.
    fn claims(&self, path: &str) -> impl Iterator<Item = Claim<'_>> {
        self.packs.iter().filter_map(move |(name, patterns)| {
            let pattern = patterns.iter().find(|pattern| pattern.matches(path))?;
            Some((name.as_str(), pattern.as_str()))
        })
    }

    pub fn check_overlaps(&self, paths: &[&str], faults: &mut Vec<Fault>) {
        let mut overlaps: BTreeMap<(Claim, Claim), Vec<&str>> = BTreeMap::new();
        for path in paths {
            let mut claims = self.claims(path);
            let Some(first) = claims.next() else { continue };
            claims.for_each(|other| overlaps.entry((first, other)).or_default().push(path));
        }
        for (((pack, pattern), (other_pack, other_pattern)), shared) in overlaps {
            let message = format!(
                "{pattern:?} in {pack} and {other_pattern:?} in {other_pack} overlap on {}: {}",
                counted(shared.len(), "file"),
                some_of(&shared, 3),
            );
            let fix = "remove or narrow one of the two patterns; a file can be in one pack only";
            faults.push(Fault::error(FaultKind::Overlap, FILE, message).with_fix(fix));
        }
    }

    pub fn check_patterns_match(&self, paths: &[&str], faults: &mut Vec<Fault>) {
        for (name, patterns) in &self.packs {
            for pattern in patterns.iter().filter(|p| !paths.iter().any(|path| p.matches(path))) {
                let message = format!("{:?} in {name} matches no file", pattern.as_str());
                let fault = Fault::error(FaultKind::UnmatchedPattern, FILE, message);
                let advice = advice_for_unmatched(pattern, Pattern::exact, paths);
                let rule = match pattern.as_str().contains(['?', '[', '{', '!']) {
                    true => "only * and ** are wildcards; write a pattern for each alternative",
                    false => "correct it or remove it; patterns start at the asset folder",
                };
                faults.push(fault.with_fix(advice.as_deref().unwrap_or(rule)));
            }
        }
    }
}

fn check_name(name: &str, is_first_use: bool) -> Option<Fault> {
    let (problem, fix) = if [BOOT, GAME].contains(&name) {
        (
            "is reserved",
            "rename it: boot has its own list, and game takes every unmatched file".into(),
        )
    } else if !PackInfo::is_valid_name(name) {
        let rule = format!("use 1 to {} of a-z, 0-9, - and _", PackInfo::MAX_NAME_LENGTH);
        let tidy = name.to_lowercase().replace([' ', '.', '/'], "-");
        let usable = PackInfo::is_valid_name(&tidy) && ![BOOT, GAME].contains(&tidy.as_str());
        ("is not allowed", if usable { format!("{rule}, as in {tidy:?}") } else { rule })
    } else if !is_first_use {
        ("is used twice", "merge the two lists of patterns".into())
    } else {
        let message = format!("the pack {name:?} cannot be a file: {}", windows_fault(name)?);
        return Some(Fault::warning(FaultKind::PackName, FILE, message).with_fix("rename it"));
    };
    let message = format!("the pack name {name:?} {problem}");
    Some(Fault::error(FaultKind::PackName, FILE, message).with_fix(fix))
}

/// Reads an object as a list, since a map would keep only the last of two packs of one name.
fn members_in_order<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<(String, Vec<String>)>, D::Error> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, Vec<String>)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of pack names, each with a list of patterns")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Members)
}
