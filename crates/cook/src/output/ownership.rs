//! Telling a folder that an earlier build wrote from one that holds somebody's files.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use lysa_diagnostics::{Doing, Error, some_of};
use lysa_lazy_packs::{Catalog, EAGER_FILE_NAME, PackInfo, WASM_READER_FILE_NAME};
use lysa_pack::Reason;
use lysa_pack::marks::{LOOSE_LIST, PAGE_BLOCK};
use lysa_replace::Kind;

/// The files of an output folder that may be replaced.
#[derive(Debug, Default)]
pub(crate) struct Previous {
    /// Those that a build wrote.
    pub cooked: BTreeSet<String>,
    /// Others at its top, such as `.gitignore`, which the next output keeps.
    pub hidden: Vec<String>,
    /// The folders of a loose build whose files were deleted. Each ends in `/`.
    pub empty_folders: Vec<String>,
}

impl Previous {
    /// `folder` may be absent. Fails if it holds anything else, a file manager's clutter aside.
    pub fn list(folder: &Path) -> Result<Self, Error> {
        let mut found = Listing::default();
        match found.add_folder(folder, "") {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            listed => listed.doing("list the output folder", folder)?,
        }
        let listed = listed_files(folder);
        let (hidden, files): (Vec<_>, Vec<_>) = found.files.into_iter().partition(|name| {
            !listed.contains(name) && !name.contains('/') && Reason::of_name(name).is_some()
        });
        let is_cooked = |name: &String| match name.as_str() {
            _ if listed.contains(name) => true,
            EAGER_FILE_NAME => Kind::RPACK.check_replaceable(folder.join(name)).is_ok(),
            WASM_READER_FILE_NAME => true,
            _ => files.len() == 1 && is_our_page(&folder.join(name)),
        };
        let was_cooked = |name: &String| {
            name.ends_with('/')
                && listed.range(name.clone()..).take(1).any(|it| it.starts_with(name))
        };
        let strangers: Vec<&String> = (files.iter().filter(|name| !is_cooked(name)))
            .chain(found.others.iter().filter(|name| !was_cooked(name)))
            .collect();
        if strangers.is_empty() {
            return Ok(Self {
                cooked: files.into_iter().collect(),
                hidden,
                empty_folders: found.others,
            });
        }
        let reason = format!(
            "holds {}, which cook did not write. The output folder is replaced as a whole, so move \
             that away or name a folder of its own",
            some_of(&strangers, 3)
        );
        Err(Error::refused(folder, reason))
    }
}

/// The text of the file by which a loose build is known: its other files, as a JSON array.
pub(super) fn loose_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: BTreeSet<&str> = names.into_iter().filter(|&name| name != LOOSE_LIST).collect();
    format!("{:#}\n", serde_json::Value::from_iter(names))
}

#[derive(Default)]
struct Listing {
    files: BTreeSet<String>,
    /// Links and devices; and empty folders, which end in `/`.
    others: Vec<String>,
}

impl Listing {
    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
        entries.retain(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
        if entries.is_empty() && !prefix.is_empty() {
            self.others.push(prefix.to_owned());
        }
        for entry in entries {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.file_type()? {
                kind if kind.is_dir() => self.add_folder(&entry.path(), &format!("{name}/"))?,
                kind if kind.is_file() => drop(self.files.insert(name)),
                _ => self.others.push(name),
            }
        }
        Ok(())
    }
}

/// What a file manager makes again by itself. A bin of deleted files is not that, and the marker
/// that hides clutter in a loose build is ours.
fn is_clutter(name: &str) -> bool {
    Reason::of_name(name) == Some(Reason::Clutter)
        && !name.starts_with('$')
        && lysa_vfs::AssetPath::deleted_name(name).is_none()
}

/// The files that the folder's catalog or loose list accounts for, itself included.
fn listed_files(folder: &Path) -> BTreeSet<String> {
    let read = |name| fs::read(folder.join(name)).unwrap_or_default();
    if let Ok(catalog) = Catalog::parse(&read(Catalog::FILE_NAME)) {
        catalog.packs().iter().map(PackInfo::file_name).chain([Catalog::FILE_NAME.into()]).collect()
    } else if let Ok(paths) = serde_json::from_slice::<Vec<String>>(&read(LOOSE_LIST)) {
        paths.into_iter().chain([LOOSE_LIST.into()]).collect()
    } else {
        BTreeSet::new()
    }
}

fn is_our_page(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|page| page.contains(PAGE_BLOCK))
}
