//! The file lists that `rpack_builder` reads: one path a line.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use lysa_vfs::{AssetPath, AssetPathBuf, DirSource, text};

use crate::{Error, Fault, Result};

/// One path of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The line's number, from 1.
    pub number: usize,
    /// The path, with `/` for `\` and otherwise as written: spaces and `./` are part of it.
    pub path: String,
}

/// Reads a list file, which may be empty. See [`parse`] for the rules.
pub fn read(file: impl AsRef<Path>) -> Result<Vec<Line>> {
    let file = file.as_ref();
    fs::read(file).and_then(|bytes| parse(&bytes)).map_err(|cause| Error::read(file, cause))
}

/// Parses a list in UTF-8 or UTF-16, with or without a byte-order mark, with any system's line
/// ends and separators. Empty lines and lines that start with `#` are skipped.
///
/// ```
/// let lines = lysa_pack::list::parse(b"\xef\xbb\xbf# Scripts\r\nlib\\main.lua\r\n")?;
/// assert_eq!((lines[0].number, lines[0].path.as_str()), (2, "lib/main.lua"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn parse(bytes: &[u8]) -> io::Result<Vec<Line>> {
    let marked = mark_bare_utf16(bytes);
    let text = text::decode(marked.as_deref().unwrap_or(bytes))
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    // Lists joined with `cat` have a byte-order mark at the start of each part.
    let lines = text.split(line_end).map(|line| line.trim_start_matches('\u{feff}'));
    let numbered = lines.map(|line| line.strip_suffix('\r').unwrap_or(line)).zip(1..);
    let paths = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    Ok(paths.map(|(line, number)| Line { number, path: line.replace('\\', "/") }).collect())
}

/// `cmd /u` writes UTF-16 without a mark. No path holds a NUL, so the first character tells.
fn mark_bare_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    match bytes {
        [1..=255, 0, ..] => Some([&[0xff, 0xfe], bytes].concat()),
        [0, 1..=255, ..] => Some([&[0xfe, 0xff], bytes].concat()),
        _ => None,
    }
}

/// Which files [`generate`] lists. The default is that of Lysa's `gen_pack_list.py`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The folders to walk; the root stands for all. A missing one is passed over.
    pub folders: Vec<AssetPathBuf>,
    /// The extensions to take, without the dot and in either case; `None` takes every file.
    pub extensions: Option<Vec<String>>,
    /// Whether to follow symbolic links that lead out of a walked folder.
    pub follow_links: bool,
}

impl Default for Selection {
    fn default() -> Self {
        let folders = ["lib", "shaders", "res"].into_iter().flat_map(AssetPathBuf::new).collect();
        let extensions = ["lua", "spv", "dxil", "jpg", "png", "json", "ttf", "assets"];
        Self { folders, extensions: Some(extensions.map(String::from).into()), follow_links: false }
    }
}

impl Selection {
    fn takes(&self, file: &AssetPath) -> bool {
        self.extensions
            .as_ref()
            .is_none_or(|all| all.iter().any(|wanted| file.has_extension(wanted)))
    }
}

/// The outcome of [`generate`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// The lines of the list, sorted.
    pub paths: Vec<AssetPathBuf>,
    /// The files in the walked folders that have another extension, sorted.
    pub unselected: Vec<AssetPathBuf>,
    /// What cannot be listed.
    pub warnings: Vec<Fault>,
}

/// Makes the list of the files under `root` that `selection` takes.
pub fn generate(root: impl AsRef<Path>, selection: &Selection) -> Result<Generated> {
    let root = DirSource::new(root)?;
    let mut generated = Generated::default();
    let mut files = BTreeSet::new();
    for folder in &selection.folders {
        let disk_path = folder.to_disk_path(root.root());
        if !disk_path.is_dir() {
            continue;
        }
        let scan = DirSource::new(disk_path)?.follow_links(selection.follow_links).scan()?;
        files.extend(scan.files.iter().flat_map(|file| folder.join(file)));
        generated
            .warnings
            .extend(scan.skipped.iter().map(|skipped| Fault::left_out(folder, skipped)));
    }
    for file in files {
        if !selection.takes(&file) {
            generated.unselected.push(file);
        } else if file.as_str().starts_with('#') || file.as_str().contains(['\n', '\r']) {
            let message = "left out, as a list cannot hold a line break or a leading #";
            generated.warnings.push(Fault::new(file, message));
        } else {
            generated.paths.push(file);
        }
    }
    Ok(generated)
}
