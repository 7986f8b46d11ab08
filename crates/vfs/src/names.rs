//! Names that are almost the same, or that a system refuses: for suggestions, and for packs that
//! must work everywhere.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Counting the slips between two names takes the product of their lengths.
const MAX_MISSPELLED_LEN: usize = 512;

/// The form in which names that Windows or macOS would confuse are equal: lower case, composed.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The candidate that `wanted` most likely misspells: one that differs only by letter case or
/// Unicode form, or else by a slip or two. Ties go to the first in sorted order.
///
/// ```
/// use lysa_vfs::names::near_match;
///
/// assert_eq!(near_match("Hero.PNG", ["hero.png", "zero.png"]), Some("hero.png"));
/// assert_eq!(near_match("heor.png", ["hero.png", "tree.png"]), Some("hero.png"));
/// assert_eq!(near_match("music.ogg", ["hero.png"]), None);
/// ```
pub fn near_match<S: AsRef<str>>(
    wanted: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    let wanted = fold(wanted);
    let wanted_len = wanted.chars().count();
    let allowed = if wanted_len > MAX_MISSPELLED_LEN { 0 } else { (wanted_len / 4).min(2) };
    let scored = candidates.into_iter().filter_map(|candidate| {
        let folded = fold(candidate.as_ref());
        if allowed == 0 {
            return (folded == wanted).then_some((0, candidate));
        }
        let is_near_in_length = folded.chars().count().abs_diff(wanted_len) <= allowed;
        let distance = is_near_in_length.then(|| strsim::osa_distance(&wanted, &folded))?;
        (distance <= allowed).then_some((distance, candidate))
    });
    scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, best)| best)
}

/// Why Windows cannot give a file or a folder this `name`, which is one segment of a path.
///
/// ```
/// use lysa_vfs::names::windows_fault;
///
/// assert_eq!(windows_fault("aux.png"), Some("Windows keeps this name for a device"));
/// assert_eq!(windows_fault("auxiliary.png"), None);
/// ```
pub fn windows_fault(name: &str) -> Option<&'static str> {
    if name.contains(|it| matches!(it, ..' ' | '<' | '>' | ':' | '"' | '\\' | '|' | '?' | '*')) {
        Some(r#"Windows allows no control character and none of <>:"\|?* in a name"#)
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or a space from the end of a name")
    } else {
        is_windows_device(name).then_some("Windows keeps this name for a device")
    }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ');
    let is_any = |word: &str, all: &[&str]| all.iter().any(|it| it.eq_ignore_ascii_case(word));
    let port = stem.strip_suffix(|digit| matches!(digit, '1'..='9' | '¹' | '²' | '³'));
    is_any(stem, &["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"])
        || port.is_some_and(|port| is_any(port, &["COM", "LPT"]))
}

/// Pairs of paths, or of the folders in them, that differ only by letter case or Unicode form, and
/// so cannot both exist on Windows or macOS. The spelling met first comes first in each pair.
///
/// ```
/// let paths = ["UI/a.png", "ui/b.png", "ui/c.png", "x.ogg", "X.ogg"];
/// assert_eq!(lysa_vfs::names::collisions(paths), [("UI", "ui"), ("x.ogg", "X.ogg")]);
/// ```
pub fn collisions<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    // Only siblings are compared, so that a pair of folders is not reported again for each child.
    let mut spellings: HashMap<(&str, String), Vec<&str>> = HashMap::new();
    let mut pairs = Vec::new();
    for path in paths {
        let mut start = 0;
        for segment in path.split('/') {
            let prefix = &path[..start + segment.len()];
            let known = spellings.entry((&path[..start], fold(segment))).or_default();
            if !known.contains(&prefix) {
                pairs.extend(known.first().map(|&first| (first, prefix)));
                known.push(prefix);
            }
            start = prefix.len() + 1;
        }
    }
    pairs
}
