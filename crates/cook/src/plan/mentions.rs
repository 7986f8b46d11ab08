//! Finds the files that a game's own text names, in formats that we cannot parse.
//!
//! A mention is a run of text that ends as some asset's path does, such as `res://art/icon.png`.
//! It means the asset that it leads to from its own file or from the top. Failing that, it means
//! all that share the most names with it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use lysa_vfs::AssetPath;
use lysa_vfs::names::fold;
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use crate::check::file_name;
use crate::project::Project;

/// A file is text if it has no NUL this near its start.
const SNIFFED_LEN: u64 = 4096;
/// Room for the longest path of a pack, with every byte escaped.
const MAX_MENTION_LEN: usize = 3 * lysa_rpack::MAX_PATH_LEN;

/// Those of `wanted`, and their namesakes, that any text file among `shipped` names.
pub(super) fn named_in_text<'a>(
    project: &Project<'a>,
    wanted: impl Iterator<Item = &'a str>,
    shipped: Vec<&str>,
) -> BTreeSet<&'a str> {
    let index = Index::new(&project.assets, wanted);
    if index.endings.is_empty() {
        return BTreeSet::new();
    }
    // A file that cannot be read is reported when it is packed.
    let found = shipped.par_iter().filter_map(|owner| {
        Some(index.named_in(owner, &read_text(&project.sources.disk_path(owner)).ok()??))
    });
    found.flatten_iter().collect()
}

struct Index<'a> {
    /// The assets by each folded tail of their paths: `b/c.png` and `c.png` for `a/b/c.png`.
    by_tail: HashMap<String, Vec<&'a str>>,
    by_path: HashMap<String, &'a str>,
    /// What to search for: `.png`, or the whole of a name without an extension.
    endings: HashSet<String>,
}

impl<'a> Index<'a> {
    fn new(assets: &[&'a str], wanted: impl Iterator<Item = &'a str>) -> Self {
        let names: HashSet<String> = wanted.map(|path| fold(file_name(path))).collect();
        let (mut by_tail, mut by_path) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for &asset in assets.iter().filter(|path| names.contains(&fold(file_name(path)))) {
            let path = fold(asset);
            for start in path.match_indices('/').map(|(slash, _)| slash + 1).chain([0]) {
                by_tail.entry(path[start..].to_owned()).or_default().push(asset);
            }
            by_path.insert(path, asset);
        }
        let ending = |name: &String| name[name.rfind('.').unwrap_or(0)..].to_owned();
        Self { by_tail, by_path, endings: names.iter().map(ending).collect() }
    }

    fn named_in(&self, owner: &str, text: &str) -> HashSet<&'a str> {
        let text = fold(text);
        let ends = (self.endings.iter())
            .flat_map(|ending| text.match_indices(ending).map(|(at, found)| at + found.len()))
            .filter(|&end| !text[end..].starts_with(is_in_name));
        let mut tails = HashSet::new();
        let mut named = HashSet::new();
        for mention in ends.map(|end| mention_before(&text[..end])) {
            let Some(tail) = self.longest_tail(&mention) else { continue };
            let exact = self.exact_targets(owner, &mention, tail);
            if exact.is_empty() {
                tails.insert(tail);
            }
            named.extend(exact);
        }
        named.extend(tails.into_iter().flat_map(|tail| &self.by_tail[tail]));
        named
    }

    fn longest_tail(&self, mention: &str) -> Option<&str> {
        let breaks = mention.match_indices(|c| !is_in_name(c) && c != '.');
        let mut starts = [0].into_iter().chain(breaks.map(|(at, found)| at + found.len()));
        starts.find_map(|start| Some(self.by_tail.get_key_value(&mention[start..])?.0.as_str()))
    }

    /// What the mention leads to as a relative link, and as a path from the top.
    fn exact_targets(&self, owner: &str, mention: &str, tail: &str) -> Vec<&'a str> {
        let before = &mention[..mention.len() - tail.len()];
        let link = &mention[before.trim_end_matches(|c| is_in_name(c) || "./".contains(c)).len()..];
        let relative = AssetPath::new(owner).and_then(|owner| owner.resolve(link));
        let paths = relative.map(|path| fold(path.as_str())).into_iter().chain([link.to_owned()]);
        paths.filter_map(|path| self.by_path.get(&path).copied()).collect()
    }
}

/// The end of `text` back to a quote or a line break, without the escapes of JSON, XML or URLs.
fn mention_before(text: &str) -> String {
    let window = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_MENTION_LEN))..];
    let written = window.rsplit(['"', '\n']).next().unwrap_or(window);
    // `art\new.png` is a Windows path, unless it has an escape that only JSON would write.
    let unescaped = (written.contains("\\u").then(|| format!("\"{written}\"")))
        .and_then(|json| serde_json::from_str::<String>(&json).ok());
    let plain = html_escape::decode_html_entities(unescaped.as_deref().unwrap_or(written));
    fold(&percent_decode_str(&plain).decode_utf8_lossy()).replace('\\', "/").replace("//", "/")
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_-".contains(character)
}

fn read_text(path: &Path) -> io::Result<Option<String>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(SNIFFED_LEN).read_to_end(&mut bytes)?;
    if UTF_8.decode(&bytes).0.contains('\0') {
        return Ok(None);
    }
    file.read_to_end(&mut bytes)?;
    Ok(Some(UTF_8.decode(&bytes).0.into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ASSETS: [&str; 5] =
        ["models/cat/fur.png", "models/dog/fur.png", "models/my clé.png", "ui/fur.png", "ui/x.png"];

    #[test]
    fn a_mention_means_the_assets_that_it_fits_best() {
        let index = Index::new(&ASSETS, ASSETS[..3].iter().copied());
        for (owner, text, expected) in [
            ("a.lua", "load('models/cat/fur.png')", &[0][..]),
            ("a.tres", r#"path="res://old/dog/fur.png" id="1""#, &[1]),
            ("a.json", r#"["models\/cat\/fur.png", "Dog\\Fur.PNG"]"#, &[0, 1]),
            ("a.ini", r"icon=models\dog\fur.png", &[1]),
            ("a.json", r#"{"a": "my cl\u00e9.png"}"#, &[2]),
            ("a.css", "url(my%20cl%C3%A9.png?v=2)", &[2]),
            ("a.xml", "<a>my cl&#233;.png</a>", &[2]),
            ("a.yaml", "icon: my cle\u{301}.png", &[2]),
            ("a.csv", "1,fur.png,2", &[0, 1, 3]),
            ("ui/a.txt", "fur.png", &[3]),
            ("models/cat/a.mtl", "map_Kd ../dog/fur.png", &[1]),
            ("a.txt", "sulfur.png old_fur.png v2.fur.png fur.pngx x.png", &[]),
        ] {
            let expected: HashSet<&str> = expected.iter().map(|&at| ASSETS[at]).collect();
            assert_eq!(index.named_in(owner, text), expected, "{text}");
        }
    }
}
