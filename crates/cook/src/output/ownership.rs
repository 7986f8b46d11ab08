//! Telling a folder that an earlier build wrote from one that holds somebody's files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use lysa_lazy_packs::{Catalog, EAGER_FILE_NAME, PackInfo};
use lysa_rpack::{Index, MAGIC};

use super::page::BLOCK_START;
use crate::error::{Doing, Error};
use crate::fault::some_of;

/// Lists the files of a loose build, as a JSON array. Other builds are known by their content.
pub(super) const LOOSE_LIST: &str = ".cooked";

/// The files in `folder`, which may be absent. Fails if it holds anything that no build wrote.
pub(crate) fn replaceable_files(folder: &Path) -> Result<BTreeSet<String>, Error> {
    let mut found = Listing::default();
    match found.add_folder(folder, "") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeSet::new()),
        listed => listed.doing("list the output folder", folder)?,
    }
    let listed = listed_files(folder);
    let is_ours = |name: &String| match name.as_str() {
        _ if listed.contains(name) => true,
        EAGER_FILE_NAME => is_our_pack(&folder.join(name)).unwrap_or(false),
        _ => found.files.len() == 1 && is_our_page(&folder.join(name)).unwrap_or(false),
    };
    // A folder of a loose build is empty if its files were deleted.
    let is_our_folder = |name: &String| listed.iter().any(|path| path.starts_with(name));
    let strangers: Vec<&String> = (found.files.iter().filter(|name| !is_ours(name)))
        .chain(found.others.iter().filter(|name| !name.ends_with('/') || !is_our_folder(name)))
        .collect();
    if strangers.is_empty() {
        return Ok(found.files);
    }
    let reason = format!(
        "holds {}, which cook did not write. The output folder is replaced as a whole, so move \
         that away or name a folder of its own",
        some_of(&strangers, 3)
    );
    Err(Error::refused(folder, reason))
}

#[derive(Default)]
struct Listing {
    files: BTreeSet<String>,
    /// Links and devices; and empty folders, which end in `/`.
    others: Vec<String>,
}

impl Listing {
    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        let entries: Vec<_> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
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

/// Ours have checksums. A damaged pack is of no use to anybody, so it may be replaced too.
fn is_our_pack(path: &Path) -> io::Result<bool> {
    let (mut file, mut magic) = (File::open(path)?, [0; MAGIC.len()]);
    file.read_exact(&mut magic)?;
    Ok(magic == MAGIC && Index::read(file).ok().is_none_or(|pack| pack.summary().has_checksums))
}

fn is_our_page(path: &Path) -> io::Result<bool> {
    Ok(fs::read_to_string(path)?.contains(BLOCK_START))
}
