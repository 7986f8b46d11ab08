//! Every rule that a game's folder is held to before anything is built.

use lysa_diagnostics::{Fault, FaultKind, Severity};
use lysa_pack::Pattern;
use lysa_vfs::names::fold;

use super::{links, names};
use crate::project::{
    ALL_PACKS, MANIFEST_FILE_NAME, Project, SETTINGS_FILE_NAME, advice_for_unmatched,
};
use crate::request::Scope;

pub(crate) fn project(project: &Project<'_>, scope: &Scope, faults: &mut Vec<Fault>) {
    let sources = project.sources;
    let paths: Vec<&str> =
        sources.paths().chain(sources.left_out.keys().map(String::as_str)).collect();
    check_steering_files(project, scope.lazy, faults);
    if project.assets.is_empty() {
        let folder = scope.folder.to_string_lossy();
        faults.push(Fault::warning(FaultKind::NoAssets, &folder, "holds no file to ship"));
    }
    if let Some(manifest) = &project.manifest {
        manifest.check_patterns_match(&paths, faults);
        manifest.check_overlaps(&project.assets, faults);
    }
    check_patterns(project, scope, &paths, faults);
    check_budget_names(project, faults);
    names::check(&project.assets, faults);
    check_skipped(project, faults);
    links::check(project, scope, faults);
}

/// Warns of a file that seems meant to be the manifest or the settings, if there is none.
fn check_steering_files(project: &Project<'_>, lazy: bool, faults: &mut Vec<Fault>) {
    let sources = project.sources;
    for (name, file, kind) in [
        (SETTINGS_FILE_NAME, &sources.settings_file, FaultKind::Settings),
        (MANIFEST_FILE_NAME, &sources.manifest_file, FaultKind::Manifest),
    ] {
        let is_stray = |path: &&str| file.is_none() && fold(names::file_name(path)) == name;
        for stray in sources.paths().filter(is_stray) {
            let fix = format!("make it exactly {name}, at the top of the asset folder");
            faults.push(Fault::warning(kind, stray, "has no effect here").with_fix(fix));
        }
    }
    if lazy && sources.manifest_file.is_none() {
        let message = "there is no such manifest, so the build is eager: one pack, loaded at once";
        let fix = r#"create it; to start with: {"version": 1, "boot": ["**"], "packs": {}}"#;
        faults.push(Fault::warning(FaultKind::Manifest, MANIFEST_FILE_NAME, message).with_fix(fix));
    }
}

/// A pattern that applies to nothing is most likely misspelled.
fn check_patterns(project: &Project<'_>, scope: &Scope, paths: &[&str], faults: &mut Vec<Fault>) {
    let settings = project.settings;
    let is_idle = |pattern: &&Pattern| !paths.iter().any(|path| pattern.matches(path));
    for pattern in project.sources.unmatched.iter().chain(settings.choosers().filter(is_idle)) {
        let file = match &scope.filter {
            filter if filter.include.contains(pattern) => "--include",
            filter if filter.exclude.contains(pattern) => "--exclude",
            _ => &settings.file,
        };
        let message = format!("{:?} matches no file", pattern.as_str());
        let fault = Fault::warning(FaultKind::UnmatchedPattern, file, message);
        // Ignoring a kind of file everywhere is a precaution, which a clean folder does not need.
        let is_precaution =
            pattern.as_str().starts_with("**/") && settings.ignore().any(|it| it == pattern);
        faults.push(match advice_for_unmatched(pattern, str::parse, paths) {
            None if is_precaution => fault.with_severity(Severity::Note),
            None => fault.with_fix("correct it or remove it; patterns start at the asset folder"),
            Some(advice) => fault.with_fix(advice),
        });
    }
}

fn check_budget_names(project: &Project<'_>, faults: &mut Vec<Fault>) {
    // A manifest that cannot be read does not say which packs there are.
    if project.manifest.is_none() && project.sources.manifest_file.is_some() {
        return;
    }
    let (settings, packs) = (project.settings, project.pack_names());
    for name in settings.budget_names().filter(|name| *name != ALL_PACKS && !packs.contains(name)) {
        let message = format!("there is a budget for {name:?}, but no such pack");
        let fix = format!("name one of {}, or \"{ALL_PACKS}\" for all", packs.join(", "));
        faults.push(Fault::error(FaultKind::Settings, &settings.file, message).with_fix(fix));
    }
}

fn check_skipped(project: &Project<'_>, faults: &mut Vec<Fault>) {
    for skipped in &project.sources.skipped {
        let message = format!("cannot be shipped: {}", skipped.reason);
        let cure = skipped.reason.remedy().unwrap_or("mend it");
        let fix = format!("{cure}, or add it to \"ignore\" in {SETTINGS_FILE_NAME}");
        let path = skipped.path.to_string_lossy();
        faults.push(Fault::error(FaultKind::FileName, &path, message).with_fix(fix));
    }
}
