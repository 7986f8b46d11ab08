//! The files that make up each form of output.

use std::fs;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::marks::LOOSE_LIST;
use lysa_vfs::AssetPath;

use super::draft::{Contents, Draft, Entry};
use super::ownership::{Previous, loose_list};
use super::packs::Packer;
use super::publish::Written;
use super::staging::Staging;
use crate::hash::Hash;
use crate::page::Page;
use crate::plan::Plan;
use crate::report::{Mode, Rebuilt};
use crate::request::Output;
use crate::step::{CacheRepair, Product};

/// The longest name that common file systems take.
const MAX_NAME_LEN: usize = 255;

pub(crate) fn write(
    staging: &Staging,
    packer: &Packer<'_>,
    plan: &Plan<'_>,
    products: &[Product<'_>],
    page: Option<&Page>,
) -> Result<Written, Error> {
    let request = packer.request;
    let mode = match request.output {
        Output::Loose => Mode::Loose,
        _ if request.scope.lazy && packer.project.manifest.is_some() => Mode::Lazy,
        _ => Mode::Eager,
    };
    let folder = staging.start_replacement()?;
    let draft = Draft { folder: &folder, previous: Some(staging.target()), stop: &request.stop };
    let contents = match (mode, page) {
        (Mode::Loose, _) => loose(&draft, plan, products, packer.repair)?,
        (_, Some(page)) => single_page(&draft, page, |inner| packer.write(inner, products, mode))?,
        (_, None) => packer.write(&draft, products, mode)?,
    };
    // Looked at again, as somebody may have put a file there during a long build.
    Ok(Written { mode, contents, previous: Previous::list(&request.folder)? })
}

/// The products as files, and markers that hide the sources that a pack would lack.
fn loose(
    draft: &Draft<'_>,
    plan: &Plan<'_>,
    products: &[Product<'_>],
    repair: &CacheRepair<'_>,
) -> Result<Contents, Error> {
    let mut entries = Vec::new();
    for product in products {
        let same_as = draft.find_same(product.path(), product.file.hash, |_| false);
        if same_as.is_none() {
            repair.ensure_whole(product)?;
            let path = draft.place(product.path())?;
            fs::copy(&product.file.disk_path, &path).doing("write", &path)?;
        }
        entries.push(Entry::new(product.path(), product.file.bytes, same_as));
    }
    let hidden = plan.left_out.iter().filter(|item| plan.step_for(&item.path).is_none());
    let markers =
        hidden.filter_map(|item| Some(AssetPath::new(&item.path).ok()?.deletion_marker()));
    for marker in markers.filter(|marker| marker.file_name().len() <= MAX_NAME_LEN) {
        entries.push(draft.put(marker.as_str(), &[])?);
    }
    let list = loose_list(entries.iter().map(|entry| entry.file.name.as_str()));
    entries.push(draft.put(LOOSE_LIST, list.as_bytes())?);
    Ok(Contents { entries, ..Contents::default() })
}

/// Whatever `write_blocks` writes, inside `page`.
fn single_page(
    draft: &Draft<'_>,
    page: &Page,
    write_blocks: impl FnOnce(&Draft<'_>) -> Result<Contents, Error>,
) -> Result<Contents, Error> {
    let scratch = tempfile::tempdir_in(draft.folder).doing("write in", draft.folder)?;
    let inner = write_blocks(&Draft { folder: scratch.path(), previous: None, ..*draft })?;
    let blocks: Vec<_> = inner.entries.into_iter().map(|entry| entry.file).collect();
    let (name, path) = (&page.file_name, draft.place(&page.file_name)?);
    let names = blocks.iter().map(|block| block.name.as_str());
    let bytes = page.write(&path, scratch.path(), names, draft.stop).doing("write", &path)?;

    let hash = Hash::of_file(&path, draft.stop).doing("read", &path)?;
    let same_as = draft.find_same(name, hash, |_| false);
    let mut rebuilt = Vec::new();
    if same_as.is_some() {
        fs::remove_file(&path).doing("remove", &path)?;
    } else {
        let reason = "the output has no page of this source with these packs".to_owned();
        rebuilt.push(Rebuilt { what: name.clone(), reason });
    }
    let entries = vec![Entry::new(name, bytes, same_as)];
    Ok(Contents { entries, blocks, rebuilt, shares: inner.shares })
}
