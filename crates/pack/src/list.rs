//! The file lists that `rpack_builder` reads: one path a line.

use std::path::Path;
use std::{fs, io};

use lysa_vfs::{AssetPath, AssetPathBuf, DirSource, text};

use crate::error::{Error, Fault, Result};
use crate::select::{Filter, LeftOut};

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

/// Parses a list in UTF-8, or in UTF-16 with a byte-order mark, with any system's line
/// ends and separators. Empty lines and lines that start with `#` are skipped.
///
/// ```
/// let lines = lysa_pack::list::parse(b"\xef\xbb\xbf# Scripts\r\nlib\\main.lua\r\n")?;
/// assert_eq!((lines[0].number, lines[0].path.as_str()), (2, "lib/main.lua"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn parse(bytes: &[u8]) -> io::Result<Vec<Line>> {
    let text =
        text::decode(bytes).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
    if text.contains('\0') {
        let message = "it holds a NUL, as UTF-16 without a byte-order mark does; save it as UTF-8";
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    // Lists joined with `cat` have a byte-order mark at the start of each part.
    let lines = text.split(line_end).map(|line| line.trim_start_matches('\u{feff}'));
    let numbered = lines.map(|line| line.strip_suffix('\r').unwrap_or(line)).zip(1..);
    let paths = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    Ok(paths.map(|(line, number)| Line { number, path: line.replace('\\', "/") }).collect())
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
    /// What to leave out besides; its patterns start at the root, not at each folder.
    pub filter: Filter,
}

impl Default for Selection {
    fn default() -> Self {
        let folders = ["lib", "shaders", "res"].into_iter().flat_map(AssetPathBuf::new).collect();
        let extensions = ["lua", "spv", "dxil", "jpg", "png", "json", "ttf", "assets"];
        let extensions = Some(extensions.map(String::from).into());
        Self { folders, extensions, follow_links: false, filter: Filter::default() }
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
    /// What the filter left out.
    pub left_out: LeftOut,
    /// What cannot be listed, and patterns that match nothing.
    pub warnings: Vec<Fault>,
}

/// Makes the list of the files under `root` that `selection` takes.
pub fn generate(root: impl AsRef<Path>, selection: &Selection) -> Result<Generated> {
    let root = DirSource::new(root)?;
    let mut folders = Vec::new();
    for folder in &selection.folders {
        let disk_path = folder.to_disk_path(root.root());
        if disk_path.is_dir() {
            let dir = DirSource::new(disk_path)?.follow_links(selection.follow_links);
            folders.push((&**folder, dir));
        }
    }
    let selected = selection.filter.select_under(root.root(), &folders)?;
    let warnings = selected.warnings();
    let mut generated = Generated { left_out: selected.left_out, warnings, ..Generated::default() };
    for file in selected.files {
        if !selection.takes(&file) {
            generated.unselected.push(file);
        } else if file.as_str().starts_with('#') || file.as_str().contains(char::is_control) {
            let message = "left out, as a list cannot hold a control character or a leading #";
            generated.warnings.push(Fault::new(file, message));
        } else {
            generated.paths.push(file);
        }
    }
    Ok(generated)
}
