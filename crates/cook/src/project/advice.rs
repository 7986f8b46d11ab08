//! Guessing what a pattern that matches nothing was meant to be.

use lysa_pack::{Pattern, PatternError};
use lysa_vfs::names::fold;

/// What to write in place of `pattern`, which was made by `parse` and matches none of `paths`.
pub(crate) fn advice_for_unmatched(
    pattern: &Pattern,
    parse: fn(&str) -> Result<Pattern, PatternError>,
    paths: &[&str],
) -> Option<String> {
    let text = pattern.as_str();
    let first_match = |variant: &str, spell: fn(&str) -> String| {
        let variant = parse(variant).ok()?;
        paths.iter().find(|path| variant.matches(&spell(path)))
    };
    Some(if let Some(path) = first_match(&fold(text), fold) {
        let rule = "letter case and Unicode form must be exact";
        match parse(&respell(text, path)) {
            Ok(better) if better.matches(path) => format!("write {:?}: {rule}", better.as_str()),
            _ => format!("spell it as in {path}: {rule}"),
        }
    } else if first_match(&format!("{text}/**"), str::to_owned).is_some() {
        format!("write \"{text}/**\" to match the files in that folder")
    } else if first_match(&format!("**/{text}"), str::to_owned).is_some() {
        format!("write \"**/{text}\" to match in every folder, not only at the top")
    } else if text.ends_with(".assets") {
        "patterns name source files: a converted model follows its .gltf or .glb".to_owned()
    } else {
        return None;
    })
}

/// `pattern`, with each of its literal pieces spelled as `path` has it.
fn respell(pattern: &str, path: &str) -> String {
    const BREAKS: [char; 2] = ['/', '.'];
    let respell_piece = |piece: &str| {
        let word = piece.trim_end_matches(BREAKS);
        let found = path.split(BREAKS).find(|found| fold(found) == fold(word));
        format!("{}{}", found.unwrap_or(word), &piece[word.len()..])
    };
    pattern.split_inclusive(BREAKS).map(respell_piece).collect()
}
